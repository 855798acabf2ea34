"""Index the mail that is already stored."""

from typing import Any

from django.db import migrations

from mail_app.search_keys import keys_of_heading, keys_of_text

ADD_KEY = """
    INSERT INTO mail_app_searchkey (owner_id, "key", mail_id, is_of_text) VALUES (%s, %s, %s, %s)
"""


def fill(apps: Any, schema_editor: Any) -> None:
    def add(owner_id: int, mail_id: int, keys: set[str], is_of_text: bool) -> None:
        with schema_editor.connection.cursor() as cursor:
            cursor.executemany(ADD_KEY, [(owner_id, k.encode(), mail_id, is_of_text) for k in keys])

    for mail in apps.get_model("mail_app", "Mail").objects.order_by().iterator(200):
        lines = [mail.sender_name, mail.sender, mail.subject, mail.summary, mail.task_title]
        lines += [*(request["title"] for request in mail.requests), *mail.attachments]
        add(mail.owner_id, mail.pk, keys_of_heading(lines, mail.particulars), is_of_text=False)
    texts = apps.get_model("mail_app", "KeptText").objects
    for owner_id, mail_id, text in texts.values_list("mail__owner", "mail", "text").iterator(20):
        add(owner_id, mail_id, keys_of_text(text), is_of_text=True)


class Migration(migrations.Migration):
    dependencies = [("mail_app", "0012_index_mail_and_keep_its_files")]

    operations = [migrations.RunPython(fill, migrations.RunPython.noop)]
