"""Take everything out."""

import tempfile

from django.conf import settings
from django.http import FileResponse, Http404, HttpResponse
from django.views.decorators.http import require_safe

from assistant_site.core.web import Request, render_page
from assistant_site.transfer.exporting import FORMS
from assistant_site.transfer.queries import visible_backups


@require_safe
def index(request: Request) -> HttpResponse:
    backup = visible_backups(request.user).filter(error="").first()
    return render_page(request, "transfer/export.html", {"backup": backup})


@require_safe
def download(request: Request, form_name: str) -> FileResponse:
    """Written to disk first, so that a failure is an error page and never half a file."""
    if not (form := FORMS.get(form_name)):
        raise Http404
    file = tempfile.TemporaryFile(dir=settings.DATA_DIR)  # noqa: SIM115 - the response closes it.
    form.write(request.user, file)
    file.seek(0)
    return FileResponse(file, as_attachment=True, filename=form.file_name(request.user))
