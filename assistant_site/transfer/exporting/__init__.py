"""The forms in which one person's data leaves."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import IO

from assistant_site.core.models import User
from assistant_site.transfer.exporting import bundle, everything, memories, tasks


@dataclass(frozen=True)
class Form:
    contents: str
    suffix: str
    write: Callable[[User, IO[bytes]], dict[str, int]]  # Returns how many of each kind.

    @property
    def is_everything(self) -> bool:
        return self.contents == "export"

    def file_name(self, user: User) -> str:
        return f"forenoon-{self.contents}-{user.today()}{self.suffix}"


# Of two with one ending, that ending means the first.
FORMS = {
    "json": Form("export", ".json", everything.write),
    "zip": Form("export", ".zip", bundle.write),
    "csv": Form("tasks", ".csv", tasks.write),
    "markdown": Form("memories", ".zip", memories.write),
}
