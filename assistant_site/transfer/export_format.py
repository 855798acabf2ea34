"""The tables of Forenoon's own export, and how an import recognises and compares their rows.

A table takes its fields from its model, less those that it leaves out.
"""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, replace
from datetime import datetime
from functools import cached_property
from typing import Any

from django.db.models import Field, Model, Q, QuerySet

from assistant_site.core.models import SearchField, StoredFile, User
from assistant_site.core.text.folding import fold
from mail_app.models import (
    Account,
    Charge,
    Correspondent,
    Group,
    KeptFile,
    KeptText,
    Lesson,
    Mail,
    Offer,
)
from memory_app.dated.models import DateAnswer
from memory_app.models import Memory, MemoryFile, Original, Proposal, ProposalSource
from series_app.models import Absence, Arrangement, Occurrence, Series, Taker
from series_app.queries import (
    visible_arrangements,
    visible_occurrences,
    visible_series,
    visible_takers,
)
from tasks_app import sharing
from tasks_app.files import task_files
from tasks_app.models import CLOSED, Membership, Status, Task, TaskFile, TaskList
from tasks_app.models.lists import name_key
from tasks_app.queries import visible_tasks

PREFERENCES = (
    *("time_zone", "language", "date_order", "uses_keys"),
    *("remind_before", "hears_of_assignments", "quiet_from", "quiet_until"),
)
COMING = -1  # In a link, stands for the id of a row that is yet to be stored.
POSITION = ("state", "cursor", "moved_from", "deferred_until", "paused_on", "owed", "rule_from")


@dataclass(frozen=True)
class Sign:
    """Columns in which two rows agree if they are the same row.

    `key` reduces their values to what is compared, or to None where they tell nothing. A weak sign
    counts only where a single row on each side has it.
    """

    columns: tuple[str, ...]
    key: Callable[..., Hashable] = lambda *values: values
    is_weak: bool = False

    def of(self, row: object) -> Hashable:
        return self.key(*[getattr(row, column) for column in self.columns])


@dataclass(frozen=True)
class Aspect:
    """Columns that are compared as one, and taken from a file together or not at all.

    `along` are taken with them, but not compared. `is_progress` is given the stored row and the
    file's, and says whether the file's is the later of the two by its very nature.
    """

    columns: tuple[str, ...]
    along: tuple[str, ...] = ()
    is_progress: Callable[[Any, Any], bool] = lambda here, there: False

    @property
    def name(self) -> str:
        return self.columns[0]

    def of(self, row: object) -> list[Any]:
        return [getattr(row, column) for column in self.columns]


@dataclass(frozen=True, eq=False)
class ExportTable:
    """One table of the export: whose rows it holds, and how they are matched and compared."""

    name: str
    model: type[Model]
    signs: tuple[Sign, ...]  # The surest first.
    aspects: tuple[Aspect, ...] = ()
    title: str = ""  # The column by which a remark names a row.
    left_out: tuple[str, ...] = ("owner",)
    owner: str = "owner"
    visible: Callable[[User], QuerySet[Any]] | None = None  # Where others' rows can be seen too.
    contributed: Callable[[User], Q] | None = None  # Those of others' rows that are exported.

    def visible_to(self, user: User) -> QuerySet[Any]:
        if self.visible:
            return self.visible(user)
        return self.model._base_manager.filter(**{self.owner: user})

    def rows_of(self, user: User) -> QuerySet[Any]:
        """Return the rows that this person's export holds."""
        others = self.contributed(user) if self.contributed else Q()
        return self.visible_to(user).filter(Q((self.owner, user)) | others)

    @cached_property
    def fields(self) -> dict[str, "Field[Any, Any]"]:
        return {
            field.name: field
            for field in self.model._meta.concrete_fields
            if field is not self.model._meta.auto_field
            and not isinstance(field, SearchField)
            and field.name not in self.left_out
        }

    @cached_property
    def compared(self) -> list[str]:
        """The columns that an import reads of the stored rows."""
        columns = [column for sign in self.signs for column in sign.columns]
        columns += [column for aspect in self.aspects for column in aspect.columns]
        columns += [self.fields[name].attname for name in self.people]
        columns += [*self.links, self.title, "owner_id" if self.owner == "owner" else ""]
        return list(dict.fromkeys(filter(None, columns)))

    @cached_property
    def people(self) -> list[str]:
        """The fields that name a member. They travel as user names."""
        return [name for name, field in self.fields.items() if field.related_model is User]

    @cached_property
    def links(self) -> dict[str, Any]:
        """By column, the fields that name another row of the export."""
        fields = (field for field in self.fields.values() if field.is_relation)
        return {field.attname: field for field in fields if field.name not in self.people}


def if_from_a_clock(made_at: datetime | None) -> datetime | None:
    """Return the instant, unless it is in whole seconds, which unrelated rows may well share."""
    return made_at if made_at and made_at.microsecond else None


