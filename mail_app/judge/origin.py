"""What the headers and links show about who sent a mail, whatever its words claim."""

import re
from enum import Enum, auto
from functools import cache

from assistant_site.core.text.folding import fold
from mail_app.judge.cues import Cue
from mail_app.judge.reading import read_sentence
from mail_app.judge.vocabulary import entries, table
from mail_app.parsing import Message

_RESULT = re.compile(r"(?:^|[; ])(spf|dkim|dmarc) ?= ?(\w+)([^;]*)")
_VOUCHED_FOR = re.compile(r"(?:header\.[di]|smtp\.mailfrom)=(?:[^\s@]*@)?([\w.-]+)")
# Under these, as in example.co.uk, it takes three labels to name an owner.
_PUBLIC_LABELS = frozenset(
    {"co", "com", "org", "net", "gov", "ac", "edu", "sch", "nhs", "or", "ne"}
)
_AUTHORITY = re.compile(r"https?://([^/?#\\]*)", re.IGNORECASE)
_SHOWN_HOST = re.compile(r"(?:https?://|(?=www\.))([\w.-]+\.[a-z]{2,})", re.IGNORECASE)
_NAMED_ADDRESS = re.compile(r"@([\w.-]+\.[a-z]{2,})")
_DIGITS_AS_LETTERS = str.maketrans("0135", "oles")
_DIGIT_IN_WORD = re.compile(r"[a-z]{2}[01][a-z]{2}|[a-z]{3}[01][a-z]?-|xn--")
_MIXED_SCRIPTS = re.compile(r"[a-z][аеорсухі][a-z]")


class Authentication(Enum):
    PASSED = auto()
    FAILED = auto()
    ABSENT = auto()  # The server looked, and the sender offered no proof.
    UNKNOWN = auto()


def site(host: str) -> str:
    """The part of a host name that someone owns: example.org for news.example.org."""
    labels = host.lower().strip(".").split(".")
    is_public = len(labels) > 2 and len(labels[-1]) == 2 and labels[-2] in _PUBLIC_LABELS
    return ".".join(labels[-3 if is_public else -2 :])


def is_free_mail(domain: str) -> bool:
    return site(domain).partition(".")[0] in _known("free_mail")


def authentication(message: Message) -> Authentication:
    """DMARC decides. Without it, a pass counts only for the sender's own domain."""
    results = _RESULT.findall(message.headers.get("authentication-results", "").lower())
    if not results:
        return Authentication.UNKNOWN
    dmarc = next((outcome for method, outcome, _ in results if method == "dmarc"), None)
    if dmarc in ("pass", "fail"):
        return Authentication.PASSED if dmarc == "pass" else Authentication.FAILED
    for _, outcome, details in results:
        vouched = _VOUCHED_FOR.search(details)
        if outcome == "pass" and (not vouched or site(vouched[1]) == site(message.sender.domain)):
            return Authentication.PASSED
    failed = any(outcome in ("fail", "softfail") for _, outcome, _ in results)
    return Authentication.FAILED if failed else Authentication.ABSENT


def is_discussion(message: Message) -> bool:
    """A list to which its members write, as opposed to a sender's own mailing."""
    headers = message.headers
    return "@" in headers.get("list-post", "") or "mailing-list" in headers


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
    parts = re.split(r"[^a-z]+", message.sender.address.lower().partition("@")[0])
    return any(part.startswith(_known("roles")) for part in parts)


def replies_go_elsewhere(message: Message) -> bool:
    sender, reply_to = message.sender, message.reply_to
    if not reply_to.address or is_discussion(message):
        return False
    if is_free_mail(sender.domain):
        return reply_to.address.lower() != sender.address.lower()
    return site(reply_to.domain) != site(sender.domain)


def borrows_a_name(message: Message) -> bool:
    """The name or domain claims a well-known company, or an address, that the domain is not."""
    name, own = fold(message.sender.name), site(message.sender.domain)
    if (named := _NAMED_ADDRESS.search(name)) and site(named[1]) != own:
        return " via " not in name
    label = own.partition(".")[0]
    disguised = label.translate(_DIGITS_AS_LETTERS).replace("rn", "m").split("-")
    brands = table("senders")["brands"]
    claimed = _brand_names().findall(name) + [word for word in disguised if word in brands]
    return any(label not in entries(brands[brand]) for brand in claimed)


def is_company_on_free_mail(message: Message) -> bool:
    sender = message.sender
    return is_free_mail(sender.domain) and Cue.ORGANISATION in read_sentence(sender.name).cues


def has_bait_domain(message: Message) -> bool:
    """The sender, or a link, is at a domain like bank-verify.example or examp1e-pay.example."""
    labels = {
        site(host).partition(".")[0] for host in [message.sender.domain, *_hosts(message)[:3]]
    }
    return any(
        _DIGIT_IN_WORD.search(label) or ("-" in label and any(w in label for w in _known("bait")))
        for label in labels
    )


def mixes_alphabets(message: Message) -> bool:
    return bool(_MIXED_SCRIPTS.search(f"{message.sender.name} {message.subject}".lower()))


def has_disguised_link(message: Message) -> bool:
    """A link shows one site and leads to another. Click counters do that too, so it is weak."""
    for link in message.links:
        shown = _SHOWN_HOST.match(link.text)
        if shown and site(shown[1]) != site(_host(link.target)):
            return True
    return False


def has_obscure_link(message: Message) -> bool:
    """A link hides its owner behind a bare number, a shortener or a user name."""
    return any(
        host.replace(".", "").isdecimal() or host in _known("shorteners")
        for host in _hosts(message)
    ) or any("@" in _authority(link.target) for link in message.links)


def links_lead_elsewhere(message: Message) -> bool:
    sites = {site(host) for host in _hosts(message)}
    return bool(sites) and site(message.sender.domain) not in sites


def has_risky_file(message: Message) -> bool:
    endings = (name.lower().rpartition(".")[2] for name in message.attachments)
    return any(ending in _known("risky_files") for ending in endings)


def _authority(target: str) -> str:
    found = _AUTHORITY.match(target)
    return found[1].lower() if found else ""


def _host(target: str) -> str:
    return _authority(target).rpartition("@")[2].partition(":")[0]


def _hosts(message: Message) -> list[str]:
    return list(dict.fromkeys(_host(link.target) for link in message.links))


@cache
def _known(name: str) -> tuple[str, ...]:
    return tuple(entries(table("senders")[name]))


@cache
def _brand_names() -> re.Pattern[str]:
    return re.compile(rf"(?<![a-z])(?:{'|'.join(table('senders')['brands'])})(?![a-z])")
