"""Mend what stored mail says of itself, and flag the mail whose joins need a review."""

from typing import Any

from django.db import migrations
from django.db.models import F, Q
from django.db.models.functions import Length

KEPT_BYTES = 64 * 1024


def mark_cut_texts(apps: Any, schema_editor: Any) -> None:
    texts = apps.get_model("mail_app", "KeptText").objects
    for kept in texts.alias(length=Length("text")).filter(length__gte=KEPT_BYTES // 4).iterator(50):
        if KEPT_BYTES - 4 < len(kept.text.encode()) <= KEPT_BYTES:
            texts.filter(pk=kept.pk).update(record={**kept.record, "is_cut": True})


def regroup_cleared_scams(apps: Any, schema_editor: Any) -> None:
    lessons = apps.get_model("mail_app", "Lesson").objects
    chosen = lessons.filter(sets_group=True, undone_at=None, mail__isnull=False).values("mail")
    apps.get_model("mail_app", "Mail").objects.filter(
        Q(group__key="scams") | (Q(group__key="") & ~Q(judged_by="built-in")),
        judged_mark="scam warning",
        mark__in=["matters", "neither"],
        group=F("judged_group"),
    ).exclude(pk__in=chosen).update(group=None)


def flag_live_mails(apps: Any, schema_editor: Any) -> None:
    """Leave these to `mail_app.upgrade`, since comparing mails takes the application's own code."""
    live = Q(task__isnull=False) | Q(mark="matters", handled_at=None) | Q(mark="")
    apps.get_model("mail_app", "Mail").objects.filter(live).update(is_unreviewed=True)


def offer_to_drop_scams(apps: Any, schema_editor: Any) -> None:
    mails = apps.get_model("mail_app", "Mail").objects
    mails.filter(mark="scam warning", task__status="open").update(task_offer="drop")


class Migration(migrations.Migration):
    dependencies = [("mail_app", "0004_join_mails_on_evidence")]

    operations = [
        migrations.RunPython(step, migrations.RunPython.noop)
        for step in (mark_cut_texts, regroup_cleared_scams, flag_live_mails, offer_to_drop_scams)
    ]
