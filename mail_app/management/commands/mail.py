import sys
from argparse import ArgumentParser, Namespace
from contextlib import suppress
from dataclasses import asdict
from getpass import getpass

from django.core.exceptions import ValidationError
from django.urls import reverse
from django.utils.translation import gettext as _

from assistant_site.core.commands import PersonCommand, Reply, count, date_or_none, row_id
from assistant_site.core.errors import Refused, Stale
from assistant_site.core.models import User
from assistant_site.core.queries import find
from mail_app import actions, queries
from mail_app.forms import AccountForm
from mail_app.judge.batches import judge_all
from mail_app.labels import problem_words
from mail_app.models import MARKS
from mail_app.offers.standing import standing_offer, standing_offers
from mail_app.schemas import LessonOut, MailOut, OfferOut
from mail_app.sources.fetching import check_account
from mail_app.sources.imap.login import Security, needs_oauth, provider_of
from mail_app.sources.texts import NoText, read_message


class Command(PersonCommand):
    help = "Fetch, judge, list, read and correct mail."

    def add_arguments(self, parser: ArgumentParser) -> None:
        verbs = parser.add_subparsers(required=True, metavar="VERB")
        self.verb(verbs, "fetch", _fetch)
        judge = self.verb(verbs, "judge", _judge)
        judge.add_argument("--again", action="store_true", help="all mail, under today's lessons")
        listing = self.verb(verbs, "list", _list)
        listing.add_argument("words", nargs="*", metavar="WORD", help="only mails with these")
        listing.add_argument("--show", choices=list(map(str, queries.Shown)), default="all")
        listing.add_argument("--limit", type=count, metavar="N", help="only the newest N")
        self.verb(verbs, "offers", _offers)
        of_a_mail = {"show": _show, "handle": _handle, "split": _split}
        of_others = {"take": _take, "decline": _decline, "unlearn": _unlearn}
        for name, handler in (of_a_mail | of_others).items():
            self.verb(verbs, name, handler).add_argument("id", type=row_id, metavar="ID")
        tasks = self.verb(verbs, "tasks", _tasks)
        tasks.add_argument("id", type=row_id, metavar="ID")
        tasks.add_argument("keys", nargs="+", metavar="KEY", help="from `mail show --json`")
        correct = self.verb(verbs, "correct", _correct)
        correct.add_argument("id", type=row_id, metavar="ID")
        correct.add_argument("--mark", type=str.lower, choices=list(MARKS))
        correct.add_argument("--group", help='a label, old or new; "" for none')
        correct.add_argument("--due", type=date_or_none, default=..., help='YYYY-MM-DD, or "none"')
        self.verb(verbs, "lessons", _lessons)
        connect = self.verb(verbs, "connect", _connect)
        connect.add_argument("username", metavar="ADDRESS")
        connect.add_argument("--host", default="", help="needless with a well-known provider")
        connect.add_argument("--port", type=int)
        connect.add_argument("--security", choices=list(map(str, Security)), default="")
        model = self.verb(verbs, "model", _model)
        model.add_argument("state", choices=["on", "off"])
        model.add_argument("--account", type=row_id, metavar="ID", help="otherwise imported mail")


def _fetch(user: User, options: Namespace) -> Reply:
    """check every account now, and leave new mail waiting for a judge"""
    accounts = queries.visible_accounts(user).filter(is_paused=False)
    added, problems = 0, []
    for account in accounts:
        while (check := check_account(account)).has_more:
            added += check.added
        added += check.added
        if check.error:
            problems.append(f"{account}: {problem_words(check.error.problem, check.error.detail)}")
    cursors = queries.visible_cursors(user)
    counts = {
        "accounts": len(accounts),
        "added": added,
        "unreadable": sum(len(cursor.unreadable_uids) for cursor in cursors),
    }
    words = _("Accounts: %(accounts)d. New mails: %(added)d. Unreadable: %(unreadable)d.") % counts
    if problems:
        raise Refused(" ".join([*problems, words]))
    return Reply(counts, words)


def _judge(user: User, options: Namespace) -> Reply:
    """judge until nothing waits that can be judged now"""
    mails = queries.visible_mails(user)
    if options.again:
        with suppress(Stale):
            actions.judge_again(mails=mails)
    counts = {"judged": judge_all(user), "waiting": mails.filter(judge_at__isnull=False).count()}
    return Reply(counts, _("Judged: %(judged)d. Still waiting: %(waiting)d.") % counts)


def _list(user: User, options: Namespace) -> Reply:
    """all mail with its judgements, newest first"""
    listed = queries.listed_mails(user, queries.Shown(options.show), words=" ".join(options.words))
    mails = [MailOut.of(mail) for mail in listed[: options.limit].iterator()]
    return Reply(
        mails,
        text="" if mails else _("No mail."),
        columns=("ID", _("Sender"), _("Subject"), _("Mark"), _("Due"), _("Why")),
        rows=[
            (mail.id, mail.sender, mail.subject, mail.mark, mail.due, mail.why) for mail in mails
        ],
    )


