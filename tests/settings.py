"""The product's settings, on a throw-away data folder and none of the machine's own settings."""

import atexit
import os
import shutil
import tempfile

_data_dir = tempfile.mkdtemp(prefix="forenoon-test-")
atexit.register(shutil.rmtree, _data_dir, ignore_errors=True)

for _name in [name for name in os.environ if name.startswith("FORENOON_")]:
    if not _name.startswith(("FORENOON_REFERENCE_", "FORENOON_TEST_")):
        del os.environ[_name]
os.environ["FORENOON_DATA_DIR"] = _data_dir

# Django makes a test database beside the one that DATABASE_URL names. Commands that tests start
# would use that one itself, so the address is handed down under another name.
os.environ["DATABASE_URL"] = os.environ.setdefault(
    "FORENOON_TEST_DATABASE_URL", os.environ.get("DATABASE_URL", "")
)

from assistant_site.settings import *  # noqa: E402, F403
from assistant_site.settings import DATA_DIR, DATABASES  # noqa: E402

del os.environ["DATABASE_URL"]

PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
RERANKING_MODEL = ""  # Or every test that embeds a memory would download it.
WHITENOISE_AUTOREFRESH = True  # Otherwise each test's client would list every static file anew.
DATABASES["default"]["CONN_MAX_AGE"] = 0
if "sqlite" in DATABASES["default"]["ENGINE"]:
    # A file, as in real use: threads lock an in-memory database in another way.
    DATABASES["default"]["TEST"] = {"NAME": DATA_DIR / "test.sqlite3"}
    # Its rows need not outlive a power cut. Servers that tests start keep the real setting.
    DATABASES["default"]["OPTIONS"]["init_command"] += "PRAGMA synchronous=OFF;"
