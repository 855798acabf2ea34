"""An upload is read, shown, confirmed and stored. The worker does all but the smallest."""

import logging
import shutil
import time
from collections.abc import Sequence
from datetime import timedelta
from pathlib import PurePosixPath
from typing import Any

from django.core.files.storage import FileSystemStorage
from django.core.files.uploadedfile import UploadedFile
from django.db import OperationalError
from django.db.models import F, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from assistant_site.core.errors import Refused, Stale
from assistant_site.core.history import Outcome
from assistant_site.core.jobs import claim
from assistant_site.core.models import User
from assistant_site.core.queries import find
from assistant_site.core.text.clipping import one_line
from assistant_site.transfer.formats.archives import refuse_over_a_gigabyte, unpacked_size
from assistant_site.transfer.formats.entries import TooLarge
from assistant_site.transfer.models import Upload
from assistant_site.transfer.queries import visible_uploads
from assistant_site.transfer.report import Progress, Stage, report_in_full

logger = logging.getLogger(__name__)

_SMALL_BYTES = 100_000  # About a second's work.
_LEASE = timedelta(seconds=30)
_MOST_ATTEMPTS = 5  # A file that keeps killing the worker must not hold up every other job.
_SECONDS_BETWEEN_REPORTS = 0.5


def receive(
    *,
    user: User,
    files: Sequence["UploadedFile[bytes]"],
    format_name: str = "",
    mail_folder: str = "",
) -> Upload:
    """Keep the files and have them read. Nothing is imported until `confirm`."""
    name = one_line(", ".join(str(file.name) for file in files), 200)
    upload = Upload(owner=user, name=name, format_name=format_name, mail_folder=mail_folder)
    storage = FileSystemStorage(upload.files, None, 0o600, 0o700)
    try:
        paths = [upload.files / storage.save(_file_name(file), file) for file in files]
        size = unpacked_size(paths, enough=_SMALL_BYTES)
        refuse_over_a_gigabyte(size)
    except (TooLarge, OSError) as error:
        shutil.rmtree(upload.shelf, ignore_errors=True)
        raise Refused(str(getattr(error, "strerror", "") or error)) from error
    upload.is_small = size <= _SMALL_BYTES
    upload.work_at = timezone.now() + (_LEASE if upload.is_small else timedelta())
    upload.save()
    if upload.is_small:
        _carry_out(upload)
    return upload


def confirm(*, user: User, upload_id: int) -> Upload:
    upload = find(visible_uploads(user), upload_id)
    is_confirmed = Upload.objects.filter(pk=upload.pk, state=Upload.State.READY).update(
        state=Upload.State.STORING,
        work_at=timezone.now() + (_LEASE if upload.is_small else timedelta()),
        attempts=0,
        stage="",
        percent=0,
    )
    if not is_confirmed:
        raise Stale
    upload.state = Upload.State.STORING
    if upload.is_small:
        _carry_out(upload)
    return upload


def cancel(*, user: User, upload_id: int) -> Outcome[None]:
    unconfirmed = [Upload.State.READING, Upload.State.READY]
    upload = find(visible_uploads(user), upload_id)
    if not discard(Upload.objects.filter(pk=upload.pk, state__in=unconfirmed)):
        raise Stale
    return Outcome(None, _("Cancelled. Nothing was imported."))


def discard(uploads: QuerySet[Upload]) -> int:
    """Delete the uploads and their files. Return how many there were."""
    shelves = [upload.shelf for upload in uploads.defer("report")]
    count, _by_model = uploads.delete()
    for shelf in shelves if count else ():
        shutil.rmtree(shelf, ignore_errors=True)
    return count


def work_on(upload: Upload) -> None:
    """Claim it and do its next step. Whatever an earlier attempt stored is not stored again."""
    if not claim(
        Upload.objects.filter(pk=upload.pk), "work_at", _LEASE, attempts=F("attempts") + 1
    ):
        return
    with upload.owner.localised():
        if upload.attempts < _MOST_ATTEMPTS:
            _carry_out(upload)
        else:
            error = _("It was interrupted again and again. Try a smaller part of it.")
            _finish(upload, Upload.State.FAILED, error=error)


def _carry_out(upload: Upload) -> None:
    # The readers import icalendar and other libraries that no other page or command needs.
    from assistant_site.transfer.importing.pipeline import import_files

    is_preview = upload.state == Upload.State.READING
    try:
        report = import_files(
            user=upload.owner,
            paths=sorted(upload.files.glob("*")),
            dry_run=is_preview,
            folder=upload.mail_folder,
            format_name=upload.format_name,
            is_upload=True,
            progress=_reporter(upload),
        )
    except Refused as error:
        _finish(upload, Upload.State.FAILED, error=str(error))
    except OperationalError:
        raise  # A busy database: the lease runs out, and the worker tries again.
    except Exception:
        logger.exception("An import failed.")
        _finish(upload, Upload.State.FAILED, error=_("It failed unexpectedly. The log says why."))
    else:
        state = Upload.State.READY if is_preview else Upload.State.DONE
        _finish(upload, state, report=report_in_full(report))


def _finish(upload: Upload, state: Upload.State, **fields: Any) -> None:
    Upload.objects.filter(pk=upload.pk).update(state=state, work_at=None, **fields)
    if state != Upload.State.READY:
        shutil.rmtree(upload.shelf, ignore_errors=True)


def _reporter(upload: Upload) -> Progress:
    last = time.monotonic()

    def report(stage: Stage, done: int, total: int) -> None:
        nonlocal last
        if time.monotonic() - last < _SECONDS_BETWEEN_REPORTS:
            return
        last = time.monotonic()
        if not Upload.objects.filter(pk=upload.pk).update(
            stage=stage, percent=100 * done // max(total, 1), work_at=timezone.now() + _LEASE
        ):
            raise Stale  # It was cancelled.

    return report


def _file_name(file: "UploadedFile[bytes]") -> str:
    """Return the file's name, cut short enough for any file system in any script."""
    name = PurePosixPath(one_line(str(file.name)))
    return (name.stem.lstrip(".")[:50] or "file") + name.suffix[:10]
