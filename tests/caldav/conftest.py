from datetime import UTC, datetime

import pytest

from tasks_app.actions import add_list
from tests.support.phones import Phone


@pytest.fixture
def wednesday(time_machine):
    """4 March 2026, at nine in Berlin."""
    time_machine.move_to(datetime(2026, 3, 4, 8, 0, 0, 1, tzinfo=UTC))


@pytest.fixture
def phone(wednesday, nadia):
    return Phone(nadia)


@pytest.fixture
def home(nadia, tom):
    """A list of Nadia's that Tom shares."""
    return add_list(user=nadia, name="Home", members=[tom]).subject
