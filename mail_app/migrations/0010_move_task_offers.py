from typing import Any

from django.db import migrations


def move_offers(apps: Any, schema_editor: Any) -> None:
    mails, offer = apps.get_model("mail_app", "Mail").objects, apps.get_model("mail_app", "Offer")
    offering = mails.filter(task_offer__gt="", task__isnull=False).select_related("task")
    offer.objects.bulk_create(
        offer(
            owner_id=mail.owner_id,
            mail=mail,
            task=mail.task,
            kind=mail.task_offer,
            due_on=mail.due_on,
            due_time=mail.task.due_time if mail.due_on else None,
        )
        for mail in offering
    )


class Migration(migrations.Migration):
    dependencies = [("mail_app", "0009_keep_offers")]

    operations = [
        migrations.RunPython(move_offers, migrations.RunPython.noop),
        migrations.RemoveIndex(model_name="mail", name="mail_with_offer"),
        migrations.RemoveField(model_name="mail", name="task_offer"),
    ]
