"""Read what a mail says of a plan: that it has moved, that it is off, or only when it is."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from datetime import date, time
from enum import StrEnum, auto
from itertools import pairwise
from typing import Any, NamedTuple, Self

from assistant_site.core.text.clipping import one_line
from assistant_site.core.text.dates import Form, time_near
from assistant_site.core.text.folding import fold_in_place
from mail_app.conversations import cues
from mail_app.judge.reading import Reading, Sentence, read
from mail_app.message import Invitation, Message

_OPENING = 3000  # In characters. Whoever changes a plan says so early.
_MOST_DAYS = 8
_LONGEST_QUOTE = 300
# A number before a word, which may be a date in a language that was not recognised.
_MAY_BE_A_DATE = re.compile(r"(?<![\d:.h])\d\d?\.? (?:de )?(?!uhr|uur|час|o'c|ins|rat)[^\W\d]{3}")


class Change(StrEnum):
    MOVED = auto()
    PUT_OFF = auto()  # Off, unless it names a new day.
    CANCELLED = auto()
    STATED = auto()  # A reply names a day and a time, and does not say that anything has changed.


_CUES = {Change.CANCELLED: cues.CANCELLED, Change.MOVED: cues.MOVED, Change.PUT_OFF: cues.PUT_OFF}


class Role(StrEnum):
    OLD = auto()
    NEW = auto()
    PLAIN = auto()


class NamedDay(NamedTuple):
    day: date
    at: time | None
    role: Role
    is_weekday: bool = False  # "Thursday", which may be that of any week.


@dataclass(frozen=True)
class News:
    change: Change
    quote: str
    days: tuple[NamedDay, ...] = ()
    new_time: time | None = None  # Named without a day.
    keeps_time: bool = False
    event: str = ""  # The UID of a calendar's event.
    sequence: int = 0

    def as_record(self) -> dict[str, Any]:
        days = [[f"{day}", at and f"{at}", *rest] for day, at, *rest in self.days]
        return vars(self) | {"days": days, "new_time": self.new_time and f"{self.new_time}"}

    @classmethod
    def from_record(cls, record: Mapping[str, Any]) -> Self:
        return cls(
            change=Change(record["change"]),
            quote=one_line(record["quote"], _LONGEST_QUOTE),
            days=tuple(
                NamedDay(date.fromisoformat(day), _clock(at), Role(role), bool(is_weekday))
                for day, at, role, is_weekday in record["days"]
            ),
            new_time=_clock(record["new_time"]),
            keeps_time=bool(record["keeps_time"]),
            event=str(record["event"]),
            sequence=int(record["sequence"]),
        )


def is_reply(subject: str) -> bool:
    return bool(cues.REPLY.match(fold_in_place(subject)))


def is_forward(subject: str) -> bool:
    return bool(cues.FORWARD.match(fold_in_place(subject)))


def read_news(message: Message, date_order: str, reading: Reading | None = None) -> News | None:
    """Return what the sender's own words say of a plan. Quoted history is not read.

    `reading` spares reading the mail again, where the judge has just done so.
    """
    if message.limit:
        return None
    if message.invitation:
        return _of_invitation(message.invitation, message)
    replies = is_reply(message.subject) or "in-reply-to" in message.headers
    if not (replies or _opens_with_a_cue(message)):
        return None
    subject, *body = (reading or read(message, date_order=date_order)).sentences
    # A reply's subject is the first mail's, and may still name the first day.
    own = [each for each in body if not each.is_small_print]
    own += [] if is_reply(message.subject) else [subject]
    if any(cues.UNCHANGED.search(each.folded) for each in own) and not any(
        cues.BEFORE_THE_NEW.search(each.folded, 0, day.mention.start)
        for each in own
        for day in each.days
    ):
        return None
    said = {each: change for each in own if (change := _change_in(each.folded))}
    if said:
        return _of_cues(said, own)
    timed = [(each, day) for each in own for day in _days_in(each) if day.at]
    if replies and timed and not any(cues.ANOTHER.search(each.folded) for each, _day in timed):
        days = tuple(day for _each, day in timed)[:_MOST_DAYS]
        return News(Change.STATED, one_line(timed[0][0].text, _LONGEST_QUOTE), days)
    return None


def _opens_with_a_cue(message: Message) -> bool:
    opening = fold_in_place(" ".join(f"{message.subject} {message.text[:_OPENING]}".split()))
    return any(pattern.search(opening) for pattern in _CUES.values())


def _of_invitation(event: Invitation, message: Message) -> News | None:
    if event.method not in ("REQUEST", "PUBLISH", "CANCEL"):
        return None
    day, at = event.start_for(message.sent_at)
    is_off = event.method == "CANCEL"
    return News(
        Change.CANCELLED if is_off else Change.STATED,
        one_line(message.subject, _LONGEST_QUOTE),
        (NamedDay(day, at, Role.OLD if is_off else Role.NEW),),
        event=event.uid,
        sequence=event.sequence,
    )


def _of_cues(said: Mapping[Sentence, Change], own: list[Sentence]) -> News:
    """Return the news of the sentences that announce a change, and of those just around them."""
    near = [
        each
        for each in own
        if any(-1 <= each.position - cue.position <= 3 for cue in said) or not each.position
        if not _is_supposed(each.folded)
    ]
    days = tuple(day for each in near for day in _days_in(each, said.get(each)))[:_MOST_DAYS]
    telling = max(
        said, key=lambda each: (bool(each.position), bool(each.days), said[each] is Change.MOVED)
    )
    times = (
        _new_time(each.folded)
        for each, change in said.items()
        if change is Change.MOVED and (each.days or not _MAY_BE_A_DATE.search(each.folded))
    )
    return News(
        next(change for change in Change if change in said.values() and _holds(change, said, days)),
        one_line(telling.text, _LONGEST_QUOTE),
        days,
        new_time=next(filter(None, times), None),
        keeps_time=any(cues.SAME_TIME.search(each.folded) for each in near),
    )


def _holds(change: Change, said: Mapping[Sentence, Change], days: tuple[NamedDay, ...]) -> bool:
    """Return False for the "is now" of "is now cancelled", which moves nothing."""
    is_off = set(said.values()) != {Change.MOVED}
    return change is not Change.MOVED or not is_off or any(day.role != Role.OLD for day in days)


def _change_in(folded: str) -> Change | None:
    for change, pattern in _CUES.items():
        for cue in pattern.finditer(folded):
            before = folded[: cue.start()]
            if not (cues.SUPPOSED.search(before) or cues.DENIED.search(before)):
                return change
    return None


def _is_supposed(folded: str) -> bool:
    """Return True for "If that does not suit, call us on Monday"."""
    return bool(cues.SUPPOSED.match(folded)) and not _change_in(folded)


def _days_in(sentence: Sentence, change: Change | None = None) -> Iterator[NamedDay]:
    folded = sentence.folded
    mentions = [day.mention for day in sentence.days if day.mention.form is not Form.PERIOD]
    is_off = change in (Change.CANCELLED, Change.PUT_OFF) or cues.PUT_OFF.search(folded)
    for mention, following in pairwise([*mentions, None]):
        if mention is None or cues.BEFORE_A_DEADLINE.search(folded, 0, mention.start):
            continue
        if cues.BEFORE_THE_OLD.search(folded, 0, mention.start):
            role = Role.OLD
        elif mention is mentions[0] and (is_off and change is not Change.MOVED):
            role = Role.NEW if _is_put_off_to(folded, mention.start) else Role.OLD
        elif cues.BEFORE_THE_NEW.search(folded, 0, mention.start):
            role = Role.NEW
        else:
            role = Role.PLAIN
        at = time_near(folded[: following.start if following else None], mention.start, mention.end)
        if following is None and (cue := cues.MOVED.search(folded, mention.end)):
            at = _new_time(folded[cue.end() :]) or at  # "Friday at 9:00 has moved to 11:00".
        yield NamedDay(mention.day, at, role, mention.form is Form.WEEKDAY)


def _is_put_off_to(folded: str, start: int) -> bool:
    return bool(
        cues.PUT_OFF.search(folded, 0, start) and cues.BEFORE_THE_NEW.search(folded, 0, start)
    )


def _new_time(folded: str) -> time | None:
    """Return the time in "moved from 9:00 to 11:30" or "at 11:30 instead of 9:00"."""
    for lead in cues.BEFORE_A_TIME.finditer(folded):
        ahead = folded[lead.start() : lead.end() + 14]
        is_old = cues.BEFORE_THE_OLD.search(folded, 0, lead.end() + 1)
        if not is_old and (at := time_near(ahead, 0, 0)):
            return at
    return None


def _clock(text: str | None) -> time | None:
    return time.fromisoformat(text).replace(tzinfo=None) if text else None
