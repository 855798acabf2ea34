"""Give stored mail its sender's keys. When it was judged is the latest that it can have arrived."""

from typing import Any

from django.db import migrations
from django.db.models import F

from mail_app.senders import LONGEST_KEY, name_key, site_key


def fill(apps: Any, schema_editor: Any) -> None:
    mails = apps.get_model("mail_app", "Mail").objects.order_by()
    mails.exclude(judged_at=None).update(arrived_at=F("judged_at"))
    for pk, address, name in list(mails.values_list("pk", "sender", "sender_name")):
        mails.filter(pk=pk).update(
            sender_site=site_key(address)[:LONGEST_KEY],
            sender_name_key=name_key(name)[:LONGEST_KEY],
        )


class Migration(migrations.Migration):
    dependencies = [("mail_app", "0007_keep_sender_history_and_requests")]

    operations = [migrations.RunPython(fill, migrations.RunPython.noop)]
