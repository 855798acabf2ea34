"""Routes for series and the answers to their warnings."""

from datetime import date
from itertools import islice
from typing import Any, Literal

from django.core.exceptions import ValidationError
from django.db.models import QuerySet
from ninja import Query, Router
from pydantic import BaseModel, Field

from assistant_site.api.callers import Call, Caller
from assistant_site.api.queries import member_named, page_of, series_out, task_out
from assistant_site.api.schemas import Done, Page, done
from assistant_site.api.v1.inputs import READ, Input, PlanIn, Window, no_default
from assistant_site.api.values import Day, Limit, Month, Text, Words, series_key
from assistant_site.core.history import Outcome, recording
from assistant_site.core.queries import find
from assistant_site.core.text.clipping import one_line
from series_app import actions, queries, rrule
from series_app.duty import Turns
from series_app.models import Series
from series_app.models.series import MOST_SUBTASKS
from series_app.queries import standings
from series_app.rule_words import describe_error
from series_app.schemas import DueOut, SeriesOut
from series_app.standing import PREVIEW_DATES
from tasks_app.schemas import TaskOut

router = Router(tags=["Series"])

_RULE = "An RRULE, such as FREQ=WEEKLY;BYDAY=MO."


class SeriesWanted(Window):
    q: Words = Field(default="", description="Words in the name, task text, notes or tags.")


class PreviewWanted(BaseModel):
    rule: Words = Field(description=_RULE)
    start: Day | None = Field(default=None, description="Today if left out.")
    count: Limit = PREVIEW_DATES


class SeriesChange(PlanIn):
    name: Text = Field(default="", json_schema_extra=no_default)
    rule: Words = Field(default="", description=_RULE, json_schema_extra=no_default)
    start_on: Day = Field(default=date.min, alias="start", json_schema_extra=no_default)
    from_completion: bool = Field(default=False, description="Count from when each task is done.")
    lead_days: int = Field(default=0, description="How many days ahead to ask.")
    text: Text | None = Field(default=None, description="The text of its tasks, if not its name.")
    subtasks: list[Words] = Field(
        default=[], max_length=MOST_SUBTASKS, description="Each of its tasks gets these afresh."
    )
    season_from: Month | None = Field(default=None, description="The first month of its season.")
    season_to: Month | None = None
    last_done_on: Day | None = Field(default=None, alias="last_done")
    takers: list[Words] = Field(
        default=[], max_length=100, description="The user names of those who take turns, in order."
    )
    turns: Literal["order", "least"] | None = Field(
        default=None, description="In order, which is the default, or whoever has done it least."
    )

    def for_action(self, caller: Caller, stored: Series | None = None) -> dict[str, Any]:
        fields = super().for_action(caller)
        if "text" in fields:
            fields["text"] = self.text or ""
        if "subtasks" in fields:
            fields["subtasks"] = "\n".join(map(one_line, self.subtasks))
        if "takers" in fields:
            fields["takers"] = [member_named(name, field="takers") for name in self.takers]
            usual = (stored.turns if stored else "") or Turns.IN_ORDER.value
            fields["turns"] = self.turns or (usual if self.takers else "")
        elif "turns" in fields:
            fields["takers"] = [taker.member for taker in stored.takers.all()] if stored else []
            fields["turns"] = self.turns or ""
        return fields


class SeriesIn(SeriesChange):
    name: Text
    rule: Words = Field(description=_RULE)


class AnswerIn(Input):
    catch_up: bool = Field(default=False, description="Answer for every missed date at once.")


class DeferIn(Input):
    until: Day | None = Field(default=None, description="Tomorrow if left out.")


class FinishIn(Input):
    catch_up: bool | None = Field(
        default=None, description="Skip earlier missed dates. By default only everyday chores do."
    )


class PauseIn(Input):
    until: Day | None = Field(default=None, description="Until it is resumed if left out.")


_ONE_DATE, _TOMORROW, _AS_ON_TODAY, _NO_END = AnswerIn(), DeferIn(), FinishIn(), PauseIn()


@router.get("/series", response=Page[SeriesOut], auth=READ)
def list_series(request: Call, wanted: Query[SeriesWanted]) -> Page[SeriesOut]:
    """Every series with its next date, the active ones first."""
    found = queries.search_series(request.caller.user, wanted.q)
    return page_of(found, _out, wanted.limit, wanted.offset)


@router.post("/series", response={201: Done[SeriesOut]})
def add_series(request: Call, body: SeriesIn) -> Done[SeriesOut]:
    """Add a series. It starts today unless `start` is given."""
    caller = request.caller
    with recording(caller.user) as log:
        added = actions.add_series(user=caller.user, **body.for_action(caller))
    return _done(request, log.outcome(added.subject))


