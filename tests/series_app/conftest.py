import pytest

from tests.support.series import moment


@pytest.fixture
def clock(time_machine):
    """Starts on Wednesday 4 March 2026. Call it with a local time to go there."""

    def move_to(text, zone="Europe/Berlin"):
        time_machine.move_to(moment(text, zone))

    move_to("2026-03-04 09:00")
    return move_to
