from collections.abc import Iterable
from functools import partial

from ninja import Query, Router
from pydantic import Field

from assistant_site.api.callers import Call
from assistant_site.api.queries import page_of
from assistant_site.api.schemas import Done, Page, done
from assistant_site.api.v1.access import READ
from assistant_site.api.v1.inputs import Input, Window
from assistant_site.api.values import Id, Text
from assistant_site.core.models import User
from memory_app import actions, queries
from memory_app.models import Category, Proposal
from memory_app.schemas import MemoryOut, ProposalOut

router = Router(tags=["Memory"])


class AcceptIn(Input):
    text: Text | None = Field(default=None, description="Other words for the note.")
    category: Category | None = None
    supersedes_id: Id | None = Field(default=None, alias="supersedes", description="A note's id.")


_AS_PROPOSED = AcceptIn()


@router.get("/proposals", response=Page[ProposalOut], auth=READ)
def list_proposals(request: Call, window: Query[Window]) -> Page[ProposalOut]:
    """The proposed notes that wait for an answer, oldest first."""
    user = request.caller.user
    return page_of(
        queries.waiting_proposals(user), partial(_out, user), window.limit, window.offset
    )


@router.post("/proposals", response=Done[list[ProposalOut]])
def consolidate(request: Call) -> Done[list[ProposalOut]]:
    """Propose notes from episodes. If a language model writes them, they are listed later."""
    outcome = actions.request_consolidation(user=request.caller.user)
    return done(outcome, _out(request.caller.user, outcome.subject))


@router.post("/proposals/{int:proposal_id}/accept", response=Done[MemoryOut])
def accept_proposal(
    request: Call, proposal_id: int, body: AcceptIn = _AS_PROPOSED
) -> Done[MemoryOut]:
    """Make a proposal a note."""
    user = request.caller.user
    outcome = actions.accept_proposal(user=user, proposal_id=proposal_id, **body.given())
    return done(outcome, MemoryOut.of(outcome.subject))


@router.post("/proposals/{int:proposal_id}/reject", response=Done[ProposalOut])
def reject_proposal(request: Call, proposal_id: int) -> Done[ProposalOut]:
    """Turn a proposal down for good."""
    outcome = actions.reject_proposal(user=request.caller.user, proposal_id=proposal_id)
    return done(outcome, _out(request.caller.user, [outcome.subject])[0])


def _out(user: User, proposals: Iterable[Proposal]) -> list[ProposalOut]:
    return [ProposalOut.of(offer) for offer in queries.offers(user, proposals)]
