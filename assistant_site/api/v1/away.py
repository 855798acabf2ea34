"""Routes for the days on which a person is away."""

from functools import partial

from ninja import Query, Router
from pydantic import Field

from assistant_site.api.callers import Call
from assistant_site.api.queries import member_named, page_of
from assistant_site.api.schemas import Done, Page, done
from assistant_site.api.v1.inputs import READ, Input, Window
from assistant_site.api.values import Day, Id, Words
from assistant_site.core.models import User
from assistant_site.core.queries import find
from series_app.away import actions
from series_app.away.queries import Wish
from series_app.away.schemas import AbsenceOut
from series_app.duty import Choice
from series_app.people import coming_absences, own_absences
from series_app.queries import visible_series

router = Router(tags=["Away"])


class ArrangementIn(Input):
    series: Id
    choice: Choice
    cover: Words | None = Field(default=None, description="To whom it is handed over.")

    def wish(self) -> Wish:
        choice = Choice(self.choice)
        if choice is Choice.HAND_OVER and self.cover:
            return Wish(choice, member_named(self.cover, field="cover").pk)
        return Wish(choice)


class AbsenceIn(Input):
    first: Day
    last: Day
    arrangements: list[ArrangementIn] = Field(
        default=[],
        max_length=1000,
        description="A series that is left out keeps its choice, or gets the suggested one.",
    )


@router.get("/absences", response=Page[AbsenceOut], auth=READ)
def list_absences(request: Call, window: Query[Window]) -> Page[AbsenceOut]:
    """Your absences that are not over, each with what becomes of your series meanwhile."""
    user = request.caller.user
    coming = coming_absences(user)
    return page_of(coming, partial(AbsenceOut.of_many, user), window.limit, window.offset)


@router.post("/absences", response={201: Done[AbsenceOut]})
def add_absence(request: Call, body: AbsenceIn) -> Done[AbsenceOut]:
    """Be away from the first day to the last."""
    return _set(request.caller.user, body, None)


@router.put("/absences/{int:absence_id}", response=Done[AbsenceOut])
def change_absence(request: Call, absence_id: int, body: AbsenceIn) -> Done[AbsenceOut]:
    """Give an absence other days or arrangements."""
    user = request.caller.user
    return _set(user, body, find(own_absences(user), absence_id).pk)


@router.delete("/absences/{int:absence_id}", response=Done[None])
def cancel_absence(request: Call, absence_id: int) -> Done[None]:
    """Cancel an absence."""
    return done(actions.cancel_absence(user=request.caller.user, absence_id=absence_id), None)


@router.post("/absences/{int:absence_id}/back", response=Done[AbsenceOut])
def come_back(request: Call, absence_id: int) -> Done[AbsenceOut]:
    """End an absence early, so that today is the first day at home."""
    outcome = actions.come_back(user=request.caller.user, absence_id=absence_id)
    return done(outcome, AbsenceOut.of(request.caller.user, outcome.subject))


def _set(user: User, body: AbsenceIn, absence_id: int | None) -> Done[AbsenceOut]:
    wishes = {find(visible_series(user), one.series).pk: one.wish() for one in body.arrangements}
    outcome = actions.set_absence(
        user=user, first_on=body.first, last_on=body.last, wishes=wishes, absence_id=absence_id
    )
    return done(outcome, AbsenceOut.of(user, outcome.subject))
