import gc
import shutil
import subprocess
from contextlib import suppress
from importlib import import_module
from pkgutil import walk_packages

import pytest
from django import conf
from django.test import Client
from hypothesis import HealthCheck, settings

from assistant_site.core.models import User
from tests.support.outside import ROOT, program

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    max_examples=60,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")


def pytest_collection_finish():
    # Hypothesis draws on the constants of loaded modules, so a late one would change its examples.
    for package in ("assistant_site", "tasks_app", "series_app", "memory_app", "mail_app"):
        for module in walk_packages([str(ROOT / package)], f"{package}."):
            if not module.name.endswith((".__main__", ".wsgi")):  # These are programs.
                with suppress(ModuleNotFoundError):  # It needs an extra.
                    import_module(module.name)
    gc.freeze()  # Or each collection would walk thousands of collected tests.
    gc.set_threshold(20_000)


@pytest.fixture(autouse=True)
def no_files_left_behind():
    """A test's rows are rolled back, but the files that they held would stay for the next."""
    folder = conf.settings.MEDIA_ROOT
    yield
    shutil.rmtree(folder, ignore_errors=True)


@pytest.fixture
def nadia(db):
    """The first account, which manages the household."""
    return User.objects.create_user("nadia", time_zone="Europe/Berlin", is_superuser=True)


@pytest.fixture
def tom(db):
    """Another member, who shares nothing with Nadia until a test says so."""
    return User.objects.create_user("tom", time_zone="Europe/Berlin")


@pytest.fixture
def client_of():
    def logged_in(user):
        client = Client()
        client.force_login(user)
        return client

    return logged_in


@pytest.fixture
def as_nadia(client_of, nadia):
    return client_of(nadia)


@pytest.fixture
def as_tom(client_of, tom):
    return client_of(tom)


@pytest.fixture
def certificate(tmp_path):
    command = [program("openssl"), "req", "-x509", "-noenc", "-subj", "/CN=localhost"]
    command += ["-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:prime256v1"]
    command += ["-addext", "subjectAltName=IP:127.0.0.1", "-keyout", "key.pem", "-out", "own.pem"]
    subprocess.run(command, cwd=tmp_path, check=True, capture_output=True)
    return tmp_path / "own.pem"
