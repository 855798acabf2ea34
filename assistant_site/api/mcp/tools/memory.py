"""The tools for memories."""

from typing import Annotated, Literal

from pydantic import Field

import memory_app.actions
from assistant_site.api import actions
from assistant_site.api.callers import Caller
from assistant_site.api.mcp import results
from assistant_site.api.mcp.results import labelled_hit, labelled_memory, notice_for
from assistant_site.api.mcp.server import tool
from assistant_site.api.models import Scope
from assistant_site.api.schemas import Done, done
from assistant_site.api.values import Budget, Id, Limit, Text, Words
from memory_app.block import DEFAULT_BUDGET, FROM_MAIL, SUGGESTED
from memory_app.queries import Filters
from memory_app.schemas import HitOut, MemoryOut

_Question = Annotated[Text, Field(description="A question or a few keywords.")]
_Project = Annotated[Words, Field(description="Only this project, and memories that have none.")]


@tool("Remember", Scope.SUGGEST, writes=True, repeatable=False)
def remember(
    caller: Caller,
    text: Annotated[Text, Field(description="One thing, in words that make sense alone.")],
    category: Literal["fact", "preference", "correction", "entity"] = "fact",
    project: Annotated[Words, Field(description="Leave out if it holds everywhere.")] = "",
    episode: Annotated[bool, Field(description="True if it is passing, not durable.")] = False,
) -> Done[MemoryOut]:
    """Keep something for later recall. Where you may only suggest, it is always an episode, which
    can be recalled at once and becomes a durable note only if the person accepts it. To
    correct something that is already remembered, use `supersede_note`."""
    kind = "episode" if episode else None
    outcome = actions.remember(
        caller=caller, text=text, kind=kind, category=category, project=project
    )
    return done(outcome, MemoryOut.of(outcome.subject, caller.user))


@tool("Supersede a note", Scope.FULL, alters=True)
def supersede_note(
    caller: Caller,
    memory_id: Annotated[Id, Field(description="The old memory, from `recall` or `search`.")],
    text: Annotated[Text, Field(description="The whole new note, with all that still holds.")],
) -> results.Changed[results.LabelledMemory]:
    """Correct a memory that is wrong or out of date. Recall then gives only the new note, which
    has the old one's list, project, tags and files. The old one is kept out of recall."""
    outcome = memory_app.actions.revise_note(user=caller.user, old_id=memory_id, text=text)
    return results.changed(outcome, labelled_memory(MemoryOut.of(outcome.subject, caller.user)))


@tool("Recall", Scope.READ, writes=True, repeatable=False)
def recall(
    caller: Caller, query: _Question = "", limit: Limit = 10, project: _Project = ""
) -> results.Hits:
    """Search the person's memories, best first. With no query: what is recent and often recalled.
    Its one effect is to count the hits as recalled, and not even that with read-only access."""
    record, filters = caller.may(Scope.SUGGEST), Filters(project=project)
    found = memory_app.actions.recall(
        user=caller.user, text=query or None, limit=limit, filters=filters, record=record
    )
    hits = [labelled_hit(HitOut.of(hit)) for hit in found]
    return results.Hits(notice_for(hits), hits)


@tool("Recall as a block", Scope.READ, writes=True, repeatable=False)
def recall_block(
    caller: Caller, query: _Question, budget: Budget = DEFAULT_BUDGET, project: _Project = ""
) -> results.Block:
    """The same search as `recall`, as one compact text for a prompt, with corrections first. It is
    null if nothing matches. It counts its hits as `recall` does."""
    record, filters = caller.may(Scope.SUGGEST), Filters(project=project)
    block = memory_app.actions.recall_block(
        user=caller.user, text=query, budget=budget, filters=filters, record=record
    )
    is_untrusted = FROM_MAIL in block or SUGGESTED in block
    return results.Block(results.NOTICE if is_untrusted else None, block or None)
