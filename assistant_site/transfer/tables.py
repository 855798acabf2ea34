"""What an export holds. Each table takes its fields from its model, less those named here."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from django.db.models import Field, Model, QuerySet

from assistant_site.core.models import SearchField, User
from assistant_site.core.text.folding import fold
from mail_app.models import Account, Group, KeptText, Lesson, Mail
from memory_app.models import Memory, Proposal, ProposalSource
from series_app.models import Occurrence, Series
from tasks_app.models import Task, TaskList
from tasks_app.models.lists import name_key

PREFERENCES = ("first_name", "time_zone", "language", "date_order", "uses_keys")


@dataclass(frozen=True)
class Table:
    name: str
    model: type[Model]
    identity: tuple[str, ...]  # The columns by which a row is known again in another database.
    left_out: tuple[str, ...] = ()
    owner: str = "owner"
    likeness: Callable[[Any], Hashable] | None = None  # What still tells a row once it is reworded.

    def rows_of(self, user: User) -> QuerySet[Any]:
        return self.model._base_manager.filter(**{self.owner: user})

    @cached_property
    def fields(self) -> dict[str, "Field[Any, Any]"]:
        """Links to people stay behind, since another installation has other people."""
        return {
            field.name: field
            for field in self.model._meta.concrete_fields
            if field is not self.model._meta.auto_field
            and field.related_model is not User
            and not isinstance(field, SearchField)
            and field.name not in self.left_out
        }

    @cached_property
    def needed_links(self) -> dict[str, Any]:
        """By column, the model of each row without which this one means nothing."""
        links = (field for field in self.fields.values() if field.is_relation and not field.null)
        return {field.attname: field.related_model for field in links}


def _origin(row: Task | Series | Memory) -> Hashable:
    """A time in whole seconds was not read from a clock, so unrelated rows may share it."""
    is_telling = row.import_key or row.created_at.microsecond
    return (row.created_at, row.import_key) if is_telling else None


# In an order in which every link points to an earlier table, or into its own.
AT_ONCE = (
    Table("lists", TaskList, ("name",), likeness=lambda row: name_key(row.name)),
    Table("tasks", Task, ("created_at", "text"), likeness=_origin),
    Table("series", Series, ("created_at", "name"), likeness=_origin),
    Table("occurrences", Occurrence, ("series_id", "due_on"), owner="series__owner"),
)
TABLES = (
    *AT_ONCE,
    Table("memories", Memory, ("created_at", "text"), likeness=_origin),
    Table("proposals", Proposal, ("created_at", "text")),
    Table(
        "proposal_sources", ProposalSource, ("proposal_id", "episode_id"), owner="proposal__owner"
    ),
    Table(
        "mail_accounts",
        Account,
        ("host", "port", "username"),
        left_out=Account.unrecorded,  # The password, and how the last check went.
    ),
    Table("mail_groups", Group, ("label",), likeness=lambda row: row.key or fold(row.label)),
    Table("mails", Mail, ("identity",)),
    Table("mail_texts", KeptText, ("mail_id",), owner="mail__owner"),
    Table("lessons", Lesson, ("made_at", "sender", "subject")),
)