def _show(user: User, options: Namespace) -> Reply:
    """one mail, with its text"""
    mail = find(queries.visible_mails(user), options.id)
    try:
        text, no_text = read_message(mail).text, None
    except NoText as error:
        text, no_text = None, str(error)
    facts = [mail.get_mark_display(), mail.group_label, str(mail.due_on or ""), mail.why]
    lines = [
        f"{mail.who} <{mail.sender}>",
        str(mail),
        " · ".join(filter(None, facts)),
        mail.summary,
    ]
    return Reply(
        {**asdict(MailOut.of(mail)), "text": text, "why_no_text": no_text},
        "\n".join([*lines, "", text or no_text or ""]),
    )


def _correct(user: User, options: Namespace) -> Reply:
    """change a judgement, which teaches the judge"""
    outcome = actions.correct_mail(
        user=user, mail_id=options.id, mark=options.mark, group=options.group, due_on=options.due
    )
    return Reply(MailOut.of(outcome.subject), outcome.message)


def _handle(user: User, options: Namespace) -> Reply:
    """take a mail off Today"""
    outcome = actions.handle_mail(user=user, mail_id=options.id)
    return Reply(MailOut.of(outcome.subject), outcome.message)


def _tasks(user: User, options: Namespace) -> Reply:
    """make tasks of these requests of a mail, and turn its others down"""
    outcome = actions.add_requests(user=user, mail_id=options.id, keys=options.keys)
    return Reply(MailOut.of(find(queries.visible_mails(user), options.id)), outcome.message)


def _split(user: User, options: Namespace) -> Reply:
    """make a mail that was joined to another a matter of its own"""
    outcome = actions.split_mail(user=user, mail_id=options.id)
    return Reply(MailOut.of(outcome.subject), outcome.message)


def _offers(user: User, options: Namespace) -> Reply:
    """the changes that mails call for, and that wait for an answer"""
    offers = [OfferOut.of(each) for each in standing_offers(user)]
    return Reply(
        offers,
        columns=("ID", _("offer").capitalize(), _("Why")),
        rows=[(each.id, each.title, each.evidence) for each in offers],
    )


def _take(user: User, options: Namespace) -> Reply:
    """make the change that an offer names"""
    offer = OfferOut.of(standing_offer(user, options.id))
    return Reply(offer, actions.take_offer(user=user, offer_id=options.id).message)


def _decline(user: User, options: Namespace) -> Reply:
    """turn an offer down for good"""
    offer = OfferOut.of(standing_offer(user, options.id))
    return Reply(offer, actions.decline_offer(user=user, offer_id=options.id).message)


def _lessons(user: User, options: Namespace) -> Reply:
    """the corrections that stand, newest first"""
    lessons = [LessonOut.of(lesson) for lesson in queries.standing_lessons(user)]
    return Reply(
        lessons,
        text="" if lessons else _("No lessons."),
        columns=("ID", _("Sender"), _("Subject"), _("Correction")),
        rows=[(each.id, each.sender, each.subject, each.change) for each in lessons],
    )


def _unlearn(user: User, options: Namespace) -> Reply:
    """undo a lesson"""
    outcome = actions.undo_lesson(user=user, lesson_id=options.id)
    return Reply(LessonOut.of(outcome.subject), outcome.message)


def _connect(user: User, options: Namespace) -> Reply:
    """add an IMAP account; the password is asked for, or read from standard input"""
    provider = provider_of(options.username)
    if needs_oauth(options.host or (provider.host if provider else "")):
        words = _(
            "Microsoft takes no password. In Forenoon’s pages, add the account under "
            "Mail → Accounts (%(path)s), and sign in with Microsoft there."
        )
        raise Refused(words % {"path": reverse("mail:add_account")})
    password = getpass() if sys.stdin.isatty() else sys.stdin.readline().rstrip("\r\n")
    form = AccountForm({**vars(options), "password": password}, user=user)
    if not form.is_valid():
        raise ValidationError(form.errors.as_data())
    actions.try_account(account=form.instance, password=password)
    outcome = actions.save_account(user=user, account=form.instance, password=password)
    return Reply({"id": outcome.subject.pk, "name": outcome.subject.name}, outcome.message)


def _model(user: User, options: Namespace) -> Reply:
    """let the language model read an account's mail, or stop it"""
    allowed = options.state == "on"
    outcome = actions.set_consent(user=user, account_id=options.account, allowed=allowed)
    return Reply({"account": options.account, "allowed": allowed}, outcome.message)
