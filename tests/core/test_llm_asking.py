import gzip
import json
import re
import ssl
import subprocess
import sys
from datetime import UTC, datetime

import pytest
import time_machine

from assistant_site.core import llm
from assistant_site.core.llm import Cause
from assistant_site.core.llm.adapters import ADAPTERS
from assistant_site.core.network import trusted_context
from tests.support.model_server import ModelServer, envelope
from tests.support.outside import ROOT, free_port


def schema_with(text_bounds, list_bounds):
    item = {"type": "object", "properties": {"pattern": {"type": "string", **text_bounds}}}
    return {"type": "array", "items": item, **list_bounds}


BOUNDED = schema_with({"maxLength": 9, "pattern": "^a*$"}, {"minItems": 2, "maxItems": 2})
PORTABLE = schema_with({}, {})
OK = b"HTTP/1.1 200 OK\r\n"


@pytest.fixture
def server():
    with ModelServer() as server:
        yield server


def ask(model, prompt="Что важно?"):
    return llm.ask(model, prompt, schema=BOUNDED, answer_tokens=300)


def failure(model):
    with pytest.raises(llm.Failed) as caught:
        ask(model)
    return caught.value


def error(message="", **fields):
    return {"error": {"message": message, **fields}}


@pytest.mark.parametrize("api", llm.Api)
def test_the_prompt_goes_out_and_the_answer_comes_back(server, api):
    server.answer('{"ответ": 1}')
    assert ask(server.model(api)) == '{"ответ": 1}'
    assert server.prompts == ["Что важно?"]
    assert not {"Authorization", "x-api-key"} & set(server.requests[0].headers)


def test_a_local_openai_server_gets_the_bounds_and_the_older_limit(server):
    server.answer("{}")
    ask(server.model("openai", key="k"))
    (request,) = server.requests
    assert request.headers["Authorization"] == "Bearer k"
    assert request.body["max_tokens"] == 300
    assert request.body["response_format"] == {
        "type": "json_schema",
        "json_schema": {"name": "answer", "strict": True, "schema": BOUNDED},
    }


@pytest.mark.parametrize(
    ("url", "limit"),
    [
        ("https://api.openai.com/v1", "max_completion_tokens"),
        ("https://a.example/v1", "max_tokens"),
    ],
)
def test_a_hosted_service_gets_the_portable_schema_and_no_temperature(url, limit):
    options = ADAPTERS[llm.Api.OPENAI].options(llm.Model(llm.Api.OPENAI, url, "m"), BOUNDED, 300)
    assert set(options) == {"response_format", limit}
    assert options["response_format"]["json_schema"]["schema"] == PORTABLE


def test_ollama_is_told_the_context_and_not_to_cut_the_prompt(server):
    server.answer("{}")
    ask(server.model("ollama", context_tokens=5000))
    body = server.requests[0].body
    assert (body["format"], body["stream"], body["truncate"]) == (BOUNDED, False, False)
    assert body["options"] == {"num_ctx": 5000, "num_predict": 300, "temperature": 0}


def test_anthropic_gets_the_portable_schema_and_no_temperature(server):
    blocks = [{"type": "thinking", "thinking": "hm"}, {"type": "text", "text": "{}"}]
    server.reply(200, {"content": blocks, "stop_reason": "end_turn"})
    assert ask(server.model("anthropic", key="k")) == "{}"
    (request,) = server.requests
    assert (request.headers["x-api-key"], request.headers["anthropic-version"]) == (
        "k",
        "2023-06-01",
    )
    assert set(request.body) == {"model", "messages", "max_tokens", "output_config"}
    assert request.body["output_config"] == {"format": {"type": "json_schema", "schema": PORTABLE}}


