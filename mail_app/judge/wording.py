"""Put the judge's findings into the owner's language.

The words are in the site's own gettext catalogue, which is read here without Django, so that the
judge can be used where no site is set up.
"""

import gettext
import re
from collections.abc import Iterable
from functools import cache
from pathlib import Path

import assistant_site
from mail_app.judge.facts import Fact
from mail_app.judge.groups import Group
from mail_app.judge.history import SenderHistory, SenderStanding
from mail_app.judge.opinion import Doubt
from mail_app.judge.quotes import (
    MAX_LENGTH,
    order_in,
    order_to_mend_details,
    shorten,
    topic_of,
    what_is_billed,
)
from mail_app.judge.reading import Reading, Sentence
from mail_app.judge.requests import Action, Ask
from mail_app.message import Address
from mail_app.mime import Limit

_CATALOGUES = Path(assistant_site.__file__).parent / "locale"
_LONGEST_NAME, _LONGEST_TOPIC, _LONGEST_QUOTE = 50, 70, 110
# What a subject says of the mail itself, and not of the event: "Appointment confirmation".
_NOTICE = re.compile(
    r"^(?:confirmation|reminder) (?:of|for|about) "
    r"|^(?:confirmation|rappel|confirmaci[oó]n|recordatorio|confirmação|lembrete) de "
    r"|^(?:bevestiging|herinnering) van |^erinnerung an |^(?:conferma|promemoria) d(?:i|el) "
    r"|\W+(?:confirmation|reminder|(?:is |has been )?confirmed)\W*$",
    re.IGNORECASE,
)


