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
    assert [each["id"] for each in (await call("list_tasks"))["items"]] == [task["id"]]
    assert (await call("finish_task", task_id=task["id"]))["result"]["status"] == "done"
    [warning] = (await call("series_due"))["warnings"]
    await call("answer_warning", key=warning["key"], answer="ignore")
    await call("remember", text="Код котла 4417")
    assert "4417" in (await call("recall", query="код"))["items"][0]["text"]
    assert "4417" in (await call("recall_block", query="код"))["block"]
    assert (await call("mail_that_matters"))["items"] == []
    assert (await client.call_tool("finish_task", {"task_id": task["id"]})).is_error
    assert not uncalled


def who_acted(site):
    return site.python("print(*{entry.via for entry in HistoryEntry.objects.all()})")


def test_the_sdks_client_calls_every_tool_over_stdio(site):
    command, *arguments = [*site.program, "mcp", "--scope", "full", "--name", "Desk assistant"]

    async def session():
        started = StdioServerParameters(command=command, args=arguments, env=site.env)
        async with Client(started) as client:
            await call_every_tool(client)

    anyio.run(session)
    assert who_acted(site) == "Desk assistant"


def test_the_sdks_client_calls_every_tool_over_http(server):
    headers, url = bearer(server, "Laptop", "--scope", "full"), f"{server.url}/mcp"

    async def sessions():
        async with httpx2.AsyncClient(headers=headers, trust_env=False, timeout=60) as http:
            async with Client(streamable_http_client(url, http_client=http)) as client:
                await call_every_tool(client)
            async with Client(
                streamable_http_client(url, http_client=http), mode="legacy"
            ) as older:
                return await older.call_tool("list_tasks", {"show": "done"})

    assert anyio.run(sessions).structured_content["count"] == 1
    assert who_acted(server) == "Laptop"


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
    token = site.run("token", "add", "Desk", "--scope", "full").stdout.strip()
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


def test_the_web_process_starts_without_the_mcp_sdk(site):
    loaded = site.python(
        "import sys, assistant_site.wsgi; from django.urls import reverse; reverse('api:mcp');"
        "print(sorted({'django', 'mcp'} & sys.modules.keys()))"
    )
    assert loaded == "['django']"


def test_schemathesis_finds_no_server_error_and_no_undescribed_answer(server, tmp_path):
    key = server.python(
        "from tests.support.api import furnish; print(furnish(User.objects.get(), 'fern').key)"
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
            *("--phases", "fuzzing", "--max-examples", "10", "--generation-database", "none"),
            *("--suppress-health-check", "all", "--request-timeout", "60"),
        ],
        cwd=tmp_path,
        capture_output=True,
        text=True,
        check=False,
    )
    assert run.returncode == 0, run.stdout + run.stderr
    assert "ERROR" not in server.log
