"""Every route and tool, found by introspection, so that a new one is tried unasked."""

from contextlib import contextmanager
from dataclasses import asdict
from datetime import time

import jsonschema_rs
import pytest
from django.db import transaction
from django.urls import reverse

from assistant_site.api.v1.urls import api
from memory_app.models import Memory
from series_app.models import Series
from tasks_app.models import Task, TaskList
from tests.support.api import Program, furnish, stored_data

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
    "/mail/{mail_id}/correct": {"mark": "neither"},
}
_ARGUMENTS = {"text": "Buy milk", "query": "boiler code", "answer": "generate"}
# These have nothing to act on until another route has been called.
_STALE_AT_FIRST = {"confirm", "redo", "reopen", "resume", "restore"}


@pytest.fixture
def his(tom):
    return furnish(tom, HIS_WORD)


@contextmanager
def taken_back():
    with transaction.atomic():
        yield
        transaction.set_rollback(True)


def send(program, method, path, ids):
    body = None if method in ("GET", "DELETE") else _BODIES.get(path)
    query = _QUERIES.get(path, {}) if method == "GET" else {}
    return program.send(method, path.format(**asdict(ids)), body, query_params=query)


def tool_calls(program, ids):
    """Each tool that the program is offered, with the arguments that it requires."""
    known = {**_ARGUMENTS, **asdict(ids)}
    return [
        (tool, {name: known[name] for name in tool["inputSchema"].get("required", ())})
        for tool in program.rpc("tools/list").json()["result"]["tools"]
    ]


@pytest.mark.parametrize("credential", ["nothing", "a wrong token", "a session"])
def test_without_a_token_everything_is_refused(nadia, hers, full, credential):
    stranger = Program("forenoon_wrong" if credential == "a wrong token" else None)
    if credential == "a session":
        stranger.client.force_login(nadia)
    before = stored_data()

    responses = [send(stranger, *route, hers) for route in ROUTES] + [stranger.rpc("tools/list")]
    for tool, arguments in tool_calls(full, hers):
        responses.append(stranger.rpc("tools/call", {"name": tool["name"], "arguments": arguments}))

    assert len(responses) > 50
    for response in responses:
        assert (response.status_code, response.json()["code"]) == (401, "unauthorised")
        assert response["WWW-Authenticate"] == "Bearer"
    assert stored_data() == before


def test_with_a_full_token_everything_works_and_shows_nothing_of_anothers(full, hers, his):
    for method, path in ROUTES:
        with taken_back():
            response = send(full, method, path, hers)
        expected = {409} if path.rpartition("/")[2] in _STALE_AT_FIRST else {200, 201}
        assert response.status_code in expected, (method, path, response.text)
        assert HIS_WORD not in response.text
    for tool, arguments in tool_calls(full, hers):
        with taken_back():
            assert HIS_WORD not in str(full.tool(tool["name"], **arguments))


def test_no_get_and_no_read_only_tool_changes_anything(full, hers):
    before = stored_data()
    for method, path in ROUTES:
        if method == "GET":
            assert send(full, method, path, hers).status_code == 200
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
    assert HIS_WORD not in str([response.text for response in responses.values()]) + str(results)
    refused_reads = [r for r in ROUTES if r[0] == "GET" and responses[r].status_code != 200]
    assert refused_reads == [("GET", "/mail/{mail_id}/text")]
    tools = {name for name, result in results.items() if "needs the scope" not in str(result)}
    assert tools == {tool["name"] for tool, _arguments in tool_calls(program, ids)}
    return {r[1] for r in ROUTES if r[0] != "GET" and responses[r].status_code != 403}, tools


def test_a_read_token_changes_nothing_and_records_no_recall(reader, full, hers, his):
    before = stored_data()

    routes, tools = allowed(reader, full, hers)

    assert routes == {"/memories/recall", "/memories/block"}
    assert tools.isdisjoint({"capture", "remember", "finish_task", "answer_warning"})
    assert stored_data() == before


