"""The forms in which one person's data leaves."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import IO

from assistant_site.core.models import User
from assistant_site.transfer.exporting import bundle, everything, memories, tasks
from assistant_site.transfer.exporting.snapshot import snapshot


@dataclass(frozen=True)
class Form:
    contents: str
    suffix: str
    writer: Callable[[User, IO[bytes]], dict[str, int]]

    def write(self, user: User, file: IO[bytes]) -> dict[str, int]:
        """Write the person's data as it stands at one instant. Return how many of each kind."""
        with snapshot():
            return self.writer(User.objects.get(pk=user.pk), file)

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
