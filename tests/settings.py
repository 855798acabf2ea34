"""The product's settings, on a throw-away data folder."""

import atexit
import os
import shutil
import tempfile

_data_dir = tempfile.mkdtemp(prefix="forenoon-test-")
atexit.register(shutil.rmtree, _data_dir, ignore_errors=True)
os.environ["FORENOON_DATA_DIR"] = _data_dir

from assistant_site.settings import *  # noqa: E402, F403
from assistant_site.settings import DATA_DIR, DATABASES  # noqa: E402

PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
if "sqlite" in DATABASES["default"]["ENGINE"]:
    # A file, as in real use: threads lock an in-memory database in another way.
    DATABASES["default"]["TEST"] = {"NAME": DATA_DIR / "test.sqlite3"}
