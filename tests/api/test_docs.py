"""The examples in the docs, run as they are written."""

import json
import re
import subprocess

import anyio
import httpx2
from mcp import Client, StdioServerParameters
from mcp.client.streamable_http import streamable_http_client

from tests.support.outside import ROOT, program


def blocks(page, language):
    text = (ROOT / "docs" / page).read_text(encoding="utf-8")
    return re.findall(rf"```{language}\n(.*?)```", text, re.DOTALL)


def test_the_curl_examples_succeed(server):
    program("curl")  # Skips where it is missing.
    token = server.run("token", "add", "Script", "--scope", "full").stdout.strip()
    examples = "".join(blocks("api.md", "sh") + blocks("mcp.md", "sh"))
    strict = 'set -e; curl() { command curl --noproxy "*" -sS --fail-with-body -w "\\n" "$@"; }\n'
    script = strict + examples.replace("http://127.0.0.1:8000", server.url)

    ran = subprocess.run(
        [program("bash"), "-c", script],
        env=server.env | {"TOKEN": token},
        capture_output=True,
        text=True,
        check=False,
    )

    assert ran.returncode == 0, ran.stdout + ran.stderr
    *answers, block, today = map(json.loads, ran.stdout.splitlines())
    assert len(answers) + 2 == examples.count("curl ")
    assert "4417" in block["block"]
    assert today["result"]["structuredContent"]["counts"]["tasks"] == 2


def test_the_configuration_for_http_reaches_the_tools(server):
    token = server.run("token", "add", "Laptop").stdout.strip()
    example = blocks("mcp.md", "json")[1].replace("http://127.0.0.1:8000", server.url)
    configured = json.loads(example.replace("TOKEN", token))["mcpServers"]["forenoon"]

    async def session():
        http = httpx2.AsyncClient(headers=configured["headers"], trust_env=False, timeout=60)
        transport = streamable_http_client(configured["url"], http_client=http)
        async with http, Client(transport, mode="legacy") as client:
            return await client.call_tool("today", {})

    assert anyio.run(session).structured_content["counts"]["tasks"] == 0


def test_the_configuration_for_stdio_starts_a_server_that_only_suggests(site):
    configured = json.loads(blocks("mcp.md", "json")[0])["mcpServers"]["forenoon"]
    command, *arguments = [*site.program, *configured["args"]]

    async def session():
        started = StdioServerParameters(command=command, args=arguments, env=site.env)
        async with Client(started) as client:
            captured = await client.call_tool("capture", {"text": "pay rent"})
            return captured, await client.call_tool("finish_task", {"task_id": 1})

    captured, finished = anyio.run(session)

    assert captured.structured_content["message"] == "Suggested “pay rent”"
    assert "needs the scope “full”" in finished.content[0].text
