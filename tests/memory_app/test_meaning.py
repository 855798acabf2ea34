"""Search by meaning, with the real model. It is downloaded once into the hub's own cache."""

import os
from pathlib import Path

import pytest
from django.urls import reverse

from memory_app import actions, jobs, queries
from memory_app.search import meaning, reranking
from memory_app.search.models import Vector
from tasks_app.actions import add_list
from tests.support.memory import found, note
from tests.support.pages import HTMX, run

pytestmark = pytest.mark.skipif(not meaning.is_installed(), reason="needs the semantic extra")

PLUMBER = "The plumber is Victor, 01632 960142"
RERANKER_FILES = ("config.json", "model.safetensors", "tokenizer.json")


def downloaded(repository, names):
    from huggingface_hub import hf_hub_download

    try:
        for name in names:
            path = hf_hub_download(repository, name)
    except OSError as error:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"needs the model: {error}")
    return Path(path).parent


@pytest.fixture(scope="session")
def model_folder():
    return downloaded("Xenova/all-MiniLM-L6-v2", ("onnx/model_quantized.onnx", "tokenizer.json"))


@pytest.fixture(scope="session")
def reranker_folder():
    return downloaded("cross-encoder/ms-marco-MiniLM-L6-v2", RERANKER_FILES)


@pytest.fixture
def household(nadia, settings, model_folder):
    settings.EMBEDDING_MODEL = str(model_folder)
    notes = [note(nadia, text) for text in (PLUMBER, "Tom hates olives", "Гречку варить 15 минут")]
    assert not jobs.embed_is_due()
    actions.set_options(user=nadia, by_meaning=True)
    jobs.embed()
    assert not jobs.embed_is_due()
    return notes


def test_a_hit_found_by_meaning_says_so(nadia, as_nadia, household):
    (hit,) = queries.search(nadia, "who can mend a leaking pipe")
    assert (hit.memory.text, hit.by_meaning) == (PLUMBER, True)
    assert not queries.search(nadia, "plumber")[0].by_meaning
    assert "found by meaning" in as_nadia.get(reverse("memory:index"), {"q": "leaking pipe"}).text


def test_meaning_finds_nothing_unrelated_filtered_out_or_foreign(nadia, tom, household):
    actions.set_options(user=tom, by_meaning=True)
    assert found(nadia, "quantum chromodynamics") == found(nadia, "the of") == []
    assert found(nadia, "leaking pipe", kind="episode") == found(tom, "leaking pipe") == []


def test_a_language_that_the_model_cannot_read_is_searched_by_words(nadia, household):
    assert found(nadia, "гречка") == ["Гречку варить 15 минут"]
    assert found(nadia, "запасной ключ") == []


def test_an_edit_is_found_by_words_at_once_and_by_its_new_meaning_later(nadia, household):
    actions.edit_memory(user=nadia, memory_id=household[0].pk, text="The vet for our cat is Dr Ito")
    assert found(nadia, "leaking pipe") == []
    assert found(nadia, "vet") == ["The vet for our cat is Dr Ito"]
    jobs.embed()
    assert found(nadia, "sick kitten") == ["The vet for our cat is Dr Ito"]


def test_the_command_switches_it_and_off_forgets_the_vectors(nadia, household):
    run("memory", "meaning", "off")
    assert (Vector.objects.count(), found(nadia, "leaking pipe")) == (0, [])
    run("memory", "meaning", "on")
    assert found(nadia, "leaking pipe") == [PLUMBER]


@pytest.mark.parametrize("files", [[], ["model.onnx", "tokenizer.json"]], ids=["absent", "broken"])
def test_without_its_model_search_stays_lexical(nadia, as_nadia, settings, tmp_path, files):
    for name in files:
        (tmp_path / name).write_text("not a model")
    settings.EMBEDDING_MODEL = str(tmp_path)
    note(nadia, PLUMBER)
    actions.set_options(user=nadia, by_meaning=True)
    jobs.embed()
    assert not jobs.embed_is_due()
    assert found(nadia, "plumber") == [PLUMBER]
    assert "Search goes by words for now" in as_nadia.get(reverse("memory:options")).text


def test_a_keystroke_goes_by_words_alone(as_nadia, household):
    keystroke = {**HTMX, "HX-Target": "memory-results"}
    page = as_nadia.get(reverse("memory:index"), {"q": "leaking pipe"}, headers=keystroke)
    assert "Victor" not in page.text
    assert "Press Enter to search by meaning too." in page.text


def test_a_shared_note_is_found_by_meaning_though_its_writer_goes_by_words(nadia, tom, household):
    home = add_list(user=nadia, name="Home", members=[tom]).subject
    vet = note(tom, "The vet for our cat is Dr Ito")
    note(tom, "The cat is ill")
    actions.share_note(user=tom, memory_id=vet.pk, list_id=home.pk)
    jobs.embed()
    assert not jobs.embed_is_due()
    assert found(nadia, "sick kitten") == [vet.text]
    actions.unshare_note(user=tom, memory_id=vet.pk)
    assert found(nadia, "sick kitten") == []


def test_the_reranker_gives_its_publishers_scores(reranker_folder):
    from memory_app.search.reranker import Reranker

    files = (reranker_folder / name for name in RERANKER_FILES)
    texts = [
        "Berlin had a population of 3,520,031 registered inhabitants in an area of 891.82 square "
        "kilometers.",
        "Berlin is well known for its museums.",
    ]
    scores = Reranker(*files).scores("How many people live in Berlin?", texts)
    assert scores == pytest.approx([8.607, -4.320], abs=0.01)


def test_reranking_lifts_the_answer_and_leaves_what_it_cannot_read(
    nadia, household, settings, reranker_folder
):
    answer = "The Bosch boiler was put in on 3 March 2019 by Okafor and Sons of Mill Lane"
    for text in ("Ask when the Bosch boiler was installed", answer, "Котёл Bosch стоит в подвале"):
        note(nadia, text)
    jobs.embed()
    query = "who installed the Bosch boiler"
    before = found(nadia, query)
    settings.RERANKING_MODEL = str(reranker_folder)
    assert before[1] == answer
    assert found(nadia, query) == [answer, before[0], *before[2:]]
    assert found(nadia, query, limit=1) == [answer]


def test_a_long_note_keeps_its_place(settings, reranker_folder):
    settings.RERANKING_MODEL = str(reranker_folder)
    hits = [("Tom hates olives", 0.5), ("Tom hates olives. " * 30, 0.5), (PLUMBER, 0.5)]
    assert reranking.order("who is the plumber", hits) == [2, 1, 0]


def test_a_broken_reranker_leaves_the_order_as_it_is(nadia, household, settings, tmp_path):
    before = found(nadia, "plumber olives")
    for name in RERANKER_FILES:
        (tmp_path / name).write_text("not a model")
    settings.RERANKING_MODEL = str(tmp_path)
    assert found(nadia, "plumber olives") == before


@pytest.mark.parametrize(
    ("repository", "reads_them"),
    [
        ("Xenova/all-MiniLM-L6-v2", False),
        ("sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2", True),
    ],
)
def test_russian_and_chinese_are_left_to_a_model_that_knows_them(repository, reads_them):
    from tokenizers import Tokenizer

    from memory_app.search.vectors import can_read

    path = downloaded(repository, ["tokenizer.json"]) / "tokenizer.json"
    tokenizer = Tokenizer.from_file(path).compile()
    for text in ("Гречку варить 15 минут", "我家的猫对鸡肉过敏"):
        assert can_read(tokenizer, text) == reads_them
