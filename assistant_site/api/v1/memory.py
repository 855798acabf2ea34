"""Routes for memories, their dates, recall and proposals.

A GET of recall or the block only looks. A POST also counts its hits, if the token may write.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial
from typing import Any

from ninja import Query, Router
from pydantic import Field

from assistant_site.api.actions import remember
from assistant_site.api.callers import Call
from assistant_site.api.models import Scope
from assistant_site.api.queries import existing_list, page_of, task_out
from assistant_site.api.schemas import Done, Page, done
from assistant_site.api.v1.inputs import READ, SUGGEST, Input, Window, no_default
from assistant_site.api.values import Budget, Day, Id, Limit, Text, Words
from assistant_site.core.history import Outcome
from assistant_site.core.models import User
from assistant_site.core.queries import find
from memory_app import actions, queries
from memory_app.block import DEFAULT_BUDGET
from memory_app.dated.queries import dates_of, offered_dates
from memory_app.models import Category, Kind, Memory, Proposal
from memory_app.schemas import HitOut, MemoryOut, NoteDateOut, ProposalOut
from tasks_app.schemas import TaskOut

router = Router(tags=["Memory"])


class Narrowed(Input):
    category: Category | None = None
    project: Words = Field(default="", description="This project, and the memories that have none.")
    tag: Words = ""
    kind: Kind | None = None

    def filters(self) -> queries.Filters:
        return queries.Filters(self.category or "", self.project, self.tag, self.kind or "")


class MemoriesWanted(Narrowed, Window):
    put_away: bool = Field(
        default=False, description="List the archived and superseded ones instead."
    )
    list_name: Words = Field(default="", alias="list", description="Only the notes on this list.")


class MemoryChange(Input):
    text: Text = Field(default="", json_schema_extra=no_default)
    kind: Kind = Field(default=Kind.NOTE, json_schema_extra=no_default)
    category: Category = Category.FACT
    project: Words | None = None
    tags: list[Words] = Field(default=[], max_length=1000)
    source: Words | None = None

    def for_action(self) -> dict[str, Any]:
        return {name: "" if value is None else value for name, value in self.given().items()}


class MemoryIn(MemoryChange):
    text: Text


class RevisionIn(Input):
    text: Text


class ShareIn(Input):
    list_name: Words = Field(alias="list", description="The name of a list that exists.")


@dataclass(frozen=True)
class BlockOut:
    block: str | None


class RecallIn(Narrowed):
    q: Text | None = Field(
        default=None, description="Without it: what is recent and often recalled."
    )
    limit: Limit = 10


class BlockIn(Narrowed):
    q: Text
    budget: Budget = DEFAULT_BUDGET


class AcceptIn(Input):
    text: Text | None = Field(default=None, description="Other words for the note.")
    category: Category | None = None
    supersedes_id: Id | None = Field(default=None, alias="supersedes", description="A note's id.")


_AS_PROPOSED = AcceptIn()


@router.get("/memories", response=Page[MemoryOut], auth=READ)
def list_memories(request: Call, wanted: Query[MemoriesWanted]) -> Page[MemoryOut]:
    """The memories that are in recall, newest first."""
    user = request.caller.user
    found = queries.put_away_memories(user) if wanted.put_away else queries.active_memories(user)
    found = found.filter(wanted.filters().condition(user)).order_by("-pk")
    if wanted.list_name:
        found = found.filter(task_list=existing_list(user, wanted.list_name))
    return page_of(
        found, partial(map, partial(MemoryOut.of, viewer=user)), wanted.limit, wanted.offset
    )


@router.post("/memories", response={201: Done[MemoryOut]}, auth=SUGGEST)
def add_memory(request: Call, body: MemoryIn) -> Done[MemoryOut]:
    """Keep a note, or under "suggest" an episode. Its source is the token's name unless given."""
    outcome = remember(caller=request.caller, **body.for_action())
    return done(outcome, MemoryOut.of(outcome.subject, request.caller.user))


@router.get("/memories/{int:memory_id}", response=MemoryOut, auth=READ)
def get_memory(request: Call, memory_id: int) -> MemoryOut:
    """One memory."""
    user = request.caller.user
    return MemoryOut.of(find(queries.visible_memories(user), memory_id), user)


@router.patch("/memories/{int:memory_id}", response=Done[MemoryOut])
def edit_memory(request: Call, memory_id: int, body: MemoryChange) -> Done[MemoryOut]:
    """Change the fields that are given, and no others. Null clears one."""
    return _apply(partial(actions.edit_memory, **body.for_action()), request, memory_id)


@router.delete("/memories/{int:memory_id}", response=Done[None])
def delete_memory(request: Call, memory_id: int) -> Done[None]:
    """Delete a memory. What it superseded returns to recall."""
    return done(actions.delete_memory(user=request.caller.user, memory_id=memory_id), None)


@router.post("/memories/{int:memory_id}/archive", response=Done[MemoryOut])
def archive_memory(request: Call, memory_id: int) -> Done[MemoryOut]:
    """Keep a memory, but leave it out of recall."""
    return _apply(actions.archive_memory, request, memory_id)


@router.post("/memories/{int:memory_id}/restore", response=Done[MemoryOut])
def restore_memory(request: Call, memory_id: int) -> Done[MemoryOut]:
    """Put an archived or superseded memory back in recall."""
    return _apply(actions.restore_memory, request, memory_id)


