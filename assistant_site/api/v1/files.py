"""Routes for the files of tasks and memories. Bytes need "full", as they may be a mail's."""

from django.http import HttpResponseBase
from ninja import File, Router, UploadedFile

from assistant_site.api.callers import Call
from assistant_site.api.schemas import Done, done
from assistant_site.api.v1.inputs import READ
from assistant_site.core.files.schemas import FileOut
from assistant_site.core.files.serving import stored_file
from assistant_site.core.queries import find
from memory_app.files import memory_files
from tasks_app.files import task_files

router = Router(tags=["Files"])

_Uploads = File[list[UploadedFile]]
_BYTES = {
    "responses": {200: {"content": {"*/*": {"schema": {"type": "string", "format": "binary"}}}}}
}


@router.get("/tasks/{int:task_id}/files", response=list[FileOut], auth=READ)
def list_task_files(request: Call, task_id: int) -> list[FileOut]:
    """The files that a task holds."""
    return list(map(FileOut.of, task_files.held_by(request.caller.user, task_id)))


@router.post("/tasks/{int:task_id}/files", response={201: Done[list[FileOut]]})
def add_task_files(request: Call, task_id: int, files: _Uploads) -> Done[list[FileOut]]:
    """Add files to a task, all or none. The body is multipart/form-data."""
    outcome = task_files.add(user=request.caller.user, holder_id=task_id, files=files)
    return done(outcome, list(map(FileOut.of, outcome.subject)))


@router.get("/tasks/files/{int:task_file_id}", openapi_extra=_BYTES)
def get_task_file(request: Call, task_file_id: int) -> HttpResponseBase:
    """The bytes of a task's file."""
    return stored_file(request, find(task_files.visible(request.caller.user), task_file_id))


@router.delete("/tasks/files/{int:task_file_id}", response=Done[None])
def remove_task_file(request: Call, task_file_id: int) -> Done[None]:
    """Remove a file from its task."""
    return done(task_files.remove(user=request.caller.user, file_id=task_file_id), None)


@router.get("/memories/{int:memory_id}/files", response=list[FileOut], auth=READ)
def list_memory_files(request: Call, memory_id: int) -> list[FileOut]:
    """The files that a memory holds."""
    return list(map(FileOut.of, memory_files.held_by(request.caller.user, memory_id)))


@router.post("/memories/{int:memory_id}/files", response={201: Done[list[FileOut]]})
def add_memory_files(request: Call, memory_id: int, files: _Uploads) -> Done[list[FileOut]]:
    """Add files to a memory, all or none. The body is multipart/form-data."""
    outcome = memory_files.add(user=request.caller.user, holder_id=memory_id, files=files)
    return done(outcome, list(map(FileOut.of, outcome.subject)))


@router.get("/memories/files/{int:memory_file_id}", openapi_extra=_BYTES)
def get_memory_file(request: Call, memory_file_id: int) -> HttpResponseBase:
    """The bytes of a memory's file."""
    return stored_file(request, find(memory_files.visible(request.caller.user), memory_file_id))


@router.delete("/memories/files/{int:memory_file_id}", response=Done[None])
def remove_memory_file(request: Call, memory_file_id: int) -> Done[None]:
    """Remove a file from its memory."""
    return done(memory_files.remove(user=request.caller.user, file_id=memory_file_id), None)
