"""The reasons and the spoken list in words, the same for a page, a terminal and a voice."""

from collections.abc import Sequence
from dataclasses import dataclass

from assistant_site.core.text.clipping import one_line
from assistant_site.core.text.plurals import plural
from tasks_app.ranking import Kind, Reason, Signal

MOST_SPOKEN = 5

_Forms = tuple[str, ...]


@dataclass(frozen=True)
class _Words:
    reasons: dict[Reason, _Forms]
    more_tasks: _Forms
    tasks: str
    unconfirmed: str
    more_unconfirmed: str
    nothing: str


_WORDS = {
    "en": _Words(
        reasons={
            Reason.OVERDUE: ("{n} day late", "{n} days late"),
            Reason.TODAY: ("Due today",),
            Reason.TOMORROW: ("Due tomorrow",),
            Reason.THIS_WEEK: ("Due in {n} day", "Due in {n} days"),
            Reason.IMPORTANT: ("Marked important",),
            Reason.URGENT: ("Marked urgent",),
            Reason.OLD: ("Waiting {n} week", "Waiting {n} weeks"),
        },
        more_tasks=("and {n} more task", "and {n} more tasks"),
        tasks="To do",
        unconfirmed="Unconfirmed",
        more_unconfirmed="and {n} more",
        nothing="You have no open tasks.",
    ),
    "ru": _Words(
        reasons={
            Reason.OVERDUE: (
                "Просрочено на {n} день",
                "Просрочено на {n} дня",
                "Просрочено на {n} дней",
            ),
            Reason.TODAY: ("Срок сегодня",),
            Reason.TOMORROW: ("Срок завтра",),
            Reason.THIS_WEEK: ("Срок через {n} день", "Срок через {n} дня", "Срок через {n} дней"),
            Reason.IMPORTANT: ("Отмечено как важное",),
            Reason.URGENT: ("Отмечено как срочное",),
            Reason.OLD: ("Ждёт {n} неделю", "Ждёт {n} недели", "Ждёт {n} недель"),
        },
        more_tasks=("и ещё {n} задача", "и ещё {n} задачи", "и ещё {n} задач"),
        tasks="Нужно сделать",
        unconfirmed="Не подтверждено",
        more_unconfirmed="и ещё {n}",
        nothing="Открытых задач нет.",
    ),
}
_FAINT = {Kind.DUE: Reason.THIS_WEEK, Kind.AGE: Reason.OLD}


def signal_words(signal: Signal, language: str) -> str:
    """ "3 days late". A signal too faint to be a reason still has words, for "Why?"."""
    forms = _WORDS[language].reasons[signal.reason or _FAINT[signal.kind]]
    return forms[0] if len(forms) == 1 else plural(signal.count, forms)


def spoken_list(
    tasks: Sequence[tuple[str, Signal | None]],
    candidates: Sequence[str],
    *,
    task_count: int,
    candidate_count: int,
    language: str,
) -> str:
    """Name the first open tasks with their reasons, then the first candidates without.

    A candidate's date is a reading of a mail and not the owner's word, so it is not spoken.
    """
    words, sentences = _WORDS[language], []
    if named := [_with_reason(*task, language) for task in tasks[:MOST_SPOKEN]]:
        if rest := task_count - len(named):
            named.append(plural(rest, words.more_tasks))
        sentences.append(f"{words.tasks}: {'; '.join(named)}.")
    if named := [_as_clause(text) for text in candidates[:MOST_SPOKEN]]:
        if rest := candidate_count - len(named):
            named.append(words.more_unconfirmed.format(n=rest))
        sentences.append(f"{words.unconfirmed}: {'; '.join(named)}.")
    return " ".join(sentences) or words.nothing


def _with_reason(text: str, deciding: Signal | None, language: str) -> str:
    if deciding is None:
        return _as_clause(text)
    return f"{_as_clause(text)}, {signal_words(deciding, language).lower()}"


def _as_clause(text: str) -> str:
    return one_line(text).rstrip(".") or text
