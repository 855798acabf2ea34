"""Ways in which a sender's name, domain, links or files are not what they seem."""

import re
from functools import cache, lru_cache

from assistant_site.core.text.folding import entries, fold
from mail_app.authentication import registered_name, site
from mail_app.judge.origin import has_role_address, is_discussion, is_free_mail, is_reply
from mail_app.judge.sentences import visible
from mail_app.judge.words import concept_names, known, table
from mail_app.message import Message

_AUTHORITY = re.compile(r"https?://([^/?#\\]*)", re.IGNORECASE)
_SHOWN_HOST = re.compile(r"(?:https?://|(?=www\.))([\w.-]+\.[a-z]{2,})", re.IGNORECASE)
_NAMED_ADDRESS = re.compile(r"@([\w.-]+\.[a-z]{2,})")
_DIGITS_AS_LETTERS = str.maketrans("0135", "oles")
# A digit or a capital I standing in for a letter, a name in another alphabet, or a serial number.
_ODD_SPELLING = re.compile(r"[a-z]{2}[01I][a-z]{2}|[a-z]{3}[01][a-z]?-|xn--|-\d{3}")
_SERIAL_NUMBER = re.compile(r"[a-z][._-]?(?!19\d\d|20[0-2]\d)\d{3,}$")
# No vowel, or letters and digits in turn: nobody chose such a name to be remembered.
_RANDOM_LABEL = re.compile(r"^[b-df-hj-np-tv-xz]{6,}$|(?:[a-z]\d+){2}[a-z]|q[b-df-hj-np-tv-z]{2}")
_DISGUISED_LETTERS = re.compile(
    r"[a-z][аеорсухіѕαορν\u200b-\u200d\u2060\ufeff]+[a-z]|\b[аеорсухіѕαορνмнтвк][a-z]{3}"
    r"|[\U0001d400-\U0001d7ff]|\b(?:[a-z][ ._]){4}[a-z]\b"
)
_LINKS_CHECKED = 3
# A firm's own mail links to its shop, its help pages and its terms. A trap has one way in.
_MANY_DESTINATIONS = 6


def replies_go_elsewhere(message: Message) -> bool:
    sender, reply_to = message.sender, message.reply_to
    if not reply_to.address or is_discussion(message):
        return False
    if is_free_mail(sender.domain):
        return reply_to.address.lower() != sender.address.lower()
    return site(reply_to.domain) != site(sender.domain)


def borrows_a_name(message: Message) -> bool:
    """The name or domain claims a well-known company, or an address, that the domain is not."""
    name, own = (
        fold(visible(message.sender.name)).translate(_DIGITS_AS_LETTERS),
        site(message.sender.domain),
    )
    if (named := _NAMED_ADDRESS.search(message.sender.name.lower())) and site(named[1]) != own:
        return " via " not in name
    label = own.partition(".")[0]
    brands = table("senders")["brands"]
    spelled = label.translate(_DIGITS_AS_LETTERS).replace("rn", "m").split("-")
    claimed = [word for word in spelled if word in brands and not is_free_mail(own)]
    # "Amazon Support" claims to be Amazon; "Apple Tree Nursery" does not claim to be Apple.
    rest = _brand_names().sub(" ", name).split()
    if _brand_names().search(name) and all(
        _names_an_organisation(word) or len(word) < 4 for word in rest
    ):
        claimed += _brand_names().findall(name)
    return any(registered_name(own) not in entries(brands[brand]) for brand in claimed)


def name_is_unlike_address(message: Message) -> bool:
    """Return True if the name shares no word, and not its initials, with the address."""
    name, owner = fold(message.sender.name), site(message.sender.domain).partition(".")[0]
    words = re.findall(r"[^\W\d_]+", name)
    if not words or not all(map(str.isascii, words)) or is_free_mail(message.sender.domain):
        return False
    if not (has_role_address(message) or _is_company(message)):
        mailbox = message.sender.address.lower().partition("@")[0]
        owner += f" {mailbox}"  # A person's name is in the mailbox, and not in the domain.
    initials = "".join(word[0] for word in words)
    short = initials[:2] if len(words) > 1 else words[0][:3]
    return not (short in owner[:3] or any(word[:5] in owner for word in words if len(word) > 2))


def is_all_of_a_piece(message: Message) -> bool:
    """Return True if a plain domain begins with a word of the name, and a link leads to it."""
    owner = site(message.sender.domain).partition(".")[0]
    words = re.findall(r"[a-z]{3,}", fold(message.sender.name))
    return (
        owner.startswith(tuple(word[:5] for word in words))
        and owner.isalpha()
        and not (links_lead_elsewhere(message) or borrows_a_name(message))
    )


def has_throw_away_mailbox(message: Message) -> bool:
    """Return True for a random or rented domain, or a serial number that is no year of birth."""
    mailbox, own = message.sender.address.lower().partition("@")[0], site(message.sender.domain)
    if _RANDOM_LABEL.search(own.partition(".")[0]) or _is_rented(message.sender.domain):
        return True
    if has_role_address(message) and not is_free_mail(message.sender.domain):
        return False
    return bool(_SERIAL_NUMBER.search(mailbox))