def test_a_suggest_token_adds_only_candidates_and_episodes(suggester, full, hers, his):
    tasks, memories = (list(model.objects.values_list("pk", flat=True)) for model in (Task, Memory))
    before = stored_data()

    routes, tools = allowed(suggester, full, hers)

    assert routes == {"/capture", "/tasks", "/memories", "/memories/recall", "/memories/block"}
    assert tools.isdisjoint({"finish_task", "answer_warning"})
    assert [task.status for task in Task.objects.exclude(pk__in=tasks)] == ["candidate"] * 3
    assert [each.kind for each in Memory.objects.exclude(pk__in=memories)] == ["episode"] * 2
    after = stored_data()
    assert after[Task._meta.label][: len(tasks)] == before[Task._meta.label]
    for model in (Series, TaskList):
        assert after[model._meta.label] == before[model._meta.label]


@pytest.mark.parametrize("scope", ["read", "suggest", "full"])
def test_another_persons_ids_look_like_ids_that_do_not_exist(nadia, full, hers, his, scope):
    program, before = Program.of(nadia, scope), stored_data()
    nobodys = type(his)(**dict.fromkeys(asdict(his), 10**6) | {"key": "1000000:2030-01-01"})

    for method, path in (route for route in ROUTES if "{" in route[1]):
        response = send(program, method, path, his)
        assert response.status_code in ((404,) if scope == "full" else (403, 404)), path
        assert response.json() == send(program, method, path, nobodys).json()
    calls = zip(tool_calls(full, his), tool_calls(full, nobodys), strict=True)
    for (tool, with_his), (_tool, with_nobodys) in calls:
        if with_his != with_nobodys:
            result = program.try_tool(tool["name"], **with_his)
            assert result["isError"]
            assert result == program.try_tool(tool["name"], **with_nobodys)

    assert stored_data() == before


def test_another_persons_ids_and_names_in_a_body_are_refused(full, hers, his):
    described, before, tried = full.get("/openapi.json"), stored_data(), set()
    foreign = {"parent": his.task_id, "supersedes": his.memory_id, "assignee": "tom", "owner": 2}
    for method, path in ROUTES:
        operation = described["paths"][f"/api/v1{path}"][method.lower()]
        fields = body_fields(operation, described)
        numbers = {name for name, schema in fields.items() if "integer" in str(schema)}
        assert numbers <= {*foreign, "weight", "lead_days", "limit", "budget"}, "is it an id?"
        for name in foreign.keys() & {*fields, "owner"} if fields else ():
            body = {**_BODIES.get(path, {}), name: foreign[name]}
            response = full.send(method, path.format(**asdict(hers)), body)
            assert response.status_code in (404, 422), (path, name)
            tried.add(name)

    assert tried == foreign.keys()
    assert full.send("GET", f"/tasks?list={HIS_WORD}+list").status_code == 404
    assert stored_data() == before


def body_fields(operation, described):
    if "requestBody" not in operation:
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


@pytest.fixture
def timed(hers):
    Task.objects.exclude(due_on=None).update(due_time=time(15, 30))
    Series.objects.update(due_time=time(7, 5))
    return hers


def mismatches(schema, value):
    validator = jsonschema_rs.Draft202012Validator(schema, validate_formats=True)
    return [error.message for error in validator.iter_errors(value)]


def test_every_answer_of_the_api_matches_its_schema_formats_included(full, timed):
    described = full.get("/openapi.json")
    for method, path in ROUTES:
        with taken_back():
            response = send(full, method, path, timed)
        answers = described["paths"][f"/api/v1{path}"][method.lower()]["responses"]
        answer = answers.get(str(response.status_code), answers["default"])
        schema = answer["content"]["application/json"]["schema"]
        whole = {**schema, "components": described["components"]}
        assert mismatches(whole, response.json()) == [], (method, path)
    assert full.get("/tasks/{task_id}".format(**asdict(timed)))["due_time"] == "15:30:00"


def test_every_result_of_a_tool_matches_its_schema_formats_included(full, timed):
    for tool, arguments in tool_calls(full, timed):
        with taken_back():
            result = full.tool(tool["name"], **arguments)
        assert mismatches(tool["outputSchema"], result) == [], tool["name"]
