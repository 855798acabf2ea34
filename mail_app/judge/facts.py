"""What can be checked about a mail without understanding it. Training finds what each is worth."""

import re
from collections.abc import Callable
from enum import StrEnum, auto

from assistant_site.core.text.folding import fold
from mail_app.judge import disguises, origin
from mail_app.judge.origin import Authentication
from mail_app.message import Message

_GREETING_CHARACTERS = 600
_ACCOUNT_NUMBER = re.compile(
    r"(?:account|customer|policy|member|ending|kunden|vertrag|лицев|договор|户号|尾号"
    r"|client|contra[ct]|klantnummer)\D{0,14}\d{4}"
)


class Fact(StrEnum):
    AUTHENTICATED = auto()
    FAILED_AUTHENTICATION = auto()
    UNPROVEN = auto()
    JUNK = auto()
    BULK = auto()
    AUTOMATIC = auto()
    AUTO_REPLY = auto()
    BOUNCE = auto()
    DISCUSSION = auto()
    REPLY = auto()
    INVITATION = auto()
    FREE_MAIL = auto()
    COMPANY = auto()
    PROMOTIONAL_ADDRESS = auto()
    NAMES_THE_READER = auto()
    ACCOUNT_NUMBER = auto()
    HAS_LINK = auto()
    HAS_FILE = auto()
    ALL_OF_A_PIECE = auto()
    ONE_DESTINATION = auto()
    MANY_DESTINATIONS = auto()
    UNADDRESSED = auto()
    BORROWED_NAME = auto()
    NAME_UNLIKE_ADDRESS = auto()
    COMPANY_ON_FREE_MAIL = auto()
    BAIT_DOMAIN = auto()
    THROW_AWAY_MAILBOX = auto()
    DISGUISED_LETTERS = auto()
    POSES_AS_THE_READER = auto()
    FAKE_REPLY = auto()
    REPLIES_GO_ELSEWHERE = auto()
    LINKS_LEAD_ELSEWHERE = auto()
    DISGUISED_LINK = auto()
    OBSCURE_LINK = auto()
    LINK_BORROWS_THE_NAME = auto()
    RISKY_FILE = auto()


# The facts that can be held against a sender, the gravest first.
SUSPICIOUS = (
    *(Fact.BORROWED_NAME, Fact.FAILED_AUTHENTICATION, Fact.DISGUISED_LETTERS, Fact.RISKY_FILE),
    *(Fact.COMPANY_ON_FREE_MAIL, Fact.POSES_AS_THE_READER, Fact.DISGUISED_LINK),
    *(Fact.LINK_BORROWS_THE_NAME, Fact.OBSCURE_LINK, Fact.REPLIES_GO_ELSEWHERE),
    *(Fact.NAME_UNLIKE_ADDRESS, Fact.BAIT_DOMAIN, Fact.THROW_AWAY_MAILBOX, Fact.FAKE_REPLY),
    *(Fact.LINKS_LEAD_ELSEWHERE, Fact.UNPROVEN, Fact.JUNK),
)
_BY_AUTHENTICATION = {
    Authentication.PASSED: Fact.AUTHENTICATED,
    Authentication.FAILED: Fact.FAILED_AUTHENTICATION,
    Authentication.ABSENT: Fact.UNPROVEN,
}


def facts_of(message: Message, *, junk: bool) -> frozenset[Fact]:
    facts = {fact for fact, holds in _CHECKS.items() if holds(message)}
    authentication = origin.authentication(message)
    if authentication in _BY_AUTHENTICATION:
        facts.add(_BY_AUTHENTICATION[authentication])
    if junk or message.headers.get("x-spam-flag", "").lower() == "yes":
        facts.add(Fact.JUNK)
    return frozenset(facts)


def _names_the_reader(message: Message) -> bool:
    """Return True if the opening has a part of the reader's name, other than in their address."""
    opening = re.sub(r"\S+@\S+", " ", fold(message.text[:_GREETING_CHARACTERS]))
    words = set(re.findall(r"\w+", opening))
    return any(
        part[0] in opening if part >= "\u3400" else part in words
        for reader in message.recipients[:3]
        for part in re.findall(r"[\u3400-\u9fff]+|\w{3,}", fold(reader.name))
    )


_CHECKS: dict[Fact, Callable[[Message], bool]] = {
    Fact.BULK: lambda message: origin.is_bulk(message) or "list-unsubscribe" in message.headers,
    Fact.AUTOMATIC: origin.is_automatic,
    Fact.AUTO_REPLY: origin.is_auto_reply,
    Fact.BOUNCE: origin.is_bounce,
    Fact.DISCUSSION: origin.is_discussion,
    Fact.REPLY: origin.is_reply,
    Fact.INVITATION: lambda message: message.invitation is not None,
    Fact.FREE_MAIL: lambda message: origin.is_free_mail(message.sender.domain),
    Fact.COMPANY: disguises.speaks_for_a_company,
    Fact.PROMOTIONAL_ADDRESS: origin.has_promotional_address,
    Fact.NAMES_THE_READER: _names_the_reader,
    Fact.ACCOUNT_NUMBER: lambda message: bool(_ACCOUNT_NUMBER.search(message.text[:3000].lower())),
    Fact.HAS_LINK: lambda message: bool(message.links),
    Fact.HAS_FILE: lambda message: bool(message.attachments),
    Fact.ALL_OF_A_PIECE: disguises.is_all_of_a_piece,
    Fact.ONE_DESTINATION: disguises.has_one_destination,
    Fact.MANY_DESTINATIONS: disguises.has_many_destinations,
    Fact.UNADDRESSED: disguises.is_unaddressed,
    Fact.BORROWED_NAME: disguises.borrows_a_name,
    Fact.NAME_UNLIKE_ADDRESS: disguises.name_is_unlike_address,
    Fact.COMPANY_ON_FREE_MAIL: disguises.is_company_on_free_mail,
    Fact.BAIT_DOMAIN: disguises.has_bait_domain,
    Fact.THROW_AWAY_MAILBOX: disguises.has_throw_away_mailbox,
    Fact.DISGUISED_LETTERS: disguises.disguises_letters,
    Fact.POSES_AS_THE_READER: disguises.poses_as_the_reader,
    Fact.FAKE_REPLY: disguises.fakes_a_reply,
    Fact.REPLIES_GO_ELSEWHERE: disguises.replies_go_elsewhere,
    Fact.LINKS_LEAD_ELSEWHERE: disguises.links_lead_elsewhere,
    Fact.DISGUISED_LINK: disguises.has_disguised_link,
    Fact.OBSCURE_LINK: disguises.has_obscure_link,
    Fact.LINK_BORROWS_THE_NAME: disguises.link_borrows_the_name,
    Fact.RISKY_FILE: disguises.has_risky_file,
}
