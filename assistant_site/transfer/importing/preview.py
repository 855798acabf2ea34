"""The rows that a preview shows: each task, series and memory that would be added or updated."""

from assistant_site.core.text import markup
from assistant_site.core.text.clipping import one_line
from assistant_site.transfer.importing.job import ImportJob
from assistant_site.transfer.importing.merging.drafts import Batch, RowDraft
from assistant_site.transfer.report import Example
from memory_app.models import Memory
from series_app.models import Series
from tasks_app.models import Task


def show_examples(job: ImportJob, batch: Batch) -> None:
    if not job.dry_run:
        return
    examples = job.report.examples
    for model, sheet in batch.sheets.items():
        for draft in sheet.new + sheet.updated:
            if model is Task:
                examples.append(_task_example(draft, batch.target(draft, "task_list_id")))
            elif model is Series:
                examples.append(series_example(draft))
            elif model is Memory:
                examples.append(memory_example(draft.final("text"), draft.row.source))


def series_example(draft: RowDraft) -> Example:
    words, final = draft.row.rule_words, draft.final
    return Example(
        _line(final("name")), final("cursor"), words, "open", final("due_time"), "series"
    )


def memory_example(text: str, source: str) -> Example:
    words = markup.plain_text(markup.parse(text[:500])) if "\n" in text else text
    return Example(_line(words or text), detail=one_line(source), kind="memories")


def _task_example(draft: RowDraft, task_list: RowDraft | None) -> Example:
    final = draft.final
    name = one_line(task_list.final("name")) if task_list else ""
    return Example(_line(final("text")), final("due_on"), name, final("status"), final("due_time"))


def _line(text: str) -> str:
    return one_line(text[:500], 120)