def speaks_for_a_company(message: Message) -> bool:
    """By its mailbox, its name, or a name that is the domain's rather than the mailbox's."""
    if has_role_address(message) or _is_company(message):
        return True
    words = re.findall(r"[a-z]{3,}", fold(message.sender.name))
    mailbox = message.sender.address.lower().partition("@")[0]
    owner = site(message.sender.domain).partition(".")[0].replace("-", "")
    return any(word in owner for word in words) and not any(word in mailbox for word in words)


def is_company_on_free_mail(message: Message) -> bool:
    """An organisation's name stands before the @, on a domain that is plainly not its own."""
    if not _is_company(message):
        return False
    mailbox = message.sender.address.lower().partition("@")[0]
    words = re.findall(r"[a-z]{4,}", fold(message.sender.name))
    is_lodger = len(mailbox) > 9 and any(word in mailbox for word in words)
    return is_free_mail(message.sender.domain) or (is_lodger and name_is_unlike_address(message))


def has_bait_domain(message: Message) -> bool:
    """The sender, or a link, is at a domain like bank-verify.example or examp1e.example."""
    written = message.sender.address.partition("@")[2]
    return bool(_ODD_SPELLING.search(written)) or any(
        _is_bait(site(host)) for host in [written, *_hosts(message)[:_LINKS_CHECKED]]
    )


def disguises_letters(message: Message) -> bool:
    """Return True if the name or subject has look-alike, spaced or invisible letters."""
    return bool(_DISGUISED_LETTERS.search(f"{message.sender.name}\n{message.subject}".lower()))


def poses_as_the_reader(message: Message) -> bool:
    """Return True if an outsider's name, or its subject, is made from the reader's address."""
    shown = f"{message.sender.name} {message.subject}".lower()
    return any(
        reader.address.lower() in shown
        or (site(reader.domain) in message.sender.name.lower() and not is_free_mail(reader.domain))
        for reader in message.recipients[:1]
        if reader.domain and site(reader.domain) != site(message.sender.domain)
    )


def fakes_a_reply(message: Message) -> bool:
    return message.subject.lower().startswith("re:") and not is_reply(message)


def has_disguised_link(message: Message) -> bool:
    """A link shows somebody else's site and leads to another.

    Showing one's own site over a click counter is what honest mailings do all the time.
    """
    shown = ((_SHOWN_HOST.match(link.text), _host(link.target)) for link in message.links)
    own = site(message.sender.domain)
    return any(text and site(text[1]) not in (own, site(target)) for text, target in shown)


def link_borrows_the_name(message: Message) -> bool:
    """The sender's name is only a prefix of a stranger's host, as in bank.pay-now.example."""
    own = site(message.sender.domain)
    return any(
        len(label) > 4 and own.startswith(label) and site(host) != own and "-" in site(host)
        for host in _hosts(message)[:_LINKS_CHECKED]
        for label in host.removesuffix(site(host)).split(".")
    )


def has_obscure_link(message: Message) -> bool:
    """A link hides its owner behind a bare number, a shortener, a user name or a rented host."""
    owners = {_authority(link.target) for link in message.links}
    return any(map(_is_rented, _hosts(message)[:_LINKS_CHECKED])) or any(
        "@" in owner or owner in known("shorteners") or not owner.strip("0123456789.:")
        for owner in owners
    )


def links_lead_elsewhere(message: Message) -> bool:
    sites = {site(host) for host in _hosts(message)}
    return bool(sites) and site(message.sender.domain) not in sites


def has_one_destination(message: Message) -> bool:
    """Return True if there are several links, and all lead to the same page."""
    return len(message.links) > 1 and len({link.target for link in message.links}) == 1


def has_many_destinations(message: Message) -> bool:
    return len({link.target for link in message.links}) >= _MANY_DESTINATIONS


def is_unaddressed(message: Message) -> bool:
    """Return True if the mail names no recipient but its own sender."""
    return all(each.address in ("", message.sender.address) for each in message.recipients)


def has_risky_file(message: Message) -> bool:
    endings = (name.lower().rpartition(".")[2] for name in message.attachments)
    return any(ending in known("risky_files") for ending in endings)


def _is_company(message: Message) -> bool:
    return _names_an_organisation(message.sender.name)


@lru_cache(maxsize=256)
def _names_an_organisation(name: str) -> bool:
    return "organisation" in concept_names(name)


def _is_rented(host: str) -> bool:
    return f".{host}".endswith(known("rented_hosts"))


def _is_bait(domain: str) -> bool:
    label, _, ending = domain.partition(".")
    sounds_official = "-" in label and any(word in label for word in known("bait"))
    return sounds_official or ending in known("cheap_endings") or bool(_ODD_SPELLING.search(label))


@lru_cache(maxsize=256)
def _authority(target: str) -> str:
    found = _AUTHORITY.match(target)
    return found[1].lower() if found else ""


@lru_cache(maxsize=256)
def _host(target: str) -> str:
    return _authority(target).rpartition("@")[2].partition(":")[0]


def _hosts(message: Message) -> list[str]:
    return list(dict.fromkeys(_host(link.target) for link in message.links))


@cache
def _brand_names() -> re.Pattern[str]:
    return re.compile(rf"(?<![a-z])(?:{'|'.join(table('senders')['brands'])})(?![a-z])")