@pytest.mark.parametrize(
    ("api", "status", "body", "cause"),
    [
        ("openai", 429, error(code="rate_limit_exceeded"), Cause.BUSY),
        ("openai", 429, error(code="slow_down"), Cause.BUSY),
        ("openai", 503, error(code="server_is_overloaded"), Cause.BUSY),
        ("openai", 503, error("Loading model", type="unavailable_error"), Cause.BUSY),
        ("openai", 502, b"<h1>Bad Gateway</h1>", Cause.BUSY),
        ("openai", 429, error(code="insufficient_quota"), Cause.BILLING),
        ("openai", 429, error(code="credit_balance_exhausted"), Cause.BILLING),
        ("openai", 401, error(code="invalid_api_key"), Cause.UNAUTHORISED),
        ("openai", 404, error(code="model_not_found"), Cause.REJECTED),
        ("openai", 400, error(code="context_length_exceeded"), Cause.TOO_LONG),
        ("openai", 400, error(type="exceed_context_size_error"), Cause.TOO_LONG),
        ("openai", 200, {"error": "Model loaded with context length of 4096"}, Cause.TOO_LONG),
        ("openai", 200, {"error": "Model unloaded"}, Cause.BUSY),
        ("openai", 200, envelope("openai", None), Cause.CUT_OFF),
        ("openai", 200, envelope("openai", '{"ma', "length"), Cause.CUT_OFF),
        ("openai", 200, envelope("openai", "", "content_filter"), Cause.REFUSED),
        ("openai", 200, {"choices": [{"message": {"refusal": "No."}}]}, Cause.REFUSED),
        ("ollama", 503, {"error": "server busy, please try again"}, Cause.BUSY),
        ("ollama", 404, {"error": "model 'tiny' not found"}, Cause.REJECTED),
        ("ollama", 400, {"error": "the input length exceeds the context length"}, Cause.TOO_LONG),
        ("ollama", 200, envelope("ollama", '{"ma', "length"), Cause.CUT_OFF),
        ("ollama", 200, {"message": {"content": '{"ma'}, "done": False}, Cause.CUT_OFF),
        ("anthropic", 429, error(type="rate_limit_error"), Cause.BUSY),
        ("anthropic", 529, error(type="overloaded_error"), Cause.BUSY),
        ("anthropic", 500, error(type="api_error"), Cause.BUSY),
        ("anthropic", 403, error(type="permission_error"), Cause.UNAUTHORISED),
        ("anthropic", 400, error("Your credit balance is too low"), Cause.BILLING),
        ("anthropic", 400, error("prompt is too long: 9 tokens > 8"), Cause.TOO_LONG),
        ("anthropic", 413, b"", Cause.TOO_LONG),
        ("anthropic", 200, envelope("anthropic", "{}", "refusal"), Cause.REFUSED),
        ("anthropic", 200, envelope("anthropic", "{", "max_tokens"), Cause.CUT_OFF),
        (
            "anthropic",
            200,
            envelope("anthropic", "{", "model_context_window_exceeded"),
            Cause.CUT_OFF,
        ),
        (
            "anthropic",
            200,
            envelope("anthropic", "{}", "schema_enforcement_failed"),
            Cause.MALFORMED,
        ),
    ],
)
def test_each_refusal_has_its_cause_after_one_request(server, api, status, body, cause):
    server.reply(status, body)
    failed = failure(server.model(api))
    assert (failed.cause, len(server.requests)) == (cause, 1)


@pytest.mark.parametrize("api", llm.Api)
def test_a_reply_of_any_other_shape_is_malformed(server, api):
    odd = {
        "choices": [7],
        "done": True,
        "done_reason": [],
        "stop_reason": "end_turn",
        "content": "x",
    }
    packed = gzip.compress(json.dumps(envelope(api, "{}")).encode())
    for body in (b"", b"<p>", b"\xff", b"[" * 100_000, [], {}, odd, envelope(api, [1]), packed):
        server.reply(200, body, {"Content-Encoding": "gzip"} if body is packed else {})
        assert failure(server.model(api)).cause == Cause.MALFORMED


@pytest.mark.parametrize(
    ("header", "seconds"),
    [("30", 30), ("Wed, 04 Mar 2026 09:02:00 GMT", 120), ("9" * 400, 86400), ("soon", None)],
    ids=["seconds", "date", "endless", "unreadable"],
)
def test_the_wait_that_the_server_asks_for_is_passed_on(server, header, seconds):
    server.reply(429, headers={"Retry-After": header})
    with time_machine.travel(datetime(2026, 3, 4, 9, tzinfo=UTC), tick=False):
        assert failure(server.model()).retry_after_seconds == seconds


