"""Series as programs get them: the same from `--json`, the API and MCP."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, time
from typing import Self

from assistant_site.core.models import User
from assistant_site.core.queries import people_by_id
from series_app.detection import Answer, Fault, NoteKind, State
from series_app.duty import Turns
from series_app.explanations import NOTES, diagnostic_words
from series_app.models import Series
from series_app.queries import detect_due, standings
from series_app.rule_words import describe_rule
from series_app.standing import Standing
from tasks_app.sharing import prepare_to_show


@dataclass(frozen=True)
class SeriesOut:
    id: int
    name: str
    rule: str
    state: State
    next: date | None
    key: str | None
    rule_summary: str
    start: date
    from_completion: bool
    lead_days: int
    text: str | None
    due_time: time | None
    notes: str | None
    weight: int
    list: str | None
    list_owner: str | None
    tags: tuple[str, ...]
    assignee: str | None
    subtasks: tuple[str, ...]
    season_from: int | None
    season_to: int | None
    last_done: date | None
    paused_until: date | None
    turns: Turns | None
    takers: tuple[str, ...]
    turn: str | None
    remind_before: int | None

    @classmethod
    def of(cls, standing: Standing) -> Self:
        [one] = cls.of_many([standing])
        return one

    @classmethod
    def of_many(cls, found: Sequence[Standing]) -> Sequence[Self]:
        prepare_to_show([standing.series for standing in found])
        names = {pk: person.username for pk, person in people_by_id().items()}
        return [cls._of(standing, names) for standing in found]

    @classmethod
    def _of(cls, standing: Standing, names: dict[int, str]) -> Self:
        series, duty = standing.series, standing.duty
        holder = standing.next_on and standing.holder(series.owner.today())
        return cls(
            id=series.pk,
            name=series.name,
            rule=series.rule,
            state=standing.state,
            next=standing.next_on,
            key=str(standing.key) if standing.key else None,
            rule_summary=series.rule_words,
            start=series.start_on,
            from_completion=series.from_completion,
            lead_days=series.lead_days,
            text=series.text or None,
            due_time=series.due_time,
            remind_before=series.remind_before,
            notes=series.notes or None,
            weight=series.weight,
            list=series.task_list.name if series.task_list else None,
            list_owner=series.owner.username if series.task_list else None,
            tags=tuple(series.tags),
            assignee=series.assignee.username if series.assignee else None,
            subtasks=tuple(series.subtask_texts),
            season_from=series.season_from,
            season_to=series.season_to,
            last_done=series.last_done_on,
            paused_until=series.paused_until if standing.state is State.PAUSED else None,
            turns=Turns(series.turns) or None,
            takers=tuple(names[pk] for pk in duty.takers),
            turn=names[holder] if holder and duty.takers else None,
        )


@dataclass(frozen=True)
class WarningOut:
    series: int
    name: str
    key: str
    due: date
    rule_summary: str
    actions: tuple[Answer, ...]
    moved_from: date | None
    previous_task_is_open: bool
    turn: str | None


@dataclass(frozen=True)
class NoteOut:
    series: int
    kind: NoteKind | Fault
    message: str


@dataclass(frozen=True)
class DueOut:
    warnings: tuple[WarningOut, ...]
    notes: tuple[NoteOut, ...]
    diagnostics: tuple[NoteOut, ...]
    examined: int

    @classmethod
    def of(cls, user: User) -> Self:
        found, people = detect_due(user), people_by_id()
        due = Series.objects.in_bulk([warning.series_id for warning in found.warnings])
        holders = {one.facts.id: one.holder(user.today()) for one in standings(due.values())}
        turns = {pk: people[holder].username for pk, holder in holders.items() if holder}
        warnings = (
            WarningOut(
                series=warning.series_id,
                name=warning.name,
                key=str(warning.key),
                due=warning.due_on,
                rule_summary=describe_rule(warning.rule, from_completion=warning.from_completion),
                actions=warning.actions,
                moved_from=warning.moved_from,
                previous_task_is_open=warning.previous_task_is_open,
                turn=turns.get(warning.series_id),
            )
            for warning in found.warnings
        )
        notes = (NoteOut(one.series_id, one.kind, str(NOTES[one.kind])) for one in found.notes)
        faults = (
            NoteOut(one.series_id, one.fault, diagnostic_words(one)) for one in found.diagnostics
        )
        return cls(tuple(warnings), tuple(notes), tuple(faults), found.examined)
