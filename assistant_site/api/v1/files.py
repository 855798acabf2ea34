"""Routes for the files of tasks, memories and mail. Bytes need "full", as a mail's text does."""

from io import BytesIO

from django.http import HttpResponseBase
from ninja import File, Router, UploadedFile
from pydantic import Field

from assistant_site.api.callers import Call
from assistant_site.api.queries import task_out
from assistant_site.api.schemas import Done, done
from assistant_site.api.v1.inputs import READ, Input
from assistant_site.api.values import Id
from assistant_site.core.files.schemas import FileOut
from assistant_site.core.files.serving import stored_file, untrusted_file
from assistant_site.core.queries import find
from mail_app.actions import keep_with_task
from mail_app.queries import visible_mails
from mail_app.schemas import AttachmentOut
from mail_app.sources.attachments import read_attachments
from memory_app.files import memory_files
from tasks_app.files import task_files
from tasks_app.schemas import TaskOut

router = Router(tags=["Files"])

_Uploads = File[list[UploadedFile]]
_BYTES = {
    "responses": {200: {"content": {"*/*": {"schema": {"type": "string", "format": "binary"}}}}}
}


class KeepIn(Input):
    attachments: list[Id] = Field(default=[], max_length=100, description="Their positions.")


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


@router.get("/mail/{int:mail_id}/attachments", response=list[AttachmentOut], auth=READ)
def list_attachments(request: Call, mail_id: int) -> list[AttachmentOut]:
    """The names of a mail's attachments. They are the sender's words."""
    mail = find(visible_mails(request.caller.user), mail_id)
    return [AttachmentOut(position, name) for position, name in enumerate(mail.attachments)]


@router.get("/mail/{int:mail_id}/attachments/{int:position}", openapi_extra=_BYTES)
def get_attachment(request: Call, mail_id: int, position: int) -> HttpResponseBase:
    """The bytes of an attachment, which are read from the mail's server unless it was imported."""
    [file] = read_attachments(find(visible_mails(request.caller.user), mail_id), [position])
    return untrusted_file(BytesIO(file.content), file.name)


@router.post("/mail/{int:mail_id}/keep", response=Done[TaskOut])
def keep_mail_with_task(request: Call, mail_id: int, body: KeepIn) -> Done[TaskOut]:
    """Add a mail's excerpt and these attachments to its task, and confirm a candidate."""
    user = request.caller.user
    outcome = keep_with_task(user=user, mail_id=mail_id, positions=body.attachments)
    return done(outcome, task_out(user, outcome.subject))
