"""Words for what the pure modules report as codes."""

from datetime import date, time

from django.utils import dateformat
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from assistant_site.core import llm
from assistant_site.core.web.dates import day_words
from mail_app.message import MAX_TEXT_BYTES
from mail_app.sources.files import Fault, Unreadable
from mail_app.sources.imap.login import Problem

PROBLEMS = {
    Problem.UNREACHABLE: _("The server could not be reached. Check its name and port."),
    Problem.CERTIFICATE: _("The server’s certificate is not trusted, so no password was sent."),
    Problem.NO_TLS: _(
        "The server offers no such encryption on this port, so no password was sent."
    ),
    Problem.PASSWORD: _(
        "The server refused the user name or password. Many providers want an app password."
    ),
    Problem.PASSWORD_LOST: _("The saved password cannot be used here. Type it again."),
    Problem.NEEDS_OAUTH: _(
        "This provider refuses passwords. For Outlook.com or Microsoft 365, give the application "
        "ID of your own registration, and then sign in."
    ),
    Problem.DROPPED: _("The connection dropped. Nothing was lost."),
    Problem.REFUSED: _("The server refused a request."),
    Problem.NO_FOLDER: _("A chosen folder could not be opened. The others are still read."),
    Problem.TIMED_OUT: _("The server took too long to answer. Nothing was lost."),
    Problem.UNAVAILABLE: _("The server is unavailable for now. Nothing was lost."),
    Problem.CROWDED: _("The server has not yet answered earlier requests. Try again shortly."),
    Problem.NOT_IMAP: _("What answers there is not an IMAP server. Check its name and port."),
    Problem.PRIVATE: _(
        "This server is on Forenoon’s own network, which needs the leave of the household’s "
        "manager."
    ),
    Problem.IMAP_OFF: _(
        "The server refused the login. With this provider, first switch IMAP on in the settings "
        "of its web mail. Then check the user name and password, which may have to be an app "
        "password."
    ),
    Problem.SIGN_IN: _("Sign in with Microsoft to check this mail. Nothing was lost."),
    Problem.TOKEN: _(
        "The mailbox refused the sign-in. Sign in as this very address, and check that IMAP is "
        "switched on in its settings."
    ),
    Problem.NO_ISSUER: _("Microsoft’s sign-in service did not answer. Nothing was lost."),
    Problem.REGISTRATION: _(
        "Microsoft refused the registration. Check its application ID and tenant, and that it "
        "allows public client flows."
    ),
    Problem.CODE_NOT_TYPED: _("Microsoft is still waiting for the code. Finish on its page first."),
    Problem.DECLINED: _("The sign-in was declined on Microsoft’s page."),
    Problem.OTHER_SIGN_IN: _("That address is not where this sign-in’s link ended."),
}
_REACHES = {
    llm.Reach.THIS_MACHINE: _(
        "The text of each mail, and your lessons, go to %(model)s at %(host)s, on this machine."
    ),
    llm.Reach.HOME_NETWORK: _(
        "The text of each mail, and your lessons, go to %(model)s at %(host)s, on your network."
    ),
    llm.Reach.INTERNET: _(
        "The text of each mail, and your lessons, go to %(model)s at %(host)s, over the internet."
    ),
}
_FAULTS = {
    Fault.NOT_MAIL: _("This is not a mail."),
    Fault.DAMAGED: _("The file could not be read to its end."),
    Fault.NOT_UNDERSTOOD: _("This mail could not be read."),
    Fault.TOO_LARGE: _("It unpacks to more than the limit, so the rest was not read."),
}


def problem_words(problem: Problem, detail: str = "") -> str:
    return _with_detail(str(PROBLEMS[problem]), detail)


def fault_words(unreadable: Unreadable) -> str:
    return _with_detail(str(_FAULTS[unreadable.fault]), unreadable.detail)


def cut_words() -> str:
    return gettext("Its text is over %(size)d MiB, and only that much is kept.") % {
        "size": MAX_TEXT_BYTES // 2**20
    }


def destination_words(destination: llm.Destination) -> str:
    """Return sentences that tell the owner where a mail's text would go."""
    sentences = [
        _REACHES[destination.reach] % {"model": destination.model_name, "host": destination.host}
    ]
    if not destination.encrypted and destination.reach != llm.Reach.THIS_MACHINE:
        sentences.append(gettext("The connection is not encrypted."))
    return " ".join(sentences)


def when_words(day: date, at: time | None) -> str:
    """Return "Fri 8 January, 10:00"."""
    words = f"{dateformat.format(day, 'D')} {day_words(day)}"
    return words if at is None else f"{words}, {at:%H:%M}"


def source_words(account: object | None) -> str:
    return str(account) if account else gettext("Imported files")


def _with_detail(sentence: str, detail: str) -> str:
    return f"{sentence} ({detail})" if detail else sentence
