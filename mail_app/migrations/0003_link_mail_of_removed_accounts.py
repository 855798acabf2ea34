"""Work out from the history which mailbox the mail of an account that was removed came from."""

from collections import defaultdict
from collections.abc import Mapping
from datetime import timedelta
from hashlib import sha256
from typing import Any

from django.apps.registry import Apps
from django.db import migrations

FIRST_REACH = timedelta(days=32)


def mailbox_of(values: Mapping[str, Any]) -> str:
    return "{username}@{host}:{port}".format_map(values).casefold()


def link_mail(apps: Apps, schema_editor: object) -> None:
    accounts = apps.get_model("mail_app", "Account").objects
    all_mails = apps.get_model("mail_app", "Mail").objects
    former_place = apps.get_model("mail_app", "FormerPlace")
    entries = apps.get_model("core", "HistoryEntry").objects.filter(
        changes__icontains="mail_app.account"
    )
    added_at, removed = {}, defaultdict(set)
    for made_at, changes in entries.order_by("-pk").values_list("made_at", "changes"):
        for change in changes:
            if change["model"] == "mail_app.account":
                owner = (change["before"] or change["after"])["owner_id"]
                added_at[owner] = made_at
                if change["after"] is None:
                    removed[owner].add(mailbox_of(change["before"]))
    for owner, (mailbox, *others) in removed.items():
        if others:
            continue  # Nothing says which of them a mail came from.
        # Older mail without a text was imported, and its text wiped.
        mails = all_mails.filter(
            owner=owner, account=None, sent_at__gte=added_at[owner] - FIRST_REACH
        ).exclude(pk__in=apps.get_model("mail_app", "KeptText").objects.values("mail"))
        for values in accounts.filter(owner=owner).values():
            if mailbox_of(values) == mailbox:
                mails.update(account=values["id"])
        former_place.objects.bulk_create(
            former_place(mail_id=pk, mailbox_hash=sha256(mailbox.encode()).hexdigest())
            for pk in mails.values_list("pk", flat=True)
        )


class Migration(migrations.Migration):
    dependencies = [("core", "0001_initial"), ("mail_app", "0002_note_former_places")]

    operations = [migrations.RunPython(link_mail, migrations.RunPython.noop)]
