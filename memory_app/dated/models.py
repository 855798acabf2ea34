"""The dates found in notes, which follow from their text, and the answers that people gave."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import asdict
from datetime import date
from typing import Any

from django.db import models
from django.utils.dateformat import format as format_date
from django.utils.translation import gettext_lazy as _

from assistant_site.core.models import Recorded, User
from assistant_site.core.models.user import DateOrder
from assistant_site.core.queries import in_batches
from assistant_site.core.web.dates import day_words
from memory_app.dated.reading import LONGEST_TITLE, dates_in
from tasks_app.models import Task


class NoteDate(models.Model):
    """A date worth a task. `Memory.save` keeps these rows, and the history does not."""

    memory = models.ForeignKey("memory_app.Memory", models.CASCADE, related_name="+")
    # Set where it matters, so that a change of the writer's preference holds at once.
    date_order = models.CharField(max_length=3, blank=True)
    day = models.DateField(db_index=True)
    is_month = models.BooleanField()
    at = models.TimeField(null=True)
    offer_from = models.DateField()
    title = models.CharField(max_length=LONGEST_TITLE)
    quote = models.TextField()
    written_on = models.DateField()

    def __str__(self) -> str:
        return self.title

    @property
    def when(self) -> str:
        return format_date(self.day, "F Y") if self.is_month else day_words(self.day)


class DateAnswer(Recorded):
    """That a note's date was made a task, or declined. It holds for all who share the note."""

    memory = models.ForeignKey(
        "memory_app.Memory", models.CASCADE, related_name="+", verbose_name=_("memory")
    )
    day = models.DateField(_("date"))
    is_declined = models.BooleanField(_("declined"), default=False)
    task = models.ForeignKey(
        Task, models.SET_NULL, null=True, blank=True, related_name="+", verbose_name=_("task")
    )

    class Meta:
        verbose_name = _("answer to a note’s date")
        verbose_name_plural = _("answers to notes’ dates")
        constraints = [models.UniqueConstraint(fields=["memory", "day"], name="one_answer_a_day")]

    def __str__(self) -> str:
        return self.day.isoformat()


def found_in(text: str, path: str, written_on: date, first_seen: dict[str, date]) -> list[Any]:
    """Return the values of a note's `NoteDate` rows."""
    readings = {
        order: dates_in(text, written_on, order, path=path, first_seen=first_seen)
        for order in (DateOrder.values if "/" in text or "-" in text else [""])
    }
    first, *others = readings.values()
    if all(other == first for other in others):
        readings = {"": first}
    return [asdict(one) | {"date_order": order} for order in readings for one in readings[order]]


def find_dates(memories: Iterable[Any], *, earlier_id: int | None = None) -> None:
    """Read stored memories anew. `earlier_id` is a note from which their sentences may be taken."""
    by_id = {memory.pk: memory for memory in memories}
    zones = {user.pk: user.zone for user in User.objects.all()}
    for batch in in_batches(by_id):
        first_seen: dict[int, dict[str, date]] = defaultdict(dict)
        known = NoteDate.objects.filter(memory__in=[earlier_id] if earlier_id else batch)
        for memory_id, quote, day in known.values_list("memory", "quote", "written_on"):
            first_seen[memory_id][quote] = day
        rows = []
        for note in (by_id[pk] for pk in batch if not by_id[pk].is_episode):
            written_on = note.updated_at.astimezone(zones[note.owner_id]).date()
            found = found_in(note.text, note.path, written_on, first_seen[earlier_id or note.pk])
            rows += [NoteDate(memory_id=note.pk, **values) for values in found]
        NoteDate.objects.filter(memory__in=batch).delete()
        NoteDate.objects.bulk_create(rows)
