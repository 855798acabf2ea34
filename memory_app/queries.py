"""Reads of one person's memories and proposals. None records a recall; `actions.recall` does.

Views and other apps read through this module, so it also exports `selection` and `search`.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from django.conf import settings
from django.db.models import Exists, OuterRef, Q, QuerySet

from assistant_site.core import llm
from assistant_site.core.models import User
from assistant_site.core.text.clipping import one_line
from memory_app.models import ACTIVE, Kind, Memory, Options, Proposal, ProposalSource
from memory_app.overlap import holds, repeats
from memory_app.retention import PROVEN_RECALLS
from memory_app.search.recall import Hit, hit_for, search
from memory_app.search.related import older_overlap, overlapping_note, related
from memory_app.search.spelling import nearest_spelling
from memory_app.selection import Filters, active_memories, own_memories, projects, visible_memories

__all__ = [
    "Filters",
    "Hit",
    "OfferedNote",
    "active_memories",
    "containing",
    "eligible_episodes",
    "hit_for",
    "language_model_for",
    "nearest_spelling",
    "offers",
    "older_overlap",
    "options_of",
    "overlapping_note",
    "own_memories",
    "predecessors",
    "projects",
    "put_away_memories",
    "related",
    "search",
    "unreviewed_episodes",
    "visible_among",
    "visible_memories",
    "visible_proposals",
    "waiting_proposals",
]


@dataclass(frozen=True)
class OfferedNote:
    """A proposal with its sources, best first, and the note that it could supersede."""

    proposal: Proposal
    sources: list[Memory]
    overlap: Memory | None

    @property
    def replaced(self) -> list[Memory]:
        """The sources that the proposal says in full. The others stay in recall beside it."""
        return [episode for episode in self.sources if _says_all_of(self.proposal, episode)]


def put_away_memories(user: User, words: str = "") -> QuerySet[Memory]:
    """Return the memories out of recall that hold `words`. They are not in the search index."""
    memories = visible_memories(user).exclude(ACTIVE).order_by("-updated_at", "pk")
    return memories.filter(containing(words))


def containing(words: str) -> Q:
    """Match text that holds each word. SQLite ignores case in ASCII only, hence the spellings."""
    condition = Q()
    for word in one_line(words[:200]).split():
        spellings = sorted({word, word.lower(), word.capitalize()})
        condition &= Q(*(("text__icontains", text) for text in spellings), _connector=Q.OR)
    return condition


def predecessors(memory: Memory) -> list[Memory]:
    """Return the notes and episodes that this one replaced, nearest first."""
    found: list[Memory] = []
    level = [memory]
    while level:
        level = list(Memory.objects.filter(replaced_by__in=level).order_by("-created_at"))
        found += level
    return found


def visible_among(user: User, memories: Iterable[Memory]) -> list[Memory]:
    """Return those of a chain's memories that this person may see, in the order given."""
    by_id = {memory.pk: memory for memory in memories}
    if not by_id:
        return []
    seen = set(visible_memories(user).filter(pk__in=by_id).values_list("pk", flat=True))
    return [memory for pk, memory in by_id.items() if pk in seen]


def options_of(user: User) -> Options:
    return Options.objects.filter(owner=user).first() or Options(owner=user)


def visible_proposals(user: User) -> QuerySet[Proposal]:
    return Proposal.objects.filter(owner=user)


def waiting_proposals(user: User) -> QuerySet[Proposal]:
    """Return the unanswered proposals that still have an episode in recall, oldest first."""
    sources = ProposalSource.objects.filter(
        proposal=OuterRef("pk"),
        episode__kind=Kind.EPISODE,
        episode__archived=False,
        episode__replaced_by=None,
    )
    waiting = visible_proposals(user).filter(Exists(sources), state=Proposal.State.WAITING)
    return waiting.order_by("pk")


def unreviewed_episodes(user: User) -> QuerySet[Memory]:
    reviewed = ProposalSource.objects.filter(episode=OuterRef("pk"))
    return own_memories(user).filter(ACTIVE, ~Exists(reviewed), kind=Kind.EPISODE)


def eligible_episodes(user: User, limit: int) -> list[Memory]:
    """Return the best of the unreviewed episodes that may be consolidated."""
    episodes = unreviewed_episodes(user)
    # Of those never recalled, the newer always scores higher.
    contenders = [
        *episodes.filter(recall_count=0).order_by("-created_at", "-pk")[:limit],
        *episodes.filter(recalled_at__isnull=False, recall_count__gte=PROVEN_RECALLS),
    ]
    eligible = [episode for episode in contenders if episode.retention.eligible]
    return sorted(eligible, key=lambda e: (-round(e.retention.score, 6), -e.pk))[:limit]


def language_model_for(user: User) -> llm.Model | None:
    """Return the server's language model, if this person has agreed to its host."""
    model: llm.Model | None = settings.LANGUAGE_MODEL
    return model if model and options_of(user).model_host == llm.destination(model).host else None


def offers(user: User, proposals: Iterable[Proposal]) -> list[OfferedNote]:
    """Return each proposal as it would be accepted now. Nothing is saved."""
    proposals = list(proposals)
    sources: dict[int, list[Memory]] = defaultdict(list)
    citations = ProposalSource.objects.filter(proposal__in=proposals)
    for cited in citations.select_related("episode"):
        sources[cited.proposal_id].append(cited.episode)
    cited_counts = Counter(citations.values_list("proposal", flat=True))
    made = []
    for proposal in proposals:
        best_first = sorted(sources[proposal.pk], key=lambda e: (-e.retention.score, -e.pk))
        episodes = [e for e in best_first if e.is_active and e.is_episode]
        _follow_edits(proposal, episodes, lost_one=len(best_first) < cited_counts[proposal.pk])
        overlap = overlapping_note(user, proposal.text, project=proposal.project)
        made.append(OfferedNote(proposal, best_first, overlap))
    return made


def _says_all_of(proposal: Proposal, episode: Memory) -> bool:
    """Return True if recall would lose nothing by giving this note in the episode's place."""
    says = holds if proposal.written_by else repeats
    return proposal.project in ("", episode.project) and says(proposal.text, episode.text)


def _follow_edits(proposal: Proposal, episodes: list[Memory], *, lost_one: bool) -> None:
    """Give a waiting proposal the present words of an episode that was corrected since.

    A model's wording also gives way when one of its episodes has been deleted.
    """
    if proposal.state != Proposal.State.WAITING or not episodes:
        return
    if proposal.written_by and not lost_one:
        edited = [e for e in episodes if e.updated_at > proposal.created_at]
        lead = next((e for e in edited if not _says_all_of(proposal, e)), None)
    else:
        lead = max(episodes, key=lambda e: (e.text == proposal.text, e.updated_at))
    if lead:
        proposal.text, proposal.category, proposal.project = lead.text, lead.category, lead.project
        proposal.written_by = ""
