"""Replace the two years that stood for a state in `judge_at` with a real time and a flag."""

from datetime import UTC, datetime
from typing import Any

from django.db import migrations, models
from django.utils import timezone

AHEAD_OF_BACKLOG = datetime(1970, 1, 1, tzinfo=UTC)
AFTER_NEXT_CHECK = datetime(9000, 1, 1, tzinfo=UTC)


def replace_special_years(apps: Any, schema_editor: Any) -> None:
    mails = apps.get_model("mail_app", "Mail").objects
    postponed = mails.filter(judge_at=AFTER_NEXT_CHECK)
    postponed.exclude(account=None).update(awaits_server=True)
    mails.filter(judge_at__in=[AHEAD_OF_BACKLOG, AFTER_NEXT_CHECK]).update(judge_at=timezone.now())


class Migration(migrations.Migration):
    dependencies = [("mail_app", "0005_review_joined_mails")]

    operations = [
        migrations.AddField(
            model_name="mail",
            name="awaits_server",
            field=models.BooleanField(default=False, editable=False),
        ),
        migrations.RunPython(replace_special_years, migrations.RunPython.noop),
    ]
