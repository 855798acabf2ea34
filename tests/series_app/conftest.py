import pytest

from assistant_site.core.models import User
from tasks_app.actions import add_list
from tests.support.series import moment


@pytest.fixture
def clock(time_machine):
    """Starts on Wednesday 4 March 2026. Call it with a local time to go there."""

    def move_to(text, zone="Europe/Berlin"):
        time_machine.move_to(moment(text, zone))

    move_to("2026-03-04 09:00")
    return move_to


@pytest.fixture
def sam(db):
    return User.objects.create_user("sam", time_zone="Europe/Berlin")


@pytest.fixture
def flat(nadia, tom, sam):
    """A list of Nadia's that Tom and Sam share."""
    return add_list(user=nadia, name="Flat", members=[tom, sam]).subject
