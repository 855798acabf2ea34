"""Find the stored row that each draft stands for, among those that the importer may see."""

from collections import Counter, defaultdict, deque
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from typing import Any, TypeVar

from assistant_site.transfer.export_format import Sign
from assistant_site.transfer.importing.job import ImportJob
from assistant_site.transfer.importing.merging.drafts import Batch, RowDraft, Sheet

Key = TypeVar("Key", bound=Hashable)


def pair(job: ImportJob, batch: Batch, sheet: Sheet) -> None:
    """Read the sheet's stored rows, and give each draft its twin by the table's signs."""
    read_stored(job, batch, sheet)
    pair_the_rest(sheet, sheet.table.signs)


def read_stored(job: ImportJob, batch: Batch, sheet: Sheet) -> None:
    """Give the sheet the stored rows that its drafts may be."""
    if not sheet.drafts:
        return
    table = sheet.table
    rows = table.visible_to(job.user).order_by("pk")
    stored = list(rows.values_list("pk", *table.compared, named=True))
    stored.sort(key=lambda row: getattr(row, "owner_id", None) != job.user.pk)  # One's own first.
    sheet.stored = {row.pk: row for row in stored}
    batch.resolve(sheet.drafts.values())


def pair_the_rest(
    sheet: Sheet,
    signs: Sequence[Sign],
    *,
    arriving: Callable[[Any], bool] = lambda row: True,
    stored: Callable[[Any], bool] = lambda row: True,
) -> None:
    """Pair what is unpaired so far, or only those of its rows that pass the two tests."""
    rows = {draft.key: draft.row for draft in sheet.new if arriving(draft.row)}
    free = list(filter(stored, unpaired(sheet).values())) if rows else []
    for key, twin in pair_off(rows, free, signs).items():
        join(sheet.drafts[key], twin)


def join(draft: RowDraft, twin: Any) -> None:
    draft.twin, draft.id = twin, twin.pk


def unpaired(sheet: Sheet) -> dict[int, Any]:
    """Return, by id, the stored rows that no draft is."""
    paired = {draft.id for draft in sheet.known}
    return {row_id: row for row_id, row in sheet.stored.items() if row_id not in paired}


def pair_renamed(
    job: ImportJob,
    batch: Batch,
    sheet: Sheet,
    is_safe: Callable[[RowDraft, int], bool] = lambda draft, row_id: True,
) -> None:
    """Pair lists or groups by a name that they once had here, or else by what they hold.

    What a row holds is only a guess, so it counts where a mistake `is_safe`.
    """
    free = unpaired(sheet)
    if not (free and sheet.new):
        return
    places: defaultdict[RowDraft, Counter[int]] = defaultdict(Counter)
    for holder, member, column in _contents(batch, sheet):
        if member.twin:
            places[holder][getattr(member.twin, column)] += 1
    model, title = sheet.table.model, sheet.table.title
    for draft in sheet.new:
        candidates = sorted(
            job.local_changes.that_once_had(model, title, getattr(draft.row, title))
        )
        for row_id, count in places[draft].most_common(1):
            if 2 * count > places[draft].total() and row_id in free and is_safe(draft, row_id):
                candidates.append(row_id)
        for row_id in candidates:
            if row_id in free and sheet.stored[row_id].owner_id == draft.row.owner_id:
                join(draft, free.pop(row_id))
                break


def omit_the_emptied(batch: Batch, sheet: Sheet) -> None:
    """Leave out each new list or group whose rows are all here already, and stay where they are."""
    if not sheet.new:
        return
    filled, wanted = set(), set()
    for holder, member, column in _contents(batch, sheet):
        filled.add(holder)
        if not member.twin or member.takes(column):
            wanted.add(holder)
    sheet.omit(draft for draft in sheet.new if draft in filled and draft not in wanted)


def pair_off(
    arriving: Mapping[Key, object], stored: Sequence[Any], signs: Sequence[Sign]
) -> dict[Key, Any]:
    """Return the stored twin of each arriving row that has one, trying the signs in their order.

    Rows that are alike pair off one to one, the first with the first.
    """
    twins: dict[Key, Any] = {}
    paired: set[int] = set()
    for sign in signs:
        if len(twins) in (len(arriving), len(stored)):
            break
        marks = {key: sign.of(row) for key, row in arriving.items()}
        stored_marks = [sign.of(row) for row in stored]
        uses = Counter([*marks.values(), *stored_marks])
        free: defaultdict[Hashable, deque[int]] = defaultdict(deque)
        for position, mark in enumerate(stored_marks):
            if mark is not None and position not in paired:
                free[mark].append(position)
        for key, mark in marks.items():
            if key not in twins and free.get(mark) and not (sign.is_weak and uses[mark] > 2):
                position = free[mark].popleft()
                paired.add(position)
                twins[key] = stored[position]
    return twins


def _contents(batch: Batch, sheet: Sheet) -> Iterator[tuple[RowDraft, RowDraft, str]]:
    """Yield each of the sheet's drafts with each draft that it holds, and the linking column."""
    for other in batch.sheets.values():
        for column, link in other.table.links.items():
            if link.related_model is sheet.table.model and link.null:
                for member in other.drafts.values():
                    holder = batch.target(member, column)
                    if holder:
                        yield holder, member, column
