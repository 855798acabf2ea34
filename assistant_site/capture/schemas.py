"""What a captured line became, as programs get it."""

from dataclasses import dataclass
from datetime import date, time
from typing import Literal, Self

from assistant_site.capture.grammar import Capture, Kind
from assistant_site.capture.names import member_called

_KINDS: dict[Kind, Literal["task", "series", "memory"]] = {
    Kind.TASK: "task",
    Kind.SERIES: "series",
    Kind.NOTE: "memory",
    Kind.EPISODE: "memory",
}


@dataclass(frozen=True)
class CapturedOut:
    """`id` is null after a dry run. A series' `due` is its first date."""

    kind: Literal["task", "series", "memory"]
    id: int | None
    text: str
    due: date | None
    weight: int
    list: str | None
    rule: str | None
    due_time: time | None
    tags: tuple[str, ...]
    from_completion: bool
    assignee: str | None
    remind_before: int | None

    @classmethod
    def of(cls, capture: Capture, row_id: int | None) -> Self:
        return cls(
            kind=_KINDS[capture.kind],
            id=row_id,
            text=capture.text,
            due=capture.due_on,
            weight=capture.weight,
            list=capture.list_name or None,
            rule=capture.rule or None,
            due_time=capture.due_time,
            tags=capture.tags,
            from_completion=capture.from_completion,
            assignee=member_called(capture.person).username if capture.person else None,
            remind_before=capture.remind_before,
        )
