"""Recall and the block. A GET only looks; a POST also counts its hits, if the token may write."""

from dataclasses import dataclass

from ninja import Query, Router
from pydantic import Field

from assistant_site.api.callers import Call
from assistant_site.api.models import Scope
from assistant_site.api.v1.access import READ
from assistant_site.api.v1.memory import Narrowed
from assistant_site.api.values import Budget, Limit, Text
from assistant_site.core.models import User
from memory_app import actions
from memory_app.rules.block import DEFAULT_BUDGET
from memory_app.schemas import HitOut

router = Router(tags=["Memory"])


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
