"""The reads and writes of files, alike for every kind of row that holds them."""

from collections.abc import Callable, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from django.core.files import File
from django.db.models import QuerySet
from django.utils.translation import gettext, ngettext_lazy
from django.utils.translation import gettext_lazy as _

from assistant_site.core.errors import Refused, Stale
from assistant_site.core.files import store
from assistant_site.core.history import Outcome, recording
from assistant_site.core.models import Recorded, StoredFile, User
from assistant_site.core.queries import find

FileT = TypeVar("FileT", bound=StoredFile)

MOST_FILES = 100  # On one row, whose page shows them all.

_ADDED_SEVERAL = ngettext_lazy(
    "Added %(count)d file to “%(holder)s”", "Added %(count)d files to “%(holder)s”", "count"
)


@dataclass(frozen=True)
class HeldFiles(Generic[FileT]):
    """The files of one kind of row. `visible_holders` is that kind's one visibility query."""

    model: type[FileT]
    visible_holders: Callable[[User], QuerySet[Any]]

    def visible(self, user: User) -> QuerySet[FileT]:
        holders = self.visible_holders(user)
        return self.model._base_manager.filter(**{f"{self.model.holder_field}__in": holders})

    def held_by(self, user: User, holder_id: int) -> QuerySet[FileT]:
        return self._of(find(self.visible_holders(user), holder_id))

    def add(
        self, *, user: User, holder_id: int, files: Sequence["File[Any]"]
    ) -> Outcome[list[FileT]]:
        """Add all of the files or none. One that the row already holds is passed over."""
        find(self.visible_holders(user), holder_id)
        if not files:
            raise Refused(gettext("Choose a file first."))
        for file in files:
            store.check_size(file)
        with ExitStack() as drafts:
            # Written before the transaction, so that no other action waits for the disk.
            arrivals = [drafts.enter_context(store.received(file)) for file in files]
            with recording(user) as log:
                holder = find(self.visible_holders(user), holder_id)
                held = set(self._of(holder).values_list("digest", "name"))
                new = {(one.digest, one.name): one for one in arrivals}
                arrivals = [one for key, one in new.items() if key not in held]
                if not arrivals:
                    raise Stale(gettext("That is already there. Nothing was added."))
                if len(held) + len(arrivals) > MOST_FILES:
                    refusal = gettext("That would be more than %(most)d files. Nothing was added.")
                    raise Refused(refusal % {"most": MOST_FILES})
                rows = [log.save(self._row(holder, added_by=user, **a.keep())) for a in arrivals]
                words = _("Added “%(name)s” to “%(holder)s”") if len(rows) == 1 else _ADDED_SEVERAL
                log.say(words, count=len(rows), name=rows[0].name, holder=str(holder))
        return log.outcome(rows)

    def remove(self, *, user: User, file_id: int) -> Outcome[FileT]:
        with recording(user) as log:
            row = find(self.visible(user), file_id)
            log.say(
                _("Removed “%(name)s” from “%(holder)s”"), name=row.name, holder=str(row.holder)
            )
            log.delete([row])
        return log.outcome(row)

    def pass_on(self, *, user: User, giver: Recorded, heir: Recorded) -> None:
        """Give a row the files of one whose place it takes. That one keeps them too."""
        with recording(user) as log:
            held = set(self._of(heir).values_list("digest", "name"))
            columns = ("name", "digest", "size", "media_type", "added_by_id", "added_at")
            for values in self._of(giver).values(*columns):
                if (values["digest"], values["name"]) not in held:
                    log.save(self._row(heir, **values))

    def _of(self, holder: Recorded) -> QuerySet[FileT]:
        return self.model._base_manager.filter(**{self.model.holder_field: holder})

    def _row(self, holder: Recorded, **fields: Any) -> FileT:
        return self.model(**{self.model.holder_field: holder}, **fields)
