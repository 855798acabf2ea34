"""The addresses at which files are added, opened and removed, for any app's rows."""

from typing import Any

from django.http import HttpResponse, HttpResponseBase
from django.urls import URLPattern, path
from django.views.decorators.http import require_POST, require_safe

from assistant_site.core.files.holding import HeldFiles
from assistant_site.core.files.serving import stored_file
from assistant_site.core.queries import find
from assistant_site.core.web import Request, respond


def file_paths(held: HeldFiles[Any]) -> list[URLPattern]:
    """Return the URL patterns that `core/_files.html` expects in an app's namespace."""
    return [
        path("<int:holder_id>/files/", add, {"held": held}, name="add_files"),
        path("files/<int:file_id>/", open_file, {"held": held}, name="file"),
        path("files/<int:file_id>/remove/", remove, {"held": held}, name="remove_file"),
    ]


@require_POST
def add(request: Request, held: HeldFiles[Any], holder_id: int) -> HttpResponse:
    files = request.FILES.getlist("files")
    return respond(request, held.add(user=request.user, holder_id=holder_id, files=files))


@require_safe
def open_file(request: Request, held: HeldFiles[Any], file_id: int) -> HttpResponseBase:
    return stored_file(request, find(held.visible(request.user), file_id))


@require_POST
def remove(request: Request, held: HeldFiles[Any], file_id: int) -> HttpResponse:
    return respond(request, held.remove(user=request.user, file_id=file_id))
