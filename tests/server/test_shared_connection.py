"""The threads of a real server use one connection in turn, and leave nothing in it."""

import httpx2
import pytest

from tests.support.outside import ROOT


def test_a_request_that_dies_in_a_transaction_or_a_stream_leaves_a_clean_connection(site):
    site.env["DJANGO_SETTINGS_MODULE"] = "tests.support.faulty_settings"
    site.env["PYTHONPATH"] = str(ROOT)
    visitor = site.start().logged_in()

    def assert_saves_only(text):
        assert visitor.submit("/add/", {"text": text}).status_code == 303
        assert (text,) in site.query("SELECT text FROM tasks_app_task")
        assert site.query("SELECT first_name FROM core_user") == [("",)]

    assert visitor.get("/failing").status_code == 500
    assert_saves_only("Milk")
    with pytest.raises(httpx2.TransportError):
        visitor.get("/failing_stream")
    assert_saves_only("Eggs")
    with visitor.stream("GET", "/endless_stream") as abandoned:
        next(abandoned.iter_raw())
        assert "Half" not in visitor.get("/settings/").text  # By a connection of its own.
    assert_saves_only("Bread")
    assert_saves_only("Tea")
