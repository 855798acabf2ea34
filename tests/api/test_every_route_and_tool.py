"""Every route and tool, found by introspection, so that a new one is tried unasked."""

from contextlib import contextmanager
from dataclasses import asdict, replace
from datetime import time

import jsonschema_rs
import pytest
from django.db import transaction
from django.urls import reverse

from assistant_site.api.v1.urls import api
from memory_app.actions import add_memory, share_note
from memory_app.files import memory_files
from memory_app.models import Memory
from series_app.actions import add_series
from series_app.models import Series
from tasks_app.actions import add_list, add_task, share_list
from tasks_app.files import task_files
from tasks_app.models import Task, TaskList
from tests.support.api import Program, furnish_fully, stored_data, text_file

HIS_WORD = "quokka"
_PATHS = api.get_openapi_schema(path_prefix="/")["paths"]
ROUTES = [(method.upper(), path) for path, operations in _PATHS.items() for method in operations]

# What a route needs beyond its path in order to succeed.
_QUERIES = {
    "/series/preview": {"rule": "FREQ=DAILY"},
    "/memories/recall": {"q": "boiler code"},
    "/memories/block": {"q": "boiler code"},
}
_BODIES = {
    "/capture": {"text": "Buy milk"},
    "/tasks": {"text": "Buy milk"},
    "/tasks/{task_id}": {"weight": 3},
    "/series": {"name": "Bins", "rule": "FREQ=DAILY"},
    "/series/{series_id}": {"weight": 3},
    "/memories": {"text": "The gate sticks"},
    "/memories/{memory_id}": {"text": "The gate sticks"},
    "/memories/{memory_id}/supersede": {"text": "The gate sticks"},
    "/memories/recall": {"q": "boiler code"},
    "/memories/block": {"q": "boiler code"},
    "/memories/{memory_id}/share": {"list": "fern list"},
    "/lists": {"name": "Garden"},
    "/lists/{list_id}": {"colour": "pink"},
    "/absences": {"first": "2090-03-04", "last": "2090-03-05"},
    "/absences/{absence_id}": {"first": "2090-03-04", "last": "2090-03-05"},
    "/mail/{mail_id}/keep": {"attachments": [0]},
    "/mail/{mail_id}/correct": {"mark": "neither"},
}
_ARGUMENTS = {"text": "Buy milk", "query": "boiler code", "answer": "generate", "take": True}
_OPTIONS = {"update_task": {"weight": 3}, "correct_mail": {"mark": "neither"}}
# These have nothing to act on until another route has been called.
_STALE_AT_FIRST = {"confirm", "redo", "reopen", "resume", "restore", "back", "split", "unshare"}
_READING_TOOLS = {
    *("today", "upcoming", "search", "list_tasks", "series_due", "mail_that_matters"),
    *("recall", "recall_block"),
}


@pytest.fixture
def hers(nadia):
    return furnish_fully(nadia, "fern")


@pytest.fixture
def his(tom):
    return furnish_fully(tom, HIS_WORD)


@contextmanager
def taken_back():
    with transaction.atomic():
        yield
        transaction.set_rollback(True)


def send(program, method, path, ids):
    if method == "POST" and path.endswith("/files"):
        return program.upload(path.format(**asdict(ids)), text_file("moss"))
    body = None if method in ("GET", "DELETE") else body_for(path, ids)
    query = _QUERIES.get(path, {}) if method == "GET" else {}
    return program.send(method, path.format(**asdict(ids)), body, query_params=query)


def body_for(path, ids):
    return {"keys": [str(ids.request_key)]} if path.endswith("}/tasks") else _BODIES.get(path)


def text_of(response):
    return response.getvalue().decode()


def tool_calls(program, ids):
    """Each tool that the program is offered, with the arguments that it requires."""
    known = {**_ARGUMENTS, **asdict(ids)}
    return [
        (
            tool,
            {name: known[name] for name in tool["inputSchema"].get("required", ())}
            | _OPTIONS.get(tool["name"], {}),
        )
        for tool in program.rpc("tools/list").json()["result"]["tools"]
    ]


def mismatches(schema, value):
    validator = jsonschema_rs.Draft202012Validator(schema, validate_formats=True)
    return [error.message for error in validator.iter_errors(value)]


def test_without_a_token_everything_is_refused(nadia, hers, full):
    with_a_session = Program()
    with_a_session.client.force_login(nadia)
    before, calls, responses = stored_data(), tool_calls(full, hers), []

    for stranger in (Program(), Program("forenoon_wrong"), with_a_session):
        responses += [send(stranger, *route, hers) for route in ROUTES]
        responses.append(stranger.rpc("tools/list"))
        for tool, arguments in calls:
            call = {"name": tool["name"], "arguments": arguments}
            responses.append(stranger.rpc("tools/call", call))

    assert len(responses) > 150
    for response in responses:
        assert (response.status_code, response.json()["code"]) == (401, "unauthorised")
        assert response["WWW-Authenticate"] == "Bearer"
    assert stored_data() == before


