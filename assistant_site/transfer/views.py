"""The import page, where files are dropped, previewed and confirmed, and the export page."""

import tempfile
from datetime import date
from http import HTTPStatus
from itertools import zip_longest
from typing import Any

from django.conf import settings
from django.http import FileResponse, Http404, HttpResponse
from django.urls import reverse
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from assistant_site.core.errors import Refused
from assistant_site.core.queries import find
from assistant_site.core.web import Request, go_back, paged, posted, render_page, respond
from assistant_site.dashboard.queries import visible_history
from assistant_site.transfer.forms import UploadForm
from assistant_site.transfer.importing import uploads
from assistant_site.transfer.models import Upload
from assistant_site.transfer.queries import visible_backups, visible_uploads
from assistant_site.transfer.report import FORMAT_LABELS, KIND_LABELS
from tasks_app.models import Status

_RECENT = 10


@require_http_methods(["GET", "POST"])
def import_page(request: Request) -> HttpResponse:
    form = UploadForm(posted(request), request.FILES or None, label_suffix="")
    if form.is_valid():
        try:
            files = form.cleaned_data.pop("file")
            upload = uploads.receive(user=request.user, files=files, **form.cleaned_data)
            return go_back(request, upload.get_absolute_url())
        except Refused as error:
            form.add_error("file", str(error))
    context = {"form": form, "uploads": visible_uploads(request.user).defer("report")[:_RECENT]}
    status = HTTPStatus.UNPROCESSABLE_ENTITY if form.errors else HTTPStatus.OK
    return render_page(request, "transfer/import.html", context, status=status)


@require_safe
def upload_page(request: Request, upload_id: int) -> HttpResponse:
    upload = find(visible_uploads(request.user), upload_id)
    if upload.is_busy or upload.error:
        fragments = {"progress": "transfer/_progress.html"} if upload.is_busy else None
        return render_page(request, "transfer/upload.html", {"upload": upload}, fragments=fragments)
    report = upload.report
    rows = report["examples"] if upload.state == Upload.State.READY else []
    page = paged(request, list(zip_longest(_to_check(report), rows)))  # One pager turns both lists.
    context = {
        "upload": upload,
        "formats": [FORMAT_LABELS[name] for name in report["formats"]],
        "kinds": [
            (label, report["kinds"][kind])
            for kind, label in KIND_LABELS.items()
            if kind in report["kinds"]
        ],
        "examples": [_shown(row) for _item, row in page if row],
        "to_check": [item for item, _row in page if item],
        "page": page,
        "entry": visible_history(request.user).filter(pk=report["history_entry"]).first(),
    }
    return render_page(request, "transfer/upload.html", context)


@require_POST
def confirm(request: Request, upload_id: int) -> HttpResponse:
    upload = uploads.confirm(user=request.user, upload_id=upload_id)
    return go_back(request, upload.get_absolute_url())


@require_POST
def cancel(request: Request, upload_id: int) -> HttpResponse:
    outcome = uploads.cancel(user=request.user, upload_id=upload_id)
    return respond(request, outcome, reverse("transfer:import"))


@require_safe
def export_page(request: Request) -> HttpResponse:
    backup = visible_backups(request.user).filter(error="").first()
    return render_page(request, "transfer/export.html", {"backup": backup})


@require_safe
def download(request: Request, form_name: str) -> FileResponse:
    """Send an export. It is written to disk first, so a failure never gives half a file."""
    # The writers bring in the readers of notes and dates, which no page needs.
    from assistant_site.transfer.exporting import WRITERS

    if form_name not in WRITERS:
        raise Http404
    writer = WRITERS[form_name]
    file = tempfile.TemporaryFile(dir=settings.DATA_DIR)  # noqa: SIM115 - the response closes it.
    writer.write(request.user, file)
    file.seek(0)
    return FileResponse(file, as_attachment=True, filename=writer.file_name(request.user))


def _to_check(report: dict[str, Any]) -> list[dict[str, Any]]:
    return [
        *(one | {"sort": "guessed", "next": _day(one["next"])} for one in report["guessed"]),
        *(one | {"sort": "remark"} for one in report["remarks"]),
        *(one | {"sort": "skipped"} for one in report["skipped"]),
    ]


def _shown(row: dict[str, Any]) -> dict[str, Any]:
    status = Status(row.get("status", Status.OPEN))
    return row | {"due": _day(row["due"]), "state": "" if status is Status.OPEN else status.label}


def _day(text: str | None) -> date | None:
    return date.fromisoformat(text) if text else None