class Wording:
    def __init__(self, language: str) -> None:
        catalogue = gettext.translation("django", _CATALOGUES, [language[:2]], fallback=True)
        self.gettext, self.pgettext = catalogue.gettext, catalogue.pgettext

    def group(self, group: Group) -> str:
        pgettext = self.pgettext
        return {
            Group.BILLS: pgettext("mail group", "Bills"),
            Group.RECEIPTS: pgettext("mail group", "Receipts"),
            Group.APPOINTMENTS: pgettext("mail group", "Appointments"),
            Group.PEOPLE: pgettext("mail group", "People"),
            Group.ORDERS: pgettext("mail group", "Orders"),
            Group.TRAVEL: pgettext("mail group", "Travel"),
            Group.SCHOOL: pgettext("mail group", "School"),
            Group.CLUBS: pgettext("mail group", "Clubs"),
            Group.HEALTH: pgettext("mail group", "Health"),
            Group.OFFICIAL: pgettext("mail group", "Official"),
            Group.HOME: pgettext("mail group", "Home"),
            Group.MONEY: pgettext("mail group", "Money"),
            Group.RENEWALS: pgettext("mail group", "Renewals"),
            Group.SECURITY: pgettext("mail group", "Security"),
            Group.OFFERS: pgettext("mail group", "Offers"),
            Group.NEWSLETTERS: pgettext("mail group", "Newsletters"),
            Group.LISTS: pgettext("mail group", "Mailing lists"),
            Group.SOCIAL: pgettext("mail group", "Social"),
            Group.NOTICES: pgettext("mail group", "Notices"),
            Group.SCAMS: pgettext("mail group", "Scams"),
        }[group]

    def title(self, ask: Ask, reading: Reading) -> str:
        """Return the name of a request's task, which begins with what to do."""
        _ = self.gettext
        sender = _name(reading.message.sender)
        if ask.action is Action.PAY and sender:
            if not ask.amount and (order := order_to_mend_details(ask, reading)):
                return shorten(f"{order} ({sender})")
            return self._payment(ask, sender, shorten(what_is_billed(reading), _LONGEST_TOPIC))
        order = "" if ask.action in (Action.REPLY, Action.ATTEND) else order_in(ask, reading)
        topic = shorten(topic_of(ask, reading), _LONGEST_TOPIC)
        if ask.action is Action.ATTEND:
            topic = _NOTICE.sub("", topic)
        if order or not (sender and topic):
            return shorten(order or topic or _("Answer a mail"))
        template = {
            Action.REPLY: _("Reply to %(sender)s: %(topic)s"),
            Action.SEND: _("Send to %(sender)s: %(topic)s"),
            Action.ATTEND: _("Attend: %(topic)s (%(sender)s)"),
            Action.COLLECT: _("Collect: %(topic)s (%(sender)s)"),
            Action.BOOK: _("Book with %(sender)s: %(topic)s"),
            Action.RENEW: _("Renew with %(sender)s: %(topic)s"),
            Action.CONFIRM: _("Confirm with %(sender)s: %(topic)s"),
            Action.CALL: _("Call %(sender)s: %(topic)s"),
            Action.DO: _("Deal with: %(topic)s (%(sender)s)"),
        }[ask.action]
        return shorten(template % {"sender": sender, "topic": topic})

    def asks(self, ask: Ask) -> str:
        _ = self.gettext
        template = {
            Action.PAY: _("Asks you to pay: “%(quote)s”"),
            Action.REPLY: _("Asks for an answer: “%(quote)s”"),
            Action.SEND: _("Asks you to send something: “%(quote)s”"),
            Action.ATTEND: _("Expects you to be there: “%(quote)s”"),
            Action.COLLECT: _("Asks you to collect something: “%(quote)s”"),
            Action.BOOK: _("Asks you to book something: “%(quote)s”"),
            Action.RENEW: _("Asks you to renew something: “%(quote)s”"),
            Action.CONFIRM: _("Asks you to confirm something: “%(quote)s”"),
            Action.CALL: _("Asks you to call: “%(quote)s”"),
            Action.DO: _("Asks you to do something: “%(quote)s”"),
        }[ask.action]
        return template % _quoted(ask.sentence)

    def asks_nothing(self, sentence: Sentence | None) -> str:
        _ = self.gettext
        if sentence:
            return _("Asks nothing of you: “%(quote)s”") % _quoted(sentence)
        return _("Asks nothing of you.")

    def lures(self, sentence: Sentence) -> str:
        return self.gettext("Reads like a scam: “%(quote)s”") % _quoted(sentence)

    def doubt(self, doubt: Doubt, sentence: Sentence) -> str:
        _ = self.gettext
        template = {
            Doubt.WHETHER_IT_MATTERS: _("Not sure that this needs you: “%(quote)s”"),
            Doubt.WHETHER_IT_IS_HONEST: _("Not sure that this is honest, so check: “%(quote)s”"),
        }[doubt]
        return template % _quoted(sentence)

    def facts(self, facts: Iterable[Fact]) -> list[str]:
        _ = self.gettext
        sentences = {
            Fact.BORROWED_NAME: _("It uses a well-known name from another domain."),
            Fact.FAILED_AUTHENTICATION: _("The sender failed authentication."),
            Fact.DISGUISED_LETTERS: _("It disguises words with look-alike or hidden letters."),
            Fact.RISKY_FILE: _("An attachment can run code."),
            Fact.COMPANY_ON_FREE_MAIL: _("An organisation writes from somebody else’s domain."),
            Fact.POSES_AS_THE_READER: _("Its name or subject is made from your address."),
            Fact.DISGUISED_LINK: _("A link shows one site and leads to another."),
            Fact.LINK_BORROWS_THE_NAME: _("A link borrows the sender’s name on another site."),
            Fact.OBSCURE_LINK: _("A link hides where it leads."),
            Fact.REPLIES_GO_ELSEWHERE: _("Replies go to another address."),
            Fact.NAME_UNLIKE_ADDRESS: _("The sender’s name does not match the address."),
            Fact.BAIT_DOMAIN: _("A domain is made to look official."),
            Fact.THROW_AWAY_MAILBOX: _("The address looks like a throw-away one."),
            Fact.FAKE_REPLY: _("It says “Re:” but answers no mail."),
            Fact.LINKS_LEAD_ELSEWHERE: _("Its links lead away from the sender’s site."),
            Fact.UNPROVEN: _("Nothing proves who sent it."),
            Fact.JUNK: _("Your provider filed it as junk."),
            Fact.DISCUSSION: _("It is a post to a mailing list."),
            Fact.AUTO_REPLY: _("It is an automatic reply."),
            Fact.BULK: _("It was sent to many people."),
        }
        return [sentences[fact] for fact in facts]

    def standing(self, standing: SenderStanding, sender: Address, history: SenderHistory) -> str:
        _ = self.gettext
        template = {
            SenderStanding.WRITTEN_TO: _("You have written to this address."),
            SenderStanding.LONG_KNOWN: _("This sender has been writing to you for months."),
            SenderStanding.UNKNOWN: "",
            SenderStanding.STRANGER: _("You have no history with this sender."),
            SenderStanding.NAMESAKE: _("Not the %(name)s that usually writes to you (%(domain)s)."),
        }[standing]
        return template % {"name": _name(sender), "domain": history.usual_domain}

    def lesson(self, subject: str) -> str:
        template = self.gettext("Follows your correction of “%(subject)s”.")
        return template % {"subject": shorten(subject, _LONGEST_TOPIC)}

    def learner(self) -> str:
        return self.gettext("Resembles other mails that you marked this way.")

    def limit(self, limit: Limit) -> str:
        _ = self.gettext
        notes = {
            "too large": _("Judged on its headers alone: it is over 25 MB."),
            "too deep": _("Judged on its headers alone: its parts nest more than 50 deep."),
            "too complex": _(
                "Judged on its headers alone: it has over 1,000 parts or 750,000 lines."
            ),
            "unreadable": _(
                "Judged on its headers alone: the rest is malformed and could not be read."
            ),
        }
        return notes[limit]

    def _payment(self, ask: Ask, sender: str, detail: str) -> str:
        _ = self.gettext
        if not ask.amount:
            template = _("Pay %(sender)s")
        elif ask.is_minimum:
            template = _("Pay %(sender)s the minimum, %(amount)s")
        else:
            template = _("Pay %(sender)s %(amount)s")
        title = template % {"sender": sender, "amount": ask.amount}
        return shorten(f"{title} ({detail})" if detail else title, MAX_LENGTH)


@cache
def wording(language: str) -> Wording:
    """Return the judge's words in a language. English stands in for one that has no catalogue."""
    return Wording(language)


def _name(sender: Address) -> str:
    return shorten(sender.name or sender.address, _LONGEST_NAME)


def _quoted(sentence: Sentence) -> dict[str, str]:
    return {"quote": shorten(sentence.text, _LONGEST_QUOTE)}