def _origin(made_at: datetime, import_key: str, replaced_by: int | None = None) -> Hashable:
    """Return where a row came from, if that can identify it.

    A memory's earlier texts share its origin, so those are matched only by their words.
    """
    is_telling = (import_key or if_from_a_clock(made_at)) and not replaced_by
    return (made_at, import_key) if is_telling else None


def _each(*columns: str) -> tuple[Aspect, ...]:
    return tuple(Aspect((column,)) for column in columns)


def _has_moved_on(here: Task, there: Task) -> bool:
    is_finished = there.status in CLOSED and here.status not in CLOSED
    return is_finished or here.status == Status.CANDIDATE


def _lacks_task(here: Mail | DateAnswer, there: Mail | DateAnswer) -> bool:
    return here.task_id is None


def _added_series(user: User) -> QuerySet[Series]:
    return visible_series(user).filter(added_by=user)


def _added_tasks(user: User) -> Q:
    """Match the tasks that a person put on others' lists, themselves or through a series."""
    generated = Occurrence.objects.filter(series__in=_added_series(user)).values("task")
    return Q(added_by=user) | Q(pk__in=generated)


def _lists_added_to(user: User) -> Q:
    tasks = visible_tasks(user).filter(_added_tasks(user))
    notes = Memory.objects.filter(owner=user, task_list__isnull=False)
    added = (tasks, _added_series(user), notes)
    return Q(*(("pk__in", rows.values("task_list")) for rows in added), _connector=Q.OR)


_ORIGIN = Sign(("created_at", "import_key"), _origin, is_weak=True)
# A table of tasks may give the time at which one was made to the second only.
SAME_SECOND = Sign(("created_at", "text"), lambda at, text: (int(at.timestamp()), text))
SHARE = Aspect(("task_list_id", "member_id"))
SCHEDULE = Aspect(
    ("rule", "start_on", "from_completion", *POSITION), along=("paused_until", "pause_is_kept")
)
CORRECTION = Aspect(
    ("mark", "group_id", "due_on", "is_corrected"),
    along=("is_unsure",),
    is_progress=lambda here, there: there.is_corrected and not here.is_corrected,
)
_PLAN = (
    *_each("text", "notes", "weight", "tags", "task_list_id", "assignee_id"),
    Aspect(("remind_before",), along=("reminder_set_by_id",)),
)
LISTS = ExportTable(
    "lists",
    TaskList,
    (
        Sign(("owner_id", "name")),
        Sign(("owner_id", "name"), lambda owner, name: (owner, name_key(name))),
    ),
    _each("name", "colour", "is_checklist"),
    title="name",
    left_out=(),
    visible=sharing.visible_lists,
    contributed=_lists_added_to,
)
SHARES = ExportTable(
    "shares", Membership, (Sign(SHARE.columns),), (SHARE,), owner="task_list__owner"
)
TASKS = ExportTable(
    "tasks",
    Task,
    (Sign(("created_at", "text")), _ORIGIN, SAME_SECOND),
    (
        *_PLAN,
        Aspect(("status",), along=("closed_at", "closed_by_id"), is_progress=_has_moved_on),
        Aspect(("due_on", "due_time"), along=("moved_from",)),
        *_each("hidden_until", "parent_id"),
    ),
    title="text",
    visible=visible_tasks,
    contributed=_added_tasks,
)
TASK_FILES = ExportTable(
    "task_files",
    TaskFile,
    (Sign(("task_id", "digest", "name")),),
    owner="task__owner",
    visible=task_files.visible,
    contributed=lambda user: Q(task__in=TASKS.rows_of(user)),
)
SERIES = ExportTable(
    "series",
    Series,
    (Sign(("created_at", "name")), _ORIGIN),
    (
        *_PLAN,
        *_each("name", "due_time", "lead_days", "subtasks", "turns", "last_done_on"),
        Aspect(("season_from", "season_to")),
        SCHEDULE,
    ),
    title="name",
    visible=visible_series,
    contributed=lambda user: Q(added_by=user),
)
OCCURRENCES = ExportTable(
    "occurrences",
    Occurrence,
    (Sign(("series_id", "due_on")),),
    (Aspect(("status",), along=("task_id", "reason", "answered_at", "answered_by_id")),),
    title="due_on",
    owner="series__owner",
    visible=visible_occurrences,
    contributed=lambda user: Q(series__added_by=user),
)
TAKERS = ExportTable(
    "takers",
    Taker,
    (Sign(("series_id", "member_id")),),
    owner="series__owner",
    visible=visible_takers,
    contributed=lambda user: Q(series__added_by=user),
)
ABSENCES = ExportTable(
    "absences",
    Absence,
    (Sign(("first_on",)), Sign(("last_on",))),
    (Aspect(("first_on", "last_on")),),
    title="first_on",
)
ARRANGEMENTS = ExportTable(
    "arrangements",
    Arrangement,
    (Sign(("absence_id", "series_id")),),
    (Aspect(("choice", "cover_id")),),
    title="choice",
    owner="absence__owner",
    visible=lambda user: visible_arrangements(user).filter(series__in=SERIES.rows_of(user)),
)
MEMORIES = ExportTable(
    "memories",
    Memory,
    (
        Sign(("created_at", "text", "import_key")),
        Sign(("created_at", "text")),
        Sign(("created_at", "import_key", "replaced_by_id"), _origin, is_weak=True),
        _ORIGIN,
    ),
    (
        Aspect(("text",), along=("updated_at", "import_digest")),
        *_each("kind", "category", "project", "tags", "source", "archived", "task_list_id"),
        Aspect(
            ("replaced_by_id",),
            is_progress=lambda here, there: (
                here.replaced_by_id is None and there.replaced_by_id == COMING
            ),
        ),
    ),
    title="text",
)
GROUPS = ExportTable(
    "mail_groups",
    Group,
    (Sign(("label",)), Sign(("key", "label"), lambda key, label: key or fold(label))),
    _each("label", "merged_into_id"),
    title="label",
)

