"""The MCP SDKs' own clients, and schemathesis, against real processes."""

import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import anyio
import httpx2
from mcp import Client, StdioServerParameters
from mcp.client.streamable_http import streamable_http_client

from tests.support.outside import ROOT, npm_project, program


def bearer(site, name, *options):
    return {"Authorization": f"Bearer {site.run('token', 'add', name, *options).stdout.strip()}"}


async def call_every_tool(client):
    """The client checks each result against the tool's output schema."""
    uncalled = {tool.name for tool in (await client.list_tools()).tools}

    async def call(name, **arguments):
        result = await client.call_tool(name, arguments)
        assert not result.is_error, result.content
        uncalled.discard(name)
        return result.structured_content

    task = (await call("capture", text="pay rent today"))["result"]
    await call("capture", text="water the ferns every day")
    assert (await call("today"))["counts"]["due_today"] == 1
    [listed] = (await call("list_tasks", show="open"))["items"]
    assert listed["id"] == task["id"]
    moved = await call("update_task", task_id=task["id"], due="2090-03-04", due_time="09:30")
    coming = await call("upcoming", start="2090-03-03", days=2)
    assert [each["id"] for each in coming["tasks"]] == [task["id"]]
    assert coming["series"][0]["dates"] == ["2090-03-03", "2090-03-04"]
    await call("undo", entry_id=moved["undo"])
    assert (await call("search", query="rent"))["tasks"][0]["due"] == task["due"]
    assert (await call("finish_task", task_id=task["id"]))["result"]["status"] == "done"
    [warning] = (await call("series_due"))["warnings"]
    await call("answer_warning", key=warning["key"], answer="ignore")
    note = (await call("remember", text="Код котла 1234"))["result"]
    await call("supersede_note", memory_id=note["id"], text="Код котла 4417")
    [hit] = (await call("recall", query="код"))["items"]
    assert "4417" in hit["text"]
    assert "4417" in (await call("recall_block", query="код"))["block"]
    [mail] = (await call("mail_that_matters"))["items"]
    await call("correct_mail", mail_id=mail["id"], group="Trips")
    await call("handle_mail", mail_id=mail["id"], make_task=True)
    [offer] = (await call("today"))["offers"]
    await call("answer_offer", offer_id=offer["id"], take=True)
    assert (await call("list_tasks"))["count"] == 2
    assert (await client.call_tool("finish_task", {"task_id": task["id"]})).is_error
    assert not uncalled


def give_mail_and_token(site, name):
    return site.python(
        "from tests.support.api import add_token, school_letter; user = User.objects.get();"
        f"school_letter(user); print(add_token(user=user, name={name!r}, scope='full')[1])"
    )


def test_the_sdks_client_calls_every_tool_over_stdio(site):
    command, *arguments = [*site.program, "mcp", "--scope", "full", "--name", "Desk assistant"]
    give_mail_and_token(site, "Unused")

    async def session():
        started = StdioServerParameters(command=command, args=arguments, env=site.env)
        async with Client(started) as client:
            await call_every_tool(client)

    anyio.run(session)
    assert site.python("print(HistoryEntry.objects.latest('pk').via)") == "Desk assistant"


def test_the_sdks_client_calls_every_tool_over_http(server):
    headers = {"Authorization": f"Bearer {give_mail_and_token(server, 'Laptop')}"}
    url = f"{server.url}/mcp"

    async def sessions():
        async with httpx2.AsyncClient(headers=headers, trust_env=False, timeout=60) as http:
            async with Client(streamable_http_client(url, http_client=http)) as client:
                await call_every_tool(client)
            async with Client(
                streamable_http_client(url, http_client=http), mode="legacy"
            ) as older:
                return await older.call_tool("list_tasks", {"show": "done"})

    assert anyio.run(sessions).structured_content["count"] == 1
    history = server.visitor(headers=headers).get("/api/v1/history").json()
    assert history["items"][0]["via"] == "Laptop"


def test_without_a_scope_the_command_may_only_suggest(site):
    command, *arguments = [*site.program, "mcp"]

    async def session():
        started = StdioServerParameters(command=command, args=arguments, env=site.env)
        async with Client(started) as client:
            return {tool.name for tool in (await client.list_tools()).tools}

    offered = anyio.run(session)
    assert "capture" in offered
    assert "finish_task" not in offered


def test_the_typescript_client_calls_every_tool_on_timed_tasks(site):
    script = npm_project(ROOT / "tests" / "api" / "typescript_client") / "call_tools.mjs"
    token = give_mail_and_token(site, "Desk")
    command = [program("node"), script, f"{site.start().url}/mcp", token]
    run = subprocess.run(command, capture_output=True, text=True, check=False, timeout=120)
    assert run.returncode == 0, run.stderr
    results = json.loads(run.stdout)
    assert all(results.values())
    assert results["finish_task"]["result"]["due_time"] == "15:30:00"


def test_simultaneous_first_calls_each_act_for_their_own_token(server):
    server.run("user", "add", "tom", "--no-password")
    visitors = {
        name: server.visitor(headers=bearer(server, name, "--scope", "full", "--user", name))
        for name in ("nadia", "tom")
    }

    def capture(number):
        name = ("nadia", "tom")[number % 2]
        if number % 4 < 2:
            return visitors[name].post("/api/v1/capture", json={"text": name}).status_code
        params = {"name": "capture", "arguments": {"text": name}}
        message = {"jsonrpc": "2.0", "id": number, "method": "tools/call", "params": params}
        return visitors[name].post("/mcp", json=message).status_code

    with ThreadPoolExecutor(8) as pool:
        assert set(pool.map(capture, range(24))) == {200}
    for name, visitor in visitors.items():
        assert [task["text"] for task in visitor.get("/api/v1/tasks").json()["items"]] == [
            name
        ] * 12


def test_the_web_process_starts_without_the_libraries_of_the_api(site):
    loaded = site.python(
        "import sys, assistant_site.wsgi; from django.urls import reverse; reverse('api:mcp');"
        "print(sorted({'django', 'mcp', 'ninja', 'pydantic'} & sys.modules.keys()))"
    )
    assert loaded == "['django']"


def test_schemathesis_finds_no_server_error_and_no_undescribed_answer(server, tmp_path):
    key = server.python(
        "from tests.support.api import furnish_fully;"
        "print(furnish_fully(User.objects.get(), 'fern').key)"
    )
    # It finds ids in the answers by itself, but would never hit on a series' key.
    (tmp_path / "schemathesis.toml").write_text(f'[parameters]\n"path.key" = "{key}"\n')
    authorization = bearer(server, "Fuzzer", "--scope", "full")["Authorization"]
    run = subprocess.run(
        [
            *(sys.executable, "-m", "schemathesis.cli", "run", f"{server.url}/api/v1/openapi.json"),
            *("--header", f"Authorization: {authorization}", "--seed", "7", "--no-color"),
            *(
                "--checks",
                "not_a_server_error,response_schema_conformance,content_type_conformance",
            ),
            *("--phases", "fuzzing", "--max-examples", "7", "--generation-database", "none"),
            *("--suppress-health-check", "all", "--request-timeout", "60"),
        ],
        cwd=tmp_path,
        capture_output=True,
        text=True,
        check=False,
    )
    assert run.returncode == 0, run.stdout + run.stderr
    assert "ERROR" not in server.log