@router.post("/memories/{int:memory_id}/supersede", response={201: Done[MemoryOut]})
def supersede_memory(request: Call, memory_id: int, body: RevisionIn) -> Done[MemoryOut]:
    """Write the note that recall returns in the place of this one."""
    outcome = actions.revise_note(user=request.caller.user, old_id=memory_id, text=body.text)
    return done(outcome, MemoryOut.of(outcome.subject, request.caller.user))


@router.post("/memories/{int:memory_id}/share", response=Done[MemoryOut])
def share_note(request: Call, memory_id: int, body: ShareIn) -> Done[MemoryOut]:
    """Put a note of your own on a list, whose members can then find, read and edit it."""
    task_list = existing_list(request.caller.user, body.list_name)
    return _apply(partial(actions.share_note, list_id=task_list.pk), request, memory_id)


@router.post("/memories/{int:memory_id}/unshare", response=Done[MemoryOut])
def unshare_note(request: Call, memory_id: int) -> Done[MemoryOut]:
    """Take a note off its list. Its writer keeps it."""
    return _apply(actions.unshare_note, request, memory_id)


@router.get("/memories/dates", response=list[NoteDateOut], auth=READ)
def list_offered_dates(request: Call) -> list[NoteDateOut]:
    """The dates of notes that are offered as tasks and wait for an answer, the soonest first."""
    return list(map(NoteDateOut.of, offered_dates(request.caller.user)))


@router.get("/memories/{int:memory_id}/dates", response=list[NoteDateOut], auth=READ)
def list_dates_of_note(request: Call, memory_id: int) -> list[NoteDateOut]:
    """All of a note's coming dates, answered or not."""
    user = request.caller.user
    note = find(queries.visible_memories(user), memory_id)
    return [NoteDateOut.of(dated, answer) for dated, answer in dates_of(user, note)]


@router.post("/memories/{int:memory_id}/dates/{day}/take", response={201: Done[TaskOut]})
def take_date(request: Call, memory_id: int, day: Day) -> Done[TaskOut]:
    """Make a task of a note's date, on the note's list."""
    user = request.caller.user
    outcome = actions.make_task_of_date(user=user, memory_id=memory_id, day=day)
    return done(outcome, task_out(user, outcome.subject))


@router.post("/memories/{int:memory_id}/dates/{day}/decline", response=Done[None])
def decline_date(request: Call, memory_id: int, day: Day) -> Done[None]:
    """Stop offering a note's date, to all who share the note."""
    return done(actions.decline_date(user=request.caller.user, memory_id=memory_id, day=day), None)


@router.get("/memories/recall", response=list[HitOut], auth=READ)
def peek_at_memories(request: Call, asked: Query[RecallIn]) -> list[HitOut]:
    """The best memories for a question. This records nothing."""
    return _hits(request.caller.user, asked, record=False)


@router.post("/memories/recall", response=list[HitOut], auth=READ)
def recall_memories(request: Call, body: RecallIn) -> list[HitOut]:
    """The best memories for a question, counted as recalled unless the scope is "read"."""
    return _hits(request.caller.user, body, record=request.caller.may(Scope.SUGGEST))


@router.get("/memories/block", response=BlockOut, auth=READ)
def peek_at_block(request: Call, asked: Query[BlockIn]) -> BlockOut:
    """The hits as text for a language model's prompt. This records nothing."""
    return _block(request.caller.user, asked, record=False)


@router.post("/memories/block", response=BlockOut, auth=READ)
def recall_block(request: Call, body: BlockIn) -> BlockOut:
    """The hits as text for a prompt, counted as recalled unless the scope is "read"."""
    return _block(request.caller.user, body, record=request.caller.may(Scope.SUGGEST))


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
    return done(outcome, MemoryOut.of(outcome.subject, request.caller.user))


@router.post("/proposals/{int:proposal_id}/reject", response=Done[ProposalOut])
def reject_proposal(request: Call, proposal_id: int) -> Done[ProposalOut]:
    """Turn a proposal down for good."""
    outcome = actions.reject_proposal(user=request.caller.user, proposal_id=proposal_id)
    return done(outcome, _out(request.caller.user, [outcome.subject])[0])


def _apply(
    action: Callable[..., Outcome[Memory]], request: Call, memory_id: int
) -> Done[MemoryOut]:
    outcome = action(user=request.caller.user, memory_id=memory_id)
    return done(outcome, MemoryOut.of(outcome.subject, request.caller.user))


def _hits(user: User, asked: RecallIn, *, record: bool) -> list[HitOut]:
    hits = actions.recall(
        user=user, text=asked.q, limit=asked.limit, filters=asked.filters(), record=record
    )
    return [HitOut.of(hit) for hit in hits]


def _block(user: User, asked: BlockIn, *, record: bool) -> BlockOut:
    block = actions.recall_block(
        user=user, text=asked.q, budget=asked.budget, filters=asked.filters(), record=record
    )
    return BlockOut(block or None)


def _out(user: User, proposals: Iterable[Proposal]) -> list[ProposalOut]:
    return [ProposalOut.of(offer) for offer in queries.offers(user, proposals)]
