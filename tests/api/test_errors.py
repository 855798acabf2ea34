import json

import pytest
from django.db import OperationalError

from tests.support.api import stored_data

FORM = "application/x-www-form-urlencoded"


def problem(response, status):
    assert response.status_code == status, response.text
    assert response.json().keys() == {"code", "message", "fields"}
    return response.json()


@pytest.mark.parametrize(
    ("route", "body", "field"),
    [
        ("/tasks", {}, "text"),
        ("/tasks", {"text": " ", "list": "New"}, "text"),
        ("/tasks", {"text": "a\0b"}, "text"),
        ("/tasks", {"text": "a\ud800"}, "text"),
        ("/tasks", {"text": "x" * 1001}, "text"),
        ("/tasks", {"text": "x", "deu": "2031-03-04"}, "deu"),
        ("/tasks", {"text": "x", "status": "done"}, "status"),
        ("/tasks", {"text": "x", "due": "03/04/2031"}, "due"),
        ("/tasks", {"text": "x", "due": "2031-02-30"}, "due"),
        ("/tasks", {"text": "x", "due": 0}, "due"),
        ("/tasks", {"text": "x", "due": "9999-01-01"}, "due"),
        ("/tasks", {"text": "x", "due": "2031-03-04", "due_time": "09:00Z"}, "due_time"),
        ("/tasks", {"text": "x", "weight": 4}, "weight"),
        ("/tasks", {"text": "x", "parent": True}, "parent"),
        ("/tasks", ["x"], "body"),
        ("/capture", {"text": ""}, "text"),
        ("/series", {"name": "x", "rule": "often"}, "rule"),
        ("/series", {"name": "x", "rule": "FREQ=DAILY", "start": "0001-01-01"}, "start"),
        ("/series/due/tomorrow/generate", {}, "key"),
        ("/memories", {"text": "x", "category": "rumour"}, "category"),
    ],
)
def test_a_wrong_value_is_named_and_nothing_is_written(full, route, body, field):
    before = stored_data()
    found = problem(full.send("POST", route, body), 422)

    assert list(found["fields"]) == [field]
    assert found["message"].startswith(f"{field}: ")
    assert stored_data() == before


@pytest.mark.parametrize(
    "query", ["limit=0", "limit=501", "offset=-1", "show=soon", "q=%00", "status=done"]
)
def test_a_wrong_parameter_is_named(reader, query):
    found = problem(reader.send("GET", f"/tasks?{query}"), 422)
    assert list(found["fields"]) == [query.partition("=")[0]]


def test_a_field_of_the_body_is_not_passed_over_in_the_address(full):
    before = stored_data()
    found = problem(full.send("POST", "/capture?dry_run=true", {"text": "Milk"}), 422)

    assert list(found["fields"]) == ["dry_run"]
    assert stored_data() == before


def test_a_parameter_that_only_defeats_a_cache_is_let_by(reader):
    assert reader.get("/tasks", _="1766678400", limit=1)["items"] == []


@pytest.mark.parametrize(
    ("body", "status"),
    [(b"{'text'", 400), (b"\xe9", 400), (b"[" * 100_000, 400), (b" " * 3_000_000, 413)],
    ids=["broken", "not UTF-8", "too deep", "too large"],
)
@pytest.mark.parametrize("content_type", ["application/json", FORM])
def test_a_body_that_cannot_be_read_is_refused(full, body, status, content_type):
    problem(full.client.post("/api/v1/tasks", body, content_type), status)


def test_json_is_read_whatever_type_curl_gave_it(full):
    body = json.dumps({"text": "Milk", "notes": "this & " * 1001})
    assert full.client.post("/api/v1/tasks/", body, FORM).status_code == 201


def test_an_unknown_route_or_method_has_the_same_shape(full):
    assert "/api/v1/docs" in problem(full.send("GET", "/chores"), 404)["message"]
    problem(full.send("GET", "/"), 404)
    problem(full.send("GET", "/tasks/a%0Ab"), 404)
    problem(full.send("GET", f"/tasks/{10**30}"), 404)
    problem(full.client.get("/mcp"), 405)
    problem(response := full.send("DELETE", "/today"), 405)
    assert response["Allow"] == "GET"


@pytest.mark.parametrize(("error", "status"), [(OperationalError, 503), (KeyError, 500)])
def test_a_failure_is_logged_and_gives_nothing_away(full, monkeypatch, caplog, error, status):
    def fail(user):
        raise error("private words")

    monkeypatch.setattr("assistant_site.api.queries.today", fail)

    found = problem(full.send("GET", "/today"), status)
    assert "private" not in str(found)
    assert full.try_tool("today")["content"][0]["text"].endswith(found["message"])
    assert sum(bool(record.exc_info) for record in caplog.records) == 2
