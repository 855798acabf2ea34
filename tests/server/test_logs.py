import errno
import logging

import pytest

from assistant_site.server.logs import DiscreetFormatter

MAIL_TEXT = "Your test results are ready"


def line(message, error=None):
    raised = error and (type(error), error, error.__traceback__)
    record = logging.LogRecord("any", logging.ERROR, __file__, 1, message, (), raised)
    return DiscreetFormatter().format(record)


@pytest.mark.parametrize(
    ("message", "logged"),
    [
        ("Not Found: /feed/Zk3-q_9ZZk3q9ZZk3q9ZZk3q9Z.ics", "Not Found: /feed/[hidden].ics"),
        ('"GET /memory/?q=bank+pin HTTP/1.1" 200', '"GET /memory/?[hidden] HTTP/1.1" 200'),
        ("Not Found: /tasks/12/done/", "Not Found: /tasks/12/done/"),
    ],
)
def test_tokens_and_searches_are_hidden_in_addresses(message, logged):
    assert line(message) == logged


def test_an_error_keeps_its_kind_place_and_cause_but_not_what_it_quoted():
    def judge():
        try:
            int(MAIL_TEXT)
        except ValueError as error:
            raise LookupError(MAIL_TEXT) from error

    with pytest.raises(LookupError) as raised:
        judge()
    logged = line("failed", raised.value)
    assert MAIL_TEXT not in logged
    assert all(word in logged for word in ["ValueError", "LookupError", "in judge"])


def test_a_fault_of_the_machine_is_told_without_the_name_of_the_file():
    logged = line("failed", OSError(errno.ENOSPC, "No space left on device", "divorce.mbox"))
    assert logged.endswith("OSError: No space left on device")
