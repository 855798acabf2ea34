"""Files to put on tasks and memories, and a store for them that each test has to itself."""

import base64

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from assistant_site.core.files import store

BILL = b"%PDF-1.4\nPlease pay 81.20\n"
PHOTO = base64.b64decode(  # A PNG of one pixel.
    "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNkYPhfDwAChwGA60e6kgAAAABJRU5ErkJggg=="
)


@pytest.fixture(autouse=True)
def own_store(settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path / "store"


def upload(client, holder, files):
    chosen = [SimpleUploadedFile(name, content) for name, content in files.items()]
    response = client.post(f"{holder.get_absolute_url()}files/", {"files": chosen})
    client.cookies.pop("messages", None)  # As if the next page had shown the toast.
    return response


def on_disk():
    """The contents of the store's files, sorted."""
    return sorted(filter(None, (path.read_bytes() for path in store.folder().glob("*"))))
