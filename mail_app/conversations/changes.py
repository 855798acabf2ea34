"""Decide which plan a mail's news is about, and what becomes of that plan.

As with bills, that takes positive evidence. In doubt the mail stays a matter of its own.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from typing import NamedTuple

from mail_app.conversations.news import Change, NamedDay, News, Role, is_reply
from mail_app.joins import Particulars, topic_of

_LONGEST_PAST = timedelta(weeks=1)  # A visit that was missed can still be moved.
_SHORTEST_TELLING_WORD = 5


class When(NamedTuple):
    """A day of None means that the plan is off."""

    day: date | None
    at: time | None = None


@dataclass(frozen=True)
class Letter:
    """What is known of one mail of a conversation."""

    subject: str
    sent_at: datetime
    thread: str  # The same for mails that name one first mail, or one event, in their headers.
    quoted: Particulars
    when: When
    news: News | None

    @property
    def event(self) -> str:
        return self.news.event if self.news else ""

    def is_after(self, other: "Letter") -> bool:
        """Return True if it is the later word. An event's SEQUENCE outranks the mails' dates."""
        if self.news and other.news and self.event and self.event == other.event:
            return (self.news.sequence, self.sent_at) > (other.news.sequence, other.sent_at)
        return self.sent_at >= other.sent_at


class _Evidence(NamedTuple):
    """What ties news to a plan, strongest first."""

    event: bool
    old_day: bool
    reference: bool
    thread: bool
    topic: bool
    name: bool
    word: bool


def choose_plan(letter: Letter, plans: Mapping[int, Sequence[Letter]]) -> int | None:
    """Return the id of the task that the news is about. `plans` gives the mails of each.

    News that fits two tasks equally well is about neither.
    """
    found = {
        task_id: evidence
        for task_id, letters in plans.items()
        if (evidence := _evidence(letter, letters, is_only_plan=len(plans) == 1))
    }
    best = [task_id for task_id, evidence in found.items() if evidence == max(found.values())]
    return best[0] if len(best) == 1 else None


def names_old_day(news: News, day: date | None) -> bool:
    """Return True if the news names this day, and not as the new one."""
    return any(each.role is not Role.NEW and _is_day(each, day) for each in news.days)


def outcome(news: News, was: When) -> When | None:
    """Return when the plan now is, or None if the news does not tell."""
    days = [_in_its_week(each, news, was) for each in news.days]
    offered = [each for each in days if each.role is not Role.OLD]
    if news.change is Change.CANCELLED:  # "The office opens on Monday" is no new day.
        offered = [each for each in offered if each.at and each.day != was.day]
    elif news.change is Change.PUT_OFF:
        offered = [each for each in offered if When(each.day, each.at or was.at) != was]
    new = max(offered, key=lambda each: _newness(each, was), default=None)
    if new and new.day != was.day:
        same_day = (each.at for each in offered if each.day == new.day and each.at)
        return When(new.day, new.at or next(same_day, was.at if news.keeps_time else None))
    if new or (news.new_time and was.day):
        return When(was.day, news.new_time or (new and new.at) or was.at)
    return When(None) if news.change in (Change.CANCELLED, Change.PUT_OFF) else None


def _newness(named: NamedDay, was: When) -> tuple[bool, bool, bool]:
    differs = When(named.day, named.at or was.at) != was
    return named.role is Role.NEW and differs, differs, named.at is not None


def _in_its_week(named: NamedDay, news: News, was: When) -> NamedDay:
    """Read "Friday instead of Thursday" in the week of the plan, however far off that is."""
    old = next((each for each in news.days if each.is_weekday and _is_day(each, was.day)), None)
    if not (named.is_weekday and old and was.day and old.day < was.day):
        return named
    return named._replace(day=was.day + timedelta(named.day.weekday() - was.day.weekday()))


def _is_day(named: NamedDay, day: date | None) -> bool:
    if day and named.is_weekday:
        return named.day <= day and named.day.weekday() == day.weekday()
    return named.day == day


def _evidence(letter: Letter, plan: Sequence[Letter], *, is_only_plan: bool) -> _Evidence | None:
    news = letter.news
    if news is None or any(_differ(letter, each) for each in plan):
        return None
    days = [each.when.day for each in plan if each.when.day]
    ours = letter.quoted
    found = _Evidence(
        event=any(letter.event and letter.event == each.event for each in plan),
        old_day=any(_is_day(named, day) for named in news.days for day in days),
        reference=any(_references(letter) & _references(each) for each in plan),
        thread=any(letter.thread and letter.thread == each.thread for each in plan),
        topic=any(topic_of(letter.subject) == topic_of(each.subject) != "" for each in plan),
        name=any(ours.names & each.quoted.names for each in plan),
        word=any(_telling_words(letter) & _telling_words(each) for each in plan),
    )
    if found.event:
        return found
    if not days or max(days) < letter.sent_at.date() - _LONGEST_PAST:
        return None
    is_answer = found.thread or (found.topic and is_reply(letter.subject))
    is_timed = any(each.when.at for each in plan)
    if news.change is Change.STATED:
        is_ahead = max(days) >= letter.sent_at.date()
        return found if is_answer and is_timed and is_ahead else None
    if is_answer or found.reference:
        return found
    if not is_timed and any(each.quoted.sums for each in plan):  # A bill has only its number.
        return found if found.topic and found.old_day else None
    if not found.old_day and any(each.role is Role.OLD for each in news.days):
        return None
    # "Our practice is moving on 3 March" names no time, and moves no appointment.
    names_a_time = any(each.at for each in news.days)
    is_like = found.topic or (names_a_time if news.change is Change.MOVED else found.word)
    return found if found.old_day or (is_timed and is_only_plan and is_like) else None


def _differ(one: Letter, other: Letter) -> bool:
    if one.event and other.event:
        return one.event != other.event
    pairs = [
        (one.quoted.bills, other.quoted.bills),
        (one.quoted.references, other.quoted.references),
        (one.quoted.sums, other.quoted.sums),
    ]
    return any(ours and theirs and ours.isdisjoint(theirs) for ours, theirs in pairs)


def _references(letter: Letter) -> frozenset[str]:
    return letter.quoted.bills | letter.quoted.references


def _telling_words(letter: Letter) -> set[str]:
    """Return the beginnings of the subject's longer words, or its pairs of Chinese characters."""
    words = topic_of(letter.subject).split()
    pairs = {word[i : i + 2] for word in words if word >= "\u3400" for i in range(len(word) - 1)}
    size = _SHORTEST_TELLING_WORD
    return pairs | {word[:size] for word in words if len(word) >= size}
