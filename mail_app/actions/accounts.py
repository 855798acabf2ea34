"""Add, try and remove accounts, and decide where their text may go."""

from django.conf import settings
from django.core.exceptions import ValidationError
from django.utils import timezone
from django.utils.translation import gettext, gettext_lazy, ngettext

from assistant_site.core import llm
from assistant_site.core.errors import Refused, Stale
from assistant_site.core.files import store
from assistant_site.core.history import Outcome, recording
from assistant_site.core.models import User
from assistant_site.core.queries import find
from assistant_site.core.transactions import exclusive
from mail_app import search
from mail_app.labels import problem_words
from mail_app.models import Account, Consent
from mail_app.queries import (
    model_for,
    visible_accounts,
    visible_consents,
    visible_correspondents,
    visible_files,
    visible_texts,
)
from mail_app.sources.fetching import list_folders
from mail_app.sources.imap.login import MailboxError, needs_oauth
from mail_app.sources.visiting import visit_for_a_person


def save_account(
    *, user: User, account: Account, password: str = "", uses_model: bool | None = None
) -> Outcome[Account]:
    """Store a new or changed account, to be checked at once. No password keeps the saved one."""
    with recording(user) as log:
        is_new = account._state.adding
        if not is_new:
            find(visible_accounts(user), account.pk)
        account.owner = user
        account.full_clean()
        set_or_keep_password(account, password)
        account.next_check_at, account.failures, account.problem = timezone.now(), 0, ""
        log.save(account)
        account.take_back_mails()
        if uses_model is not None and uses_model != bool(model_for(user, account)):
            set_consent(user=user, account_id=account.pk, allowed=uses_model)
        words = gettext_lazy("Added “%(name)s”") if is_new else gettext_lazy("Changed “%(name)s”")
        log.say(words, name=account.name)
    return log.outcome(account)


def set_or_keep_password(account: Account, password: str) -> None:
    if account.app_id or needs_oauth(account.host):
        return
    if password:
        account.set_password(password)
        return
    try:
        account.login()
    except MailboxError:
        again = gettext("Type the password again: a saved one is never sent to another server.")
        message = gettext("Type the password.") if account._state.adding else again
        raise ValidationError({"password": message}) from None


def try_account(*, account: Account, password: str = "") -> Outcome[Account]:
    """Log in and list the folders, of an account that need not be saved yet."""
    if account.needs_sign_in:
        raise Refused(gettext("Save the account, and then sign in with Microsoft."))
    if password:
        account.set_password(password)
    try:
        with visit_for_a_person(account) as mailbox:
            count = len(list_folders(account, mailbox))
    except MailboxError as error:
        raise Refused(problem_words(error.problem, error.detail)) from None
    words = ngettext(
        "Connected. The server has %(count)d folder.",
        "Connected. The server has %(count)d folders.",
        count,
    )
    return Outcome(account, words % {"count": count})


def remove_account(*, user: User, account_id: int) -> Outcome[None]:
    """Remove an account and keep its mails. No undo brings back its password."""
    with recording(user) as log:
        account = find(visible_accounts(user), account_id)
        account.before_unmade()
        log.say(gettext_lazy("Removed “%(name)s”"), name=account.name)
        log.delete([account])
    return log.outcome(None)


def check_soon(*, user: User) -> Outcome[None]:
    """Make every account due, so that the worker checks it at once."""
    if not visible_accounts(user).filter(is_paused=False).update(next_check_at=timezone.now()):
        raise Refused(gettext("There is no account to check."))
    return Outcome(None, gettext("Checking for new mail"))


def set_consent(*, user: User, account_id: int | None, allowed: bool) -> Outcome[None]:
    """Let the language model read an account's new mail, or with no account imported mail."""
    with recording(user) as log:
        account = None if account_id is None else find(visible_accounts(user), account_id)
        if settings.LANGUAGE_MODEL is None:
            raise Refused(gettext("This server has no language model."))
        if bool(model_for(user, account)) == allowed:
            raise Stale
        log.delete(list(visible_consents(user).filter(account=account)))
        host = llm.destination(settings.LANGUAGE_MODEL).host
        if allowed:
            log.save(Consent(owner=user, account=account, host=host))
        log.say(
            gettext_lazy("“%(name)s” is now judged by the language model at %(host)s")
            if allowed
            else gettext_lazy("“%(name)s” is no longer sent to %(host)s"),
            name=account.name if account else gettext_lazy("Imported files"),
            host=host,
        )
    return log.outcome(None)


def wipe_texts(*, user: User) -> Outcome[int]:
    """Forget the text, files and recipients of imported mail, for good. The judgements stay."""
    with exclusive():
        count, _per_model = visible_texts(user).delete()
        search.forget_texts(user)
        digests = list(visible_files(user).values_list("digest", flat=True))
        visible_files(user).delete()
        visible_correspondents(user).filter(account=None).delete()
    store.discard_unused(digests)
    if not count:
        raise Stale
    words = ngettext("Wiped the text of %(count)d mail", "Wiped the text of %(count)d mails", count)
    return Outcome(count, words % {"count": count})
