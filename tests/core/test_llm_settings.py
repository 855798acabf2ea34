import pytest

from assistant_site.core import llm
from assistant_site.core.llm import Reach


def configured(**variables):
    variables = {"api": "ollama", "name": "tiny"} | variables
    return llm.model_from_environment(
        {f"FORENOON_MODEL_{name.upper()}": value for name, value in variables.items()}
    )


def test_there_is_no_model_unless_one_is_set_up():
    assert llm.model_from_environment({"OPENAI_API_KEY": "k", "FORENOON_MODEL_API": " "}) is None


@pytest.mark.parametrize(
    ("api", "given", "url"),
    [
        ("ollama", "", "http://127.0.0.1:11434"),
        ("Ollama", "http://attic:11434/v1/", "http://attic:11434"),
        ("openai", "", "https://api.openai.com/v1"),
        ("openai", "http://attic:8080/", "http://attic:8080/v1"),
        ("openai", "https://a.example/x/v2/chat/completions", "https://a.example/x/v2"),
        ("anthropic", "https://a.example/v1/messages", "https://a.example"),
    ],
)
def test_an_address_works_as_people_paste_it(api, given, url):
    assert configured(api=api, url=given, key="k").url == url


@pytest.mark.parametrize(
    ("variables", "at_fault"),
    [
        ({"api": ""}, "API"),
        ({"api": "llama"}, "API"),
        ({"api": "openai", "url": "http://attic:11434/v1"}, "API"),
        ({"name": ""}, "NAME"),
        ({"api": "openai"}, "KEY"),
        ({"key": "secret\nHost: a"}, "KEY"),
        ({"url": "attic:11434"}, "URL"),
        ({"url": "http://attic:port"}, "URL"),
        ({"url": "http://[::1"}, "URL"),
        ({"url": "http://tom:secret@attic"}, "URL"),
        ({"context": "8k"}, "CONTEXT"),
        ({"context": "100"}, "CONTEXT"),
        ({"timeout": "0"}, "TIMEOUT"),
    ],
)
def test_a_bad_variable_is_named_and_its_value_is_not(variables, at_fault):
    with pytest.raises(ValueError, match=f"^FORENOON_MODEL_{at_fault} ") as caught:
        configured(**variables)
    assert "secret" not in str(caught.value)


def test_the_key_is_not_shown_with_the_settings():
    assert "secret" not in repr(configured(key="secret"))


@pytest.mark.parametrize(
    ("url", "reach"),
    [
        ("http://localhost:1", Reach.THIS_MACHINE),
        ("http://[::1]:1", Reach.THIS_MACHINE),
        ("http://192.168.1.9", Reach.HOME_NETWORK),
        ("http://100.64.0.9", Reach.HOME_NETWORK),
        ("http://attic", Reach.HOME_NETWORK),
        ("http://attic.home.arpa", Reach.HOME_NETWORK),
        ("http://localhost.a.example", Reach.INTERNET),
        ("http://134744072", Reach.INTERNET),
    ],
)
def test_the_address_says_how_far_text_travels(url, reach):
    assert llm.destination(configured(url=url)).reach == reach


def test_a_cloud_model_behind_a_local_ollama_is_on_the_internet():
    expected = llm.Destination("ollama.com", "big:120b-cloud", Reach.INTERNET, encrypted=True)
    assert llm.destination(configured(name="big:120b-cloud")) == expected


def test_the_budget_is_what_the_answer_leaves_of_the_context():
    small, hosted = configured(context="4096"), configured(api="anthropic", key="k")
    budgets = [llm.prompt_budget(small, answer_tokens=tokens) for tokens in (500, 1500, 5000)]
    assert 4096 * 2 > budgets[0] > budgets[1] > budgets[2] == 0
    assert llm.prompt_budget(hosted, answer_tokens=1500) > 55 * 1024
