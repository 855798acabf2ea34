from argparse import ArgumentParser, Namespace

from django.conf import settings
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from assistant_site.core import llm
from assistant_site.core.commands import PersonCommand, Reply, count, row_id
from assistant_site.core.errors import Refused
from assistant_site.core.models import User
from assistant_site.core.text.clipping import one_line
from memory_app import actions, queries
from memory_app.block import DEFAULT_BUDGET
from memory_app.models import Category, Kind
from memory_app.queries import Filters
from memory_app.schemas import HitOut, MemoryOut, ProposalOut
from memory_app.search import meaning
from memory_app.search.model_files import Unavailable


class Command(PersonCommand):
    help = "Add and recall memories, and turn episodes into notes."

    def add_arguments(self, parser: ArgumentParser) -> None:
        verbs = parser.add_subparsers(required=True, metavar="VERB")
        add = self.verb(verbs, "add", _add)
        add.add_argument("text", metavar="TEXT")
        add.add_argument("--category", type=str.lower, choices=Category.values, default="fact")
        add.add_argument("--project", default="", help="global if left out")
        add.add_argument("--tag", action="append", default=[], help="may be repeated")
        add.add_argument("--episode", action="store_true", help="passing, not durable")
        recall = self.verb(verbs, "recall", _recall)
        recall.add_argument("query", nargs="?", metavar="QUERY")
        recall.add_argument("--limit", type=count, default=10, metavar="N", help="10 by default")
        block = self.verb(verbs, "block", _block)
        block.add_argument("query", metavar="QUERY")
        block.add_argument(
            "--budget", type=count, default=DEFAULT_BUDGET, metavar="N", help="in characters"
        )
        for searching in (recall, block):
            searching.add_argument("--project", default="", help="this one, and global memories")
            searching.add_argument("--category", type=str.lower, choices=Category.values)
            searching.add_argument("--kind", type=str.lower, choices=Kind.values)
            searching.add_argument("--tag", default="")
            searching.add_argument("--peek", action="store_true", help="record no recall")
        supersede = self.verb(verbs, "supersede", _supersede)
        share = self.verb(verbs, "share", _share)
        for changing in (supersede, share, self.verb(verbs, "unshare", _unshare)):
            changing.add_argument("id", type=row_id, metavar="ID")
        supersede.add_argument("text", metavar="TEXT")
        share.add_argument("list_id", type=row_id, metavar="LIST_ID", help="from `lists list`")
        self.verb(verbs, "consolidate", _consolidate)
        accept = self.verb(verbs, "accept", _accept)
        accept.add_argument("id", type=row_id, metavar="ID")
        accept.add_argument("--text", help="other words for the note")
        accept.add_argument(
            "--supersede", type=row_id, metavar="ID", help="the note that it replaces"
        )
        self.verb(verbs, "reject", _reject).add_argument("id", type=row_id, metavar="ID")
        self.verb(verbs, "reindex", _reindex)
        for name, handler in {"meaning": _meaning, "model": _model}.items():
            self.verb(verbs, name, handler).add_argument("switch", choices=("on", "off"))


def _add(user: User, options: Namespace) -> Reply:
    """keep a note or an episode"""
    outcome = actions.add_memory(
        user=user,
        text=options.text,
        kind=Kind.EPISODE if options.episode else Kind.NOTE,
        category=options.category,
        project=options.project,
        tags=options.tag,
    )
    lines = [outcome.message]
    note = queries.older_overlap(user, outcome.subject)
    if note:
        lines.append(_("It is close to note %(id)d: “%(text)s”") % {"id": note.pk, "text": note})
    return Reply(MemoryOut.of(outcome.subject, user), "\n".join(lines))


def _supersede(user: User, options: Namespace) -> Reply:
    """write the note that recall returns in the place of an old one"""
    outcome = actions.revise_note(user=user, old_id=options.id, text=options.text)
    return Reply(MemoryOut.of(outcome.subject, user), outcome.message)


def _share(user: User, options: Namespace) -> Reply:
    """put a note on a list, whose members can then read and edit it"""
    outcome = actions.share_note(user=user, memory_id=options.id, list_id=options.list_id)
    return Reply(MemoryOut.of(outcome.subject, user), outcome.message)