def test_everything_works_as_described_and_shows_nothing_of_anothers(full, hers, his):
    Task.objects.exclude(due_on=None).update(due_time=time(15, 30))
    Series.objects.update(due_time=time(7, 5))
    described = full.get("/openapi.json")

    for method, path in ROUTES:
        with taken_back():
            response = send(full, method, path, hers)
        expected = {409} if path.rpartition("/")[2] in _STALE_AT_FIRST else {200, 201}
        assert response.status_code in expected, (method, path, response.text)
        assert HIS_WORD not in text_of(response)
        if not response.streaming:
            answers = described["paths"][f"/api/v1{path}"][method.lower()]["responses"]
            answer = answers.get(str(response.status_code), answers["default"])
            schema = answer["content"]["application/json"]["schema"]
            whole = {**schema, "components": described["components"]}
            assert mismatches(whole, response.json()) == [], (method, path)
    for tool, arguments in tool_calls(full, hers):
        with taken_back():
            result = full.tool(tool["name"], **arguments)
        assert HIS_WORD not in str(result)
        assert mismatches(tool["outputSchema"], result) == [], tool["name"]
        if "query" in tool["inputSchema"].get("properties", ()):
            assert HIS_WORD not in str(full.tool(tool["name"], query=HIS_WORD))
    assert full.get(f"/tasks/{hers.task_id}")["due_time"] == "15:30:00"


def test_a_shared_list_shows_only_what_is_on_it_and_only_while_it_is_shared(nadia, tom, full, his):
    home = add_list(user=tom, name="Home", members=[nadia]).subject
    task = add_task(user=tom, text="Feed the wombat", task_list=home, due_on=tom.today()).subject
    series = add_series(user=tom, name="Wombat", rule="FREQ=DAILY", task_list=home).subject
    note = add_memory(user=tom, text=f"The boiler code is wombat until {his.day}").subject
    share_note(user=tom, memory_id=note.pk, list_id=home.pk)
    [task_file], [note_file] = (
        held.add(user=tom, holder_id=row.pk, files=[text_file("wombat")]).subject
        for held, row in ((task_files, task), (memory_files, note))
    )
    rows = {"task_id": task, "series_id": series, "memory_id": note}
    rows |= {"task_file_id": task_file, "memory_file_id": note_file}
    shared = replace(his, **{name: row.pk for name, row in rows.items()})

    def read_everything():
        seen = {
            path: text_of(send(full, method, path, shared))
            for method, path in ROUTES
            if method == "GET"
        }
        seen |= {name: str(full.tool(name, **arguments)) for name, arguments in reading}
        assert HIS_WORD not in str(seen)
        return {place for place, text in seen.items() if "wombat" in text.lower()}

    calls = tool_calls(full, shared)
    reading = [(tool["name"], given) for tool, given in calls if tool["name"] in _READING_TOOLS]
    by_id = {
        path
        for method, path in ROUTES
        if method == "GET" and any(f"{{{name}}}" in path for name in rows)
    }
    assert read_everything() >= {*by_id, "/memories", "search", "upcoming", "recall_block"}
    assert full.send("PATCH", f"/lists/{home.pk}", {"members": []}).status_code == 404
    assert full.send("DELETE", f"/lists/{home.pk}").status_code == 404

    share_list(user=tom, list_id=home.pk, members=[])
    before = stored_data()

    assert read_everything() == set()
    for method, path in ROUTES:
        if any(f"{{{name}}}" in path for name in rows):
            assert send(full, method, path, shared).status_code == 404, (method, path)
    assert stored_data() == before


def test_no_get_and_no_read_only_tool_changes_anything(full, hers):
    before = stored_data()
    for method, path in ROUTES:
        if method == "GET":
            response = send(full, method, path, hers)
            assert (response.status_code, bool(text_of(response))) == (200, True)
    for tool, arguments in tool_calls(full, hers):
        if tool["annotations"]["readOnlyHint"]:
            full.tool(tool["name"], **arguments)

    assert stored_data() == before


def allowed(program, full, ids):
    """The routes other than GETs, and the tools, that the program is not refused."""
    responses = {route: send(program, *route, ids) for route in ROUTES}
    results = {
        tool["name"]: program.try_tool(tool["name"], **arguments)
        for tool, arguments in tool_calls(full, ids)
    }
    assert HIS_WORD not in str(list(map(text_of, responses.values()))) + str(results)
    refused_reads = [r for r in ROUTES if r[0] == "GET" and responses[r].status_code != 200]
    assert {path for _method, path in refused_reads} == {
        *(
            "/mail/{mail_id}/text",
            "/tasks/files/{task_file_id}",
            "/memories/files/{memory_file_id}",
        ),
        "/mail/{mail_id}/attachments/{position}",
    }
    tools = {name for name, result in results.items() if "needs the scope" not in str(result)}
    assert tools == {tool["name"] for tool, _arguments in tool_calls(program, ids)}
    return {r[1] for r in ROUTES if r[0] != "GET" and responses[r].status_code != 403}, tools