@router.get("/series/preview", response=list[date], auth=READ)
def preview_rule(request: Call, wanted: Query[PreviewWanted]) -> list[date]:
    """The first dates of a rule."""
    user = request.caller.user
    try:
        rule = rrule.validate(wanted.rule, wanted.start or user.today())
    except rrule.RuleError as error:
        raise ValidationError({"rule": describe_error(error)}) from error
    return list(islice(rrule.dates(rule), wanted.count))


@router.get("/series/due", response=DueOut, auth=READ)
def get_series_due(request: Call) -> DueOut:
    """The series that ask for an answer, each with its key, and why the others are silent."""
    return DueOut.of(request.caller.user)


@router.post("/series/due/{key}/generate", response=Done[TaskOut])
def generate_occurrence(request: Call, key: str, body: AnswerIn = _ONE_DATE) -> Done[TaskOut]:
    """Make the task for a warning. A key that was already answered is 409."""
    user = request.caller.user
    outcome = actions.generate_occurrence(user=user, key=series_key(key), catch_up=body.catch_up)
    return done(outcome, task_out(user, outcome.subject))


@router.post("/series/due/{key}/done", response=Done[TaskOut])
def finish_occurrence(request: Call, key: str, body: FinishIn = _AS_ON_TODAY) -> Done[TaskOut]:
    """Make the task for a warning and finish it, as a tick on Today does."""
    user = request.caller.user
    outcome = actions.finish_occurrence(user=user, key=series_key(key), catch_up=body.catch_up)
    return done(outcome, task_out(user, outcome.subject))


@router.post("/series/due/{key}/ignore", response=Done[SeriesOut])
def ignore_occurrence(request: Call, key: str, body: AnswerIn = _ONE_DATE) -> Done[SeriesOut]:
    """Skip that date."""
    user = request.caller.user
    outcome = actions.ignore_occurrence(user=user, key=series_key(key), catch_up=body.catch_up)
    return _done(request, outcome)


@router.post("/series/due/{key}/defer", response=Done[SeriesOut])
def defer_occurrence(request: Call, key: str, body: DeferIn = _TOMORROW) -> Done[SeriesOut]:
    """Ask again on a later day."""
    user = request.caller.user
    return _done(
        request, actions.defer_occurrence(user=user, key=series_key(key), until=body.until)
    )


@router.get("/series/{int:series_id}", response=SeriesOut, auth=READ)
def get_series(request: Call, series_id: int) -> SeriesOut:
    """One series."""
    return series_out(request.caller.user, series_id)


@router.patch("/series/{int:series_id}", response=Done[SeriesOut])
def edit_series(request: Call, series_id: int, body: SeriesChange) -> Done[SeriesOut]:
    """Change the fields that are given, and no others. Null clears one."""
    caller = request.caller
    with recording(caller.user) as log:
        fields = body.for_action(caller, find(queries.visible_series(caller.user), series_id))
        saved = actions.edit_series(user=caller.user, series_id=series_id, **fields)
    return _done(request, log.outcome(saved.subject))


@router.delete("/series/{int:series_id}", response=Done[None])
def delete_series(request: Call, series_id: int) -> Done[None]:
    """Delete a series. Its tasks are kept."""
    return done(actions.delete_series(user=request.caller.user, series_id=series_id), None)


@router.post("/series/{int:series_id}/pause", response=Done[SeriesOut])
def pause_series(request: Call, series_id: int, body: PauseIn = _NO_END) -> Done[SeriesOut]:
    """Stop asking for now."""
    user = request.caller.user
    return _done(request, actions.pause_series(user=user, series_id=series_id, until=body.until))


@router.post("/series/{int:series_id}/resume", response=Done[SeriesOut])
def resume_series(request: Call, series_id: int) -> Done[SeriesOut]:
    """Ask again. What was owed before a pause still is; the dates within it are skipped."""
    return _done(request, actions.resume_series(user=request.caller.user, series_id=series_id))


@router.post("/series/{int:series_id}/end", response=Done[SeriesOut])
def end_series(request: Call, series_id: int) -> Done[SeriesOut]:
    """Stop asking, and keep the history. Dates that are owed are recorded as skipped."""
    return _done(request, actions.end_series(user=request.caller.user, series_id=series_id))


def _out(found: QuerySet[Series]) -> list[SeriesOut]:
    return list(SeriesOut.of_many(standings(found)))


def _done(request: Call, outcome: Outcome[Series]) -> Done[SeriesOut]:
    return done(outcome, series_out(request.caller.user, outcome.subject.pk))
