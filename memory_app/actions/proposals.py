"""Propose notes from episodes. Only their owner's Accept makes a note or promotes an episode."""

from collections.abc import Sequence

from django.utils import timezone, translation
from django.utils.translation import gettext, ngettext
from django.utils.translation import gettext_lazy as _

from assistant_site.core import llm
from assistant_site.core.errors import Refused, Stale
from assistant_site.core.history import Outcome, recording
from assistant_site.core.models import User
from assistant_site.core.queries import find
from assistant_site.core.transactions import exclusive
from memory_app import consolidation, queries
from memory_app.actions.editing import add_memory, supersede_note
from memory_app.consolidation import AnswerFault, DraftNote, Episode
from memory_app.models import Memory, Options, Proposal, ProposalSource
from memory_app.overlap import holds

EPISODES_AT_ONCE = 10
_MOST_INHERITED_TAGS = 20
_FAULTS = {
    AnswerFault.TOO_LONG: _("it is too long"),
    AnswerFault.NOT_JSON: _("it is not JSON"),
    AnswerFault.NUMBER_OF_NOTES: _("it lists no notes, or more notes than episodes"),
    AnswerFault.INCOMPLETE_NOTE: _("a note lacks its text, category or sources"),
    AnswerFault.BAD_TEXT: _("a note's text is empty, too long or not text"),
    AnswerFault.UNKNOWN_CATEGORY: _("a note has an unknown category"),
    AnswerFault.UNKNOWN_EPISODE: _("a note cites an unknown episode"),
}


def consolidate(*, user: User) -> Outcome[list[Proposal]]:
    """Make proposals from the best eligible episodes. If the model fails, make none and say why."""
    episodes = [
        Episode(e.pk, e.text, e.category, e.project, f"{e.created_at.astimezone(user.zone):%F}")
        for e in queries.eligible_episodes(user, EPISODES_AT_ONCE)
    ]
    model = queries.language_model_for(user)
    try:
        merged = _ask(model, episodes) if model else []
    except (llm.Failed, consolidation.OutOfShape) as error:
        reason = _reason(user, error)
        _record_attempt(user, reason)
        words = gettext("Nothing was proposed, because the language model failed: %(reason)s")
        raise Refused(words % {"reason": reason}) from error
    # What the model passed over is offered as it is, or it would head every later batch.
    cited = {source for draft in merged for source in draft.sources}
    plain = consolidation.in_own_words([episode for episode in episodes if episode.id not in cited])
    with exclusive():
        _record_attempt(user)
        # While the model was thinking, an episode may have been changed or proposed elsewhere.
        current = queries.unreviewed_episodes(user).filter(
            pk__in=[episode.id for episode in episodes]
        )
        texts = dict(current.values_list("pk", "text"))
        intact = {episode.id for episode in episodes if texts.get(episode.id) == episode.text}
        proposals = [
            _propose(user, draft, model.name if model and draft in merged else "")
            for draft in [*merged, *plain]
            if intact.issuperset(draft.sources)
        ]
    return Outcome(proposals, _report(len(proposals)))


def request_consolidation(*, user: User) -> Outcome[list[Proposal]]:
    """Consolidate now, or leave it to the worker if a page would have to wait for a model."""
    if not (queries.language_model_for(user) and queries.eligible_episodes(user, 1)):
        return consolidate(user=user)
    Options.objects.filter(owner=user).update(consolidation_requested=True)
    return Outcome([], gettext("Asked the language model. Its proposals will appear here."))


def accept_proposal(
    *,
    user: User,
    proposal_id: int,
    text: str | None = None,
    category: str | None = None,
    supersedes_id: int | None = None,
) -> Outcome[Memory]:
    """Make the note, with any edit, so that recall returns it in the place of its sources.

    A source that the note does not say in full stays in recall.
    """
    with recording(user) as log:
        (offer,) = queries.offers(user, [_waiting(user, proposal_id)])
        proposal = offer.proposal
        proposal.state = Proposal.State.ACCEPTED
        log.save(proposal)
        sources = [episode for episode in offer.replaced if _is_superseded(episode, proposal, text)]
        note = add_memory(
            user=user,
            text=proposal.text if text is None else text,
            category=category or proposal.category,
            project=proposal.project,
            tags=list(dict.fromkeys(tag for e in sources for tag in e.tags))[:_MOST_INHERITED_TAGS],
            from_mail=proposal.sources.filter(from_mail=True).exists(),
        ).subject
        for old_id in filter(None, [*(episode.pk for episode in sources), supersedes_id]):
            supersede_note(user=user, old_id=old_id, new_id=note.pk)
        log.say(_("Kept “%(text)s” as a note"), text=str(note))
    return log.outcome(note)


def reject_proposal(*, user: User, proposal_id: int) -> Outcome[Proposal]:
    """Leave its episodes as they are, and do not propose them again."""
    with recording(user) as log:
        proposal = _waiting(user, proposal_id)
        proposal.state = Proposal.State.REJECTED
        log.save(proposal)
        log.say(_("Rejected “%(text)s”"), text=str(proposal))
    return log.outcome(proposal)


def _waiting(user: User, proposal_id: int) -> Proposal:
    proposal = find(queries.visible_proposals(user), proposal_id)
    if not queries.waiting_proposals(user).filter(pk=proposal_id).exists():
        raise Stale
    return proposal


def _is_superseded(episode: Memory, proposal: Proposal, own_wording: str | None) -> bool:
    """Return True if the new note takes the episode out of recall.

    A wording that was typed over the proposal may be older than a correction of the episode.
    """
    was_corrected = episode.updated_at > proposal.created_at
    if own_wording is not None and was_corrected and not holds(own_wording, episode.text):
        return False
    return episode.is_active and episode.is_episode


def _ask(model: llm.Model, episodes: Sequence[Episode]) -> list[DraftNote]:
    budget = llm.prompt_budget(model, answer_tokens=consolidation.ANSWER_TOKENS)
    shown = consolidation.fitting(episodes, budget)
    if not shown:
        return []
    answer = llm.ask(
        model,
        consolidation.question(shown),
        schema=consolidation.answer_schema(shown),
        answer_tokens=consolidation.ANSWER_TOKENS,
    )
    return consolidation.read_answer(answer, shown)


def _reason(user: User, error: llm.Failed | consolidation.OutOfShape) -> str:
    """Say why the model failed, in the owner's language, since it is stored for them to read."""
    if isinstance(error, llm.Failed):
        return error.message(user.language)
    with translation.override(user.language):
        return gettext("Its answer was refused: %(fault)s.") % {"fault": _FAULTS[error.fault]}


def _propose(user: User, draft: DraftNote, written_by: str) -> Proposal:
    proposal = Proposal.objects.create(
        owner=user,
        text=draft.text,
        category=draft.category,
        project=draft.project,
        written_by=written_by[:200],
    )
    ProposalSource.objects.bulk_create(
        ProposalSource(proposal=proposal, episode_id=source) for source in draft.sources
    )
    return proposal


def _record_attempt(user: User, error: str = "") -> None:
    attempt = {
        "consolidated_at": timezone.now(),
        "consolidation_error": error,
        "consolidation_requested": False,
        "consolidating_until": None,
    }
    Options.objects.update_or_create(owner=user, defaults=attempt)


def _report(count: int) -> str:
    if not count:
        return gettext("No new proposals.")
    return ngettext("%(count)d note proposed", "%(count)d notes proposed", count) % {"count": count}