def _unshare(user: User, options: Namespace) -> Reply:
    """take a note off its list"""
    outcome = actions.unshare_note(user=user, memory_id=options.id)
    return Reply(MemoryOut.of(outcome.subject, user), outcome.message)


def _recall(user: User, options: Namespace) -> Reply:
    """search; with no query, list what is recent and often recalled"""
    hits = actions.recall(
        user=user,
        text=options.query,
        limit=options.limit,
        filters=_filters(options),
        record=not options.peek,
    )
    return Reply(
        [HitOut.of(hit) for hit in hits],
        text="" if hits or options.json else _nothing_found(user, options.query),
        columns=(
            "ID",
            _("Memory"),
            _("Category"),
            _("Project"),
            _("Score") if options.query else "",
        ),
        rows=[
            (
                hit.memory.pk,
                "".join(piece.text for piece in hit.passage()),
                hit.memory.get_category_display(),
                hit.memory.project,
                _("by meaning") if hit.by_meaning else f"{hit.score:.2f}" if hit.sought else "",
            )
            for hit in ([] if options.json else hits)
        ],
    )


def _block(user: User, options: Namespace) -> Reply:
    """the hits as text for a language model's prompt"""
    block = actions.recall_block(
        user=user,
        text=options.query,
        budget=options.budget,
        filters=_filters(options),
        record=not options.peek,
    )
    return Reply({"block": block or None}, block)


def _consolidate(user: User, options: Namespace) -> Reply:
    """propose notes from episodes, and list every proposal that waits"""
    outcome = actions.consolidate(user=user)
    offers = queries.offers(user, queries.waiting_proposals(user))
    return Reply(
        [ProposalOut.of(offer) for offer in offers],
        text=outcome.message,
        columns=("ID", _("Proposal"), _("Category"), _("Sources")),
        rows=[
            (
                offer.proposal.pk,
                one_line(offer.proposal.text, 240),
                offer.proposal.get_category_display(),
                ", ".join(str(episode.pk) for episode in offer.sources),
            )
            for offer in offers
        ],
    )


def _accept(user: User, options: Namespace) -> Reply:
    """make a proposal a note"""
    outcome = actions.accept_proposal(
        user=user, proposal_id=options.id, text=options.text, supersedes_id=options.supersede
    )
    return Reply(MemoryOut.of(outcome.subject, user), outcome.message)


def _reject(user: User, options: Namespace) -> Reply:
    """turn a proposal down for good"""
    outcome = actions.reject_proposal(user=user, proposal_id=options.id)
    return Reply(ProposalOut.of(*queries.offers(user, [outcome.subject])), outcome.message)


def _reindex(user: User, options: Namespace) -> Reply:
    """rebuild the search index"""
    indexed = actions.rebuild_index(user=user)
    words = ngettext("Indexed %(count)d memory.", "Indexed %(count)d memories.", indexed)
    return Reply({"indexed": indexed}, words % {"count": indexed})


def _meaning(user: User, options: Namespace) -> Reply:
    """switch search by meaning; "on" fetches the model and reads every memory now"""
    on = options.switch == "on"
    try:
        if on:
            meaning.fetch_model()
        outcome = actions.set_options(user=user, by_meaning=on)
        while on and actions.embed_some(user=user):
            pass
    except Unavailable as error:
        raise Refused(str(error)) from error
    return Reply({"by_meaning": on}, outcome.message)


def _model(user: User, options: Namespace) -> Reply:
    """allow or forbid sending episodes to the server's language model"""
    host = ""
    if options.switch == "on":
        if not settings.LANGUAGE_MODEL:
            raise Refused(_("No language model is set up on this server."))
        host = llm.destination(settings.LANGUAGE_MODEL).host
    outcome = actions.set_options(user=user, model_host=host)
    return Reply({"host": host or None}, outcome.message)


def _filters(options: Namespace) -> Filters:
    return Filters(options.category or "", options.project, options.tag, options.kind or "")


def _nothing_found(user: User, query: str | None) -> str:
    spelling = queries.nearest_spelling(user, query) if query else None
    if spelling:
        return _("No memory matches. Did you mean “%(spelling)s”?") % {"spelling": spelling}
    return _("No memory matches.")
