"""Everything in one zip: the JSON that `import` reads back, and the forms that people read."""

import zipfile
from typing import IO

from assistant_site.core.models import User
from assistant_site.transfer.exporting import everything, memories, tasks
from assistant_site.transfer.readers.own_export import JSON_NAME, TABLE_NAME


def write(user: User, file: IO[bytes]) -> dict[str, int]:
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        with archive.open(JSON_NAME, "w", force_zip64=True) as member:
            counts = everything.write(user, member)
        with archive.open(TABLE_NAME, "w") as member:
            tasks.write(user, member)
        memories.add_to(archive, user)
    return counts
