"""What the headers show about who sent a mail and how, whatever its words claim."""

import re
from enum import Enum, auto
from functools import lru_cache

from mail_app.authentication import read_results, registered_name, site
from mail_app.judge.words import known
from mail_app.message import Message


class Authentication(Enum):
    PASSED = auto()
    FAILED = auto()
    FORWARDED = auto()  # It failed, as forwarded mail does, and came with a valid ARC seal.
    ABSENT = auto()  # The server looked, and the sender offered no proof.
    UNKNOWN = auto()


def is_free_mail(domain: str) -> bool:
    return registered_name(domain) in known("free_mail")


def authentication(message: Message) -> Authentication:
    """DMARC decides. Without it, a pass counts only where it names the sender's own domain."""
    results = read_results(message.headers.get("authentication-results", ""))
    own = site(message.sender.domain)
    outcomes = {(result.method, result.outcome) for result in results}
    # Anyone can seal a mail, so a seal excuses a failure and proves nothing.
    failed = Authentication.FORWARDED if ("arc", "pass") in outcomes else Authentication.FAILED
    checks = [result for result in results if result.method != "arc"]
    if not checks:
        return Authentication.UNKNOWN
    if ("dmarc", "fail") in outcomes:
        return failed
    for method, outcome, domain in checks:
        is_own = site(domain) == own if domain else method == "dmarc"
        if outcome == "pass" and is_own:
            return Authentication.PASSED
    if any(result.outcome in ("fail", "softfail") for result in checks):
        return failed
    return Authentication.ABSENT


def is_discussion(message: Message) -> bool:
    """A list to which its members write, as opposed to a sender's own mailing."""
    headers = message.headers
    is_thread = "list-id" in headers and (is_reply(message) or _is_a_members_post(message))
    return is_thread or "@" in headers.get("list-post", "") or "mailing-list" in headers


def _is_a_members_post(message: Message) -> bool:
    """The list has put its tag on a mail from somebody at another site."""
    is_tagged = message.subject.startswith("[")
    return is_tagged and site(message.sender.domain) not in message.headers["list-id"].lower()


def is_bulk(message: Message) -> bool:
    precedence = message.headers.get("precedence", "").lower()
    return precedence in ("bulk", "list", "junk") or "list-id" in message.headers


def is_automatic(message: Message) -> bool:
    return message.headers.get("auto-submitted", "no").lower() != "no"


def is_auto_reply(message: Message) -> bool:
    headers = message.headers
    return "auto-replied" in headers.get("auto-submitted", "").lower() or "x-autoreply" in headers


def is_bounce(message: Message) -> bool:
    report = "delivery-status" in message.headers.get("content-type", "").lower()
    return report or message.sender.address.lower().startswith("mailer-daemon@")


def is_reply(message: Message) -> bool:
    return "in-reply-to" in message.headers or "references" in message.headers


def has_role_address(message: Message) -> bool:
    return _is_a_role(message.sender.address)


def has_promotional_address(message: Message) -> bool:
    """Written from offers@ or news@, or from a host such as news.example.org."""
    subdomains = message.sender.domain.removesuffix(site(message.sender.domain)).split(".")
    return any(
        part.startswith(known("promotional"))
        for part in _mailbox_words(message.sender.address) + subdomains
    )


@lru_cache(maxsize=256)
def _is_a_role(address: str) -> bool:
    return any(part.startswith(known("roles")) for part in _mailbox_words(address))


def _mailbox_words(address: str) -> list[str]:
    return re.split(r"[^a-z]+", address.lower().partition("@")[0])
