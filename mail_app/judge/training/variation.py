"""Copy a labelled mail as it might have arrived, so that no header or footer gives its mark away.

Writers give scams bad headers and honest mail clean ones. In life a bill lands in junk and links
through a click counter, and a scam comes from a hijacked mailbox with a real company's footer.
"""

import re
from collections.abc import Sequence
from dataclasses import replace
from email.utils import parseaddr
from random import Random

from mail_app.judge.disguises import speaks_for_a_company
from mail_app.judge.groups import Group
from mail_app.judge.origin import is_free_mail
from mail_app.judge.training.examples import Example, as_html, as_plain_text, authentication_results
from mail_app.judge.training.kinds import kind_described
from mail_app.judge.verdict import Mark
from mail_app.judge.words import concept_names

# How often each change is made: to honest mail, and to a scam.
_RATES = {
    "no authentication header": (0.5, 0.4),
    "no proof": (0.06, 0.15),
    "failed authentication": (0.04, 0.15),
    "junk": (0.06, 0.25),
    "bulk header": (0.2, 0.2),
    "no bulk header": (0.5, 0.3),
    "reader unnamed": (0.6, 0.4),
    "no recipient": (0.03, 0.15),
    "another's address": (0.1, 0.55),
    "a rented address": (0.003, 0.08),
    "another's name and address": (0, 0.15),
    "a nickname for an address": (0.35, 0.35),
    "a link to anywhere": (0.25, 0.25),
    "no reply-to": (0.5, 0.5),
    "another reply-to": (0.08, 0.08),
    "fake reply": (0.01, 0.06),
    "reader's address in subject": (0.005, 0.06),
    "links through another site": (0.25, 0.45),
    "links to a rented host": (0.01, 0.15),
    "another link": (0.7, 0.15),
    "a menu of links": (0.5, 0.08),
    "the same link again": (0.1, 0.35),
    "masthead": (0.4, 0.3),
    "boilerplate": (0.7, 0.45),
    "footer": (0.5, 0.5),
    "filler": (0.15, 0.2),
}
# What only a firm's mail, or a mail that poses as one, is given.
_OF_A_FIRM = {"bulk header", "footer", "another link", "a menu of links", "masthead", "boilerplate"}
_LONGEST_MASTHEAD_LINE = 50
_WEB_ADDRESS = re.compile(r"https?://[^\s)]+")
_HOST = re.compile(r"(?<=://)[\w.-]+")


def as_written(example: Example, random: Random) -> Example:
    """Return the mail as plain text or as HTML, with nothing else changed."""
    if example.is_html:
        return example
    if random.random() < 0.5 and "\n>" not in example.text:
        return replace(example, text=as_html(example.text), is_html=True)
    return replace(example, text=as_plain_text(example.text))


def with_any_proof(example: Example, random: Random) -> Example:
    """Return the mail with an authentication result drawn at random, or with none."""
    outcome = random.choice(["pass", "pass", "pass", "none", ""])
    results = outcome and authentication_results(outcome, example.headers["From"])
    return replace(example, headers=example.headers | {"Authentication-Results": results})


