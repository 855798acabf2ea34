"""The forms in which one person's data leaves."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import IO

from assistant_site.core.models import User
from assistant_site.transfer.exporting import everything, memories, tasks


@dataclass(frozen=True)
class Form:
    contents: str
    suffix: str
    write: Callable[[User, IO[bytes]], dict[str, int]]  # Returns how many of each kind.

    def file_name(self, user: User) -> str:
        return f"forenoon-{self.contents}-{user.today()}{self.suffix}"


FORMS = {
    "json": Form("export", ".json", everything.write),
    "csv": Form("tasks", ".csv", tasks.write),
    "markdown": Form("memories", ".zip", memories.write),
}
