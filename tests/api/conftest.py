import pytest

from tests.support.api import Program, furnish


@pytest.fixture
def full(nadia):
    return Program.of(nadia, "full", "Phone")


@pytest.fixture
def suggester(nadia):
    return Program.of(nadia, "suggest", "Assistant")


@pytest.fixture
def reader(nadia):
    return Program.of(nadia, "read", "Dashboard")


@pytest.fixture
def hers(nadia):
    return furnish(nadia, "fern")