class Variation:
    """Makes copies of the mails of one batch, borrowing from it and from the boilerplate."""

    def __init__(
        self, batch: Sequence[Example], boilerplate: Sequence[Example], random: Random
    ) -> None:
        self._random, self._boilerplate = random, boilerplate
        honest = [each for each in batch if each.mark is not Mark.SCAM]
        self._addresses = [parseaddr(each.headers["From"])[1] for each in honest]
        self._senders = [each.headers["From"] for each in honest]
        self._people = [
            each for each in self._senders if is_free_mail(each.rpartition("@")[2].strip(">"))
        ]
        quiet = [each for each in honest if each.mark is Mark.NEITHER and not each.is_html]
        passages = [part for each in quiet for part in each.text.split("\n\n")[1:]]
        self._footers = [part for part in passages if "small_print" in concept_names(part)]
        self._fillers = [part for part in passages if len(part) > 120]

    def copy(self, example: Example) -> Example:
        changes = {
            name
            for name, rates in _RATES.items()
            if self._random.random() < rates[example.mark is Mark.SCAM]
        }
        message = example.message()
        if speaks_for_a_company(message) or (message.links and example.mark is Mark.SCAM):
            changes -= {"a nickname for an address"}
        else:
            changes -= {*_OF_A_FIRM, "another's address"}
        given, kind = example.headers, kind_described(example.kind)
        if kind == Group.OFFERS and example.mark is Mark.NEITHER and self._random.random() < 0.5:
            # Crude advertising comes from what looks like a person, and offers no way out.
            given = given | {"From": self._random.choice(self._people or [given["From"]])}
            changes = (changes | {"no bulk header", "reader unnamed"}) - {"bulk header"}
        if "another's name and address" in changes:
            given = given | {"From": self._random.choice(self._senders)}
        headers = self._headers(given, changes)
        if kind == Group.LISTS and example.mark is Mark.NEITHER:
            headers["List-Post"] = "<mailto:talk@lists.example>"
        text = example.text if example.is_html else self._text(example, headers, changes)
        varied = replace(example, headers=headers, text=text, junk="junk" in changes)
        return as_written(varied, self._random)

    def _headers(self, given: dict[str, str], changes: set[str]) -> dict[str, str]:
        headers, reader = dict(given), parseaddr(given.get("To", ""))[1]
        if changes & {"another's address", "a nickname for an address"}:
            headers["From"] = f"{given['From'].partition('<')[0]} <{self._address()}>"
        if "a rented address" in changes:
            headers["From"] = f"{given['From'].partition('<')[0]} <noreply@app.rented.example>"
        outcome = "fail" if "failed authentication" in changes else "pass"
        outcome = "none" if "no proof" in changes else outcome
        headers["Authentication-Results"] = authentication_results(outcome, headers["From"])
        added = {
            "bulk header": ("List-Unsubscribe", "<mailto:leave@lists.example>"),
            "reader unnamed": ("To", reader),
            "another reply-to": ("Reply-To", self._address()),
            "fake reply": ("Subject", f"Re: {given.get('Subject', '')}"),
            "reader's address in subject": ("Subject", f"{given.get('Subject', '')} {reader}"),
        }
        removed = {
            "no authentication header": ["Authentication-Results"],
            "no bulk header": ["List-Unsubscribe", "Precedence"],
            "no reply-to": ["Reply-To"],
            "no recipient": ["To"],
        }
        gone = {name for change in changes for name in removed.get(change, ())}
        if "no recipient" in changes:
            del added["reader unnamed"]
        kept = {name: value for name, value in headers.items() if name not in gone}
        return kept | dict(header for change, header in added.items() if change in changes)

    def _text(self, example: Example, headers: dict[str, str], changes: set[str]) -> str:
        own = (each for each in self._boilerplate if each.language == example.language)
        usual = [each.text or each.headers["Subject"] for each in own]
        short = [line for line in usual if len(line) <= _LONGEST_MASTHEAD_LINE]
        parts = self._some(short, 3) if "masthead" in changes else []
        parts.append(example.text)
        endings = {"boilerplate": usual, "filler": self._fillers, "footer": self._footers}
        for change, passages in endings.items():
            parts += self._some(passages, 6) if change in changes else []
        return self._with_links("\n\n".join(parts), headers["From"], changes)

    def _with_links(self, text: str, sender: str, changes: set[str]) -> str:
        home = f"https://www.{sender.rpartition('@')[2].strip('> ')}/"
        other = self._address().partition("@")[2]
        added = {
            "the same link again": _WEB_ADDRESS.findall(text)[:1],
            "another link": [home],
            "a menu of links": [f"{home}{page}" for page in range(6)],
            "a link to anywhere": [f"https://{other}/page"],
        }
        links = [link for change, links in added.items() if change in changes for link in links]
        text = "\n\n".join([text, *links])
        if "links to a rented host" in changes:
            return _HOST.sub("page.rented.example", text)
        return (
            _HOST.sub(f"click.{other}", text) if "links through another site" in changes else text
        )

    def _address(self) -> str:
        return self._random.choice(self._addresses)

    def _some(self, passages: list[str], most: int) -> list[str]:
        return self._random.sample(passages, min(self._random.randint(1, most), len(passages)))