# In an order in which every link points to an earlier table, or into its own.
TASK_TABLES = (
    LISTS,
    SHARES,
    TASKS,
    TASK_FILES,
    SERIES,
    OCCURRENCES,
    TAKERS,
    ABSENCES,
    ARRANGEMENTS,
)
OTHER_TABLES = (
    MEMORIES,
    ExportTable(
        "memory_files", MemoryFile, (Sign(("memory_id", "digest", "name")),), owner="memory__owner"
    ),
    ExportTable("originals", Original, (Sign(("memory_id",)),), owner="memory__owner"),
    ExportTable(
        "date_answers",
        DateAnswer,
        (Sign(("memory_id", "day")),),
        (Aspect(("task_id",), along=("is_declined",), is_progress=_lacks_task),),
        title="day",
        owner="memory__owner",
    ),
    ExportTable(
        "proposals",
        Proposal,
        (Sign(("created_at", "text")), Sign(("created_at",), if_from_a_clock, is_weak=True)),
        (
            Aspect(
                ("state",),
                along=("text",),
                is_progress=lambda here, there: here.state == Proposal.State.WAITING,
            ),
        ),
        title="text",
    ),
    ExportTable(
        "proposal_sources",
        ProposalSource,
        (Sign(("proposal_id", "episode_id")),),
        owner="proposal__owner",
    ),
    ExportTable(
        "mail_accounts",
        Account,
        (Sign(("host", "port", "username")),),
        _each("name", "folders", "junk_folder", "is_paused"),
        title="name",
        left_out=("owner", *Account.unrecorded),  # The password, and how the last check went.
    ),
    ExportTable("mail_correspondents", Correspondent, (Sign(("account_id", "address")),)),
    GROUPS,
    ExportTable(
        "mails",
        Mail,
        (Sign(("identity",)),),
        (
            Aspect(("handled_at",), is_progress=lambda here, there: here.handled_at is None),
            Aspect(
                ("task_id",),
                along=("joined_by", "is_split", "is_unseen"),
                is_progress=_lacks_task,
            ),
            CORRECTION,
        ),
        title="subject",
        left_out=("owner", "awaits_server", "is_unreviewed", "sender_site", "sender_name_key"),
    ),
    ExportTable(
        "mail_offers",
        Offer,
        (Sign(("mail_id", "kind", "key")),),
        (
            Aspect(
                ("state",),
                along=("task_id",),
                is_progress=lambda here, there: here.state == Offer.State.WAITING,
            ),
        ),
    ),
    ExportTable("mail_charges", Charge, (Sign(("mail_id",)),)),
    ExportTable("mail_texts", KeptText, (Sign(("mail_id",)),), owner="mail__owner"),
    ExportTable("mail_files", KeptFile, (Sign(("mail_id", "position")),), owner="mail__owner"),
    ExportTable(
        "lessons",
        Lesson,
        (Sign(("made_at", "sender", "subject")),),
        (Aspect(("undone_at",)),),
        title="subject",
    ),
)
TABLES = (*TASK_TABLES, *OTHER_TABLES)
FILE_TABLES = tuple(table for table in TABLES if issubclass(table.model, StoredFile))


def _only_named(table: ExportTable) -> ExportTable:
    """Return the table of those of others' rows that a person's notes and mail link to."""

    def linked(user: User) -> Q:
        links = [
            ("pk__in", other.rows_of(user).values(column))
            for other in OTHER_TABLES
            for column, link in other.links.items()
            if link.related_model is table.model
        ]
        return Q(*links, _connector=Q.OR)

    return replace(
        table,
        name=f"others_{table.name}",
        aspects=(),
        left_out=tuple({"owner", *table.fields} - {"created_at", "import_key", table.title}),
        visible=lambda user: table.visible_to(user).exclude(owner=user),
        contributed=lambda user: linked(user) & ~Q(pk__in=table.rows_of(user)),
    )


NAMED_TABLES = (
    _only_named(TASKS),
    _only_named(SERIES),
)  # An import looks for these, and adds none.
