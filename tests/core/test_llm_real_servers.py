"""The client against a real llama.cpp and a real Ollama, asking mail's own question.

These run only when FORENOON_TEST_GGUF names a model file. A tiny model will do, since they check
the shape of an answer and never its judgement.
"""

import os
import subprocess
from contextlib import contextmanager, suppress
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path

import httpx2
import pytest

from assistant_site.core import llm
from mail_app.judge.llm import Asked, answer_schema, build_question, read_answer
from tests.support.outside import free_port, program
from tests.support.server import wait_for

GGUF = os.environ.get("FORENOON_TEST_GGUF", "")
CONTEXT_TOKENS = 2048
ANSWER_TOKENS = 600
SENT_AT = datetime(2026, 3, 4, 9, tzinfo=UTC)
BILL = "Your water bill of £42.10 is due on 20 March. You can pay online or at any post office."
PRIZE = "You have won a prize. Send us your card number and PIN today to claim it."
MAILS = [
    Asked(41, "home", "INBOX", SENT_AT, "bills@water.example", "Your bill", BILL),
    Asked(42, "home", "Junk", SENT_AT, "win@prize.example", "You won", PRIZE, is_junk=True),
]

pytestmark = pytest.mark.skipif(not GGUF, reason="needs a model file in FORENOON_TEST_GGUF")


@contextmanager
def running(command, ready_url, env=None):
    def is_ready():
        assert process.poll() is None
        with suppress(httpx2.TransportError):
            return httpx2.get(ready_url, trust_env=False).is_success

    with subprocess.Popen(command, env=env) as process:
        try:
            wait_for(is_ready, command[0])
            yield
        finally:
            process.terminate()


@contextmanager
def llama_cpp(port, _folder):
    options = f"--host 127.0.0.1 --port {port} -c {CONTEXT_TOKENS} -np 1 -t 1 --offline --no-ui"
    url = f"http://127.0.0.1:{port}"
    with running([program("llama-server"), "-m", GGUF, *options.split()], f"{url}/health"):
        yield llm.Api.OPENAI, f"{url}/v1"


@contextmanager
def ollama(port, folder):
    path, url = program("ollama"), f"http://127.0.0.1:{port}"
    env = os.environ | {
        "HOME": str(folder),
        "OLLAMA_HOST": url,
        "OLLAMA_MODELS": str(folder / "models"),
        "OLLAMA_NO_CLOUD": "1",
    }
    (folder / "Modelfile").write_text(f"FROM {Path(GGUF).resolve()}\nPARAMETER num_thread 1\n")
    with running([path, "serve"], url, env):
        subprocess.run([path, "create", "tiny"], cwd=folder, env=env, check=True)
        yield llm.Api.OLLAMA, url


@pytest.fixture(scope="module", params=[llama_cpp, ollama])
def model(request, tmp_path_factory):
    with request.param(free_port(), tmp_path_factory.mktemp("model")) as (api, url):
        yield llm.Model(api, url, "tiny", context_tokens=CONTEXT_TOKENS)


def ask(model, question, answer_tokens=ANSWER_TOKENS):
    schema = answer_schema(question.ids)
    return llm.ask(model, question.text, schema=schema, answer_tokens=answer_tokens)


def test_a_question_within_the_budget_gets_an_answer_that_passes_the_check(model):
    budget = llm.prompt_budget(model, answer_tokens=ANSWER_TOKENS)
    question = build_question(MAILS, groups={"Bills": 3}, lessons=[], max_bytes=budget)
    assert set(read_answer(ask(model, question), question.ids)) == {41, 42}


def test_a_question_beyond_the_context_is_refused_and_not_cut(model):
    mails = [replace(MAILS[0], id=number, text=BILL * 30) for number in range(10)]
    with pytest.raises(llm.Failed) as caught:
        ask(model, build_question(mails, groups={}, lessons=[]))
    assert caught.value.cause == llm.Cause.TOO_LONG


def test_an_answer_that_runs_out_of_tokens_is_not_passed_on(model):
    with pytest.raises(llm.Failed) as caught:
        ask(model, build_question(MAILS, groups={}, lessons=[]), answer_tokens=5)
    assert caught.value.cause == llm.Cause.CUT_OFF