def test_a_read_token_changes_nothing_and_records_no_recall(reader, full, hers, his):
    before = stored_data()

    routes, tools = allowed(reader, full, hers)

    assert routes == {"/memories/recall", "/memories/block"}
    assert tools == _READING_TOOLS
    assert stored_data() == before


def test_a_suggest_token_adds_only_candidates_and_episodes(suggester, full, hers, his):
    tasks, memories = (list(model.objects.values_list("pk", flat=True)) for model in (Task, Memory))
    before = stored_data()

    routes, tools = allowed(suggester, full, hers)

    assert routes == {"/capture", "/tasks", "/memories", "/memories/recall", "/memories/block"}
    assert tools == {*_READING_TOOLS, "capture", "remember"}
    assert [task.status for task in Task.objects.exclude(pk__in=tasks)] == ["candidate"] * 3
    assert [each.kind for each in Memory.objects.exclude(pk__in=memories)] == ["episode"] * 2
    after = stored_data()
    assert after[Task._meta.label][: len(tasks)] == before[Task._meta.label]
    for model in (Series, TaskList):
        assert after[model._meta.label] == before[model._meta.label]


def test_another_persons_ids_look_like_ids_that_do_not_exist(full, suggester, reader, hers, his):
    before = stored_data()
    unknown = dict.fromkeys(asdict(his), 10**6) | {"key": "1000000:2030-01-01", "day": his.day}
    nobodys = type(his)(**unknown)
    calls = list(zip(tool_calls(full, his), tool_calls(full, nobodys), strict=True))

    for program in (full, suggester, reader):
        for method, path in (route for route in ROUTES if "{" in route[1]):
            response = send(program, method, path, his)
            assert response.status_code in ((404,) if program is full else (403, 404)), path
            assert response.json() == send(program, method, path, nobodys).json()
        for (tool, with_his), (_tool, with_nobodys) in calls:
            if with_his != with_nobodys:
                result = program.try_tool(tool["name"], **with_his)
                assert result["isError"]
                assert result == program.try_tool(tool["name"], **with_nobodys)

    assert stored_data() == before


def test_another_persons_ids_and_names_in_a_body_are_refused(full, hers, his):
    described, before, tried = full.get("/openapi.json"), stored_data(), set()
    foreign = {"parent": his.task_id, "supersedes": his.memory_id, "assignee": "tom", "owner": 2}
    foreign["arrangements"] = [{"series": his.series_id, "choice": "skip"}]
    foreign["takers"] = ["nadia", "tom"]
    quantities = {
        "attachments",
        "weight",
        "lead_days",
        "limit",
        "budget",
        "remind_before",
        "season_from",
        "season_to",
    }
    for method, path in ROUTES:
        operation = described["paths"][f"/api/v1{path}"][method.lower()]
        fields = body_fields(operation, described)
        numbers = {name for name, schema in fields.items() if "integer" in str(schema)}
        assert numbers <= {*foreign, *quantities}, "is it an id?"
        for name in foreign.keys() & {*fields, "owner"} if fields else ():
            body = {**(body_for(path, hers) or {}), name: foreign[name]}
            response = full.send(method, path.format(**asdict(hers)), body)
            assert response.status_code in (404, 422), (path, name)
            tried.add(name)

    assert tried == foreign.keys()
    for path in ("/tasks", "/memories"):
        assert full.send("GET", f"{path}?list={HIS_WORD}+list").status_code == 404
    sharing = full.send("POST", f"/memories/{hers.memory_id}/share", {"list": f"{HIS_WORD} list"})
    assert sharing.status_code == 404
    assert full.try_tool("update_task", task_id=hers.task_id, assignee="tom")["isError"]
    assert stored_data() == before


def body_fields(operation, described):
    if "application/json" not in operation.get("requestBody", {}).get("content", ()):
        return {}
    schema = operation["requestBody"]["content"]["application/json"]["schema"]
    name = schema.get("allOf", [schema])[0]["$ref"].rpartition("/")[2]
    return described["components"]["schemas"][name]["properties"]


def test_the_description_is_behind_the_login(client, as_nadia, reader):
    assert client.get(reverse("api:reference")).url.startswith(reverse("login"))
    assert client.get(reverse("api:openapi")).status_code == 401
    assert as_nadia.get(reverse("api:openapi")).json() == reader.get("/openapi.json")

    page = as_nadia.get(reverse("api:reference")).text
    for method, path in ROUTES:
        assert f"<strong>{method}</strong> {path}<" in page