def test_a_redirect_is_not_followed(server):
    server.reply(307, headers={"Location": f"{server.url}/api/chat"})
    assert (failure(server.model()).cause, len(server.requests)) == (Cause.REJECTED, 1)


def test_text_for_a_local_model_never_goes_through_a_proxy(server, monkeypatch):
    server.answer("{}")
    with ModelServer() as proxy:
        proxy.reply(500)
        monkeypatch.setenv("http_proxy", proxy.url)
        monkeypatch.setenv("no_proxy", "")
        assert (ask(server.model()), proxy.requests) == ("{}", [])


@pytest.mark.parametrize(
    ("opening", "drip"),
    [(b"", b""), (OK + b"Slow: ", b"a"), (OK + b"\r\n", b" ")],
    ids=["silent", "slow headers", "slow body"],
)
def test_no_server_can_hold_a_request_past_its_time(server, opening, drip):
    server.trickle(opening, drip)
    assert failure(server.model(timeout_seconds=0.4)).cause == Cause.TIMED_OUT


def test_an_endless_reply_is_dropped(server):
    server.trickle(OK + b"\r\n", b" " * 300_000)
    assert "over 1048576 bytes" in str(failure(server.model()))


def test_a_server_that_is_down_or_hangs_up_is_unreachable(server):
    server.trickle(OK + b"Content-Length: 99\r\n\r\n{", None)
    down = llm.Model(llm.Api.OLLAMA, f"http://127.0.0.1:{free_port()}", "tiny")
    for failed in (failure(down), failure(server.model())):
        assert failed.cause == Cause.UNREACHABLE


def test_a_failure_is_one_short_line_without_the_key(server):
    server.reply(401, error("Bad key sk-secret\n\x1b[2J\0\ud800" + "x" * 5000))
    text = str(failure(server.model(key="sk-secret")))
    assert "Bad key" in text
    assert "sk-secret" not in text
    assert text.isprintable()
    assert len(text) < 300


def test_half_a_character_in_a_prompt_does_not_stop_it(server):
    server.answer("{}")
    ask(server.model(), "a\ud800b")
    assert server.prompts == ["a?b"]


def test_importing_the_client_does_not_load_httpx2():
    code = "import sys, assistant_site.core.llm; print({'httpx2'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], cwd=ROOT).strip() == b"set()"


@pytest.mark.parametrize("cause", Cause)
def test_every_failure_is_worded_in_russian_too(cause):
    assert re.fullmatch(r"[А-я ;]+ \(HTTP 500\)\.", llm.Failed(cause, "HTTP 500").message("ru"))


def test_gpt_oss_is_asked_to_think_little_and_given_room_for_it(server):
    server.answer("{}")
    ask(server.model("ollama", name="gpt-oss:20b"))
    body = server.requests[0].body
    assert (body["think"], body["options"]["num_predict"]) == ("low", 300 + 4096)


def test_an_answer_that_arrives_as_reasoning_is_taken(server):
    reply = envelope("openai", "")
    reply["choices"][0]["message"]["reasoning_content"] = '{"a": 1}'
    server.reply(200, reply)
    assert ask(server.model("openai")) == '{"a": 1}'


def test_a_home_model_is_trusted_through_ssl_cert_file(certificate, monkeypatch):
    server, context = ModelServer(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(certificate, certificate.with_name("key.pem"))
    server.socket = context.wrap_socket(server.socket, server_side=True)
    server.url = server.url.replace("http:", "https:")
    with server:
        server.answer("{}")
        assert failure(server.model()).cause == Cause.UNREACHABLE
        monkeypatch.setenv("SSL_CERT_FILE", str(certificate))
        assert ask(server.model()) == "{}"


def test_ssl_cert_file_adds_to_the_systems_certificates(certificate, monkeypatch):
    monkeypatch.delenv("SSL_CERT_FILE", raising=False)
    of_the_system = set(trusted_context().get_ca_certs(binary_form=True))
    monkeypatch.setenv("SSL_CERT_FILE", str(certificate))
    assert set(trusted_context().get_ca_certs(binary_form=True)) > of_the_system
