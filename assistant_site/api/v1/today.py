"""Routes for Today and capture."""

from dataclasses import dataclass

from ninja import Router
from pydantic import Field

from assistant_site.api import actions, queries
from assistant_site.api.callers import Call
from assistant_site.api.schemas import CountsOut, Done, TodayOut
from assistant_site.api.v1.inputs import READ, SUGGEST, Input
from assistant_site.api.values import Day, Text, Weight
from assistant_site.capture.schemas import CapturedOut
from tasks_app.queries import spoken_list

router = Router(tags=["Today"])


@dataclass(frozen=True)
class SpokenOut:
    text: str


class CaptureIn(Input):
    line: Text = Field(alias="text", description="Such as “pay rent friday !! #home”.")
    due_on: Day | None = Field(
        default=None, alias="due", description="Wins over a date in the text."
    )
    weight: Weight | None = None
    candidate: bool = Field(default=False, description="Wait for the owner to confirm the task.")
    literal: bool = Field(default=False, description="Read nothing into the text.")
    dry_run: bool = Field(default=False, description="Say what would be added, and add nothing.")


@router.get("/today", response=TodayOut, auth=READ)
def get_today(request: Call) -> TodayOut:
    """Everything on Today."""
    return queries.today(request.caller.user)


@router.get("/today/counts", response=CountsOut, auth=READ)
def get_counts(request: Call) -> CountsOut:
    """The headline and the numbers, for a dashboard tile."""
    return queries.counts(request.caller.user)


@router.get("/today/spoken", response=SpokenOut, auth=READ)
def get_spoken_list(request: Call) -> SpokenOut:
    """The first tasks as a sentence or two, for a voice."""
    return SpokenOut(spoken_list(request.caller.user))


@router.post("/capture", response=Done[CapturedOut], auth=SUGGEST)
def capture(request: Call, body: CaptureIn) -> Done[CapturedOut]:
    """Read one line as the box on Today does, and add the task, series or memory.

    Under "suggest" a task is a candidate, a memory is an episode, and a series is refused.
    """
    return actions.capture(caller=request.caller, **body.given())
