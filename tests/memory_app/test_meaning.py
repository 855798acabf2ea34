"""Search by meaning, with the real model. It is downloaded once into the hub's own cache."""

import os
from pathlib import Path

import pytest
from django.urls import reverse

from memory_app import actions, jobs, queries
from memory_app.search import meaning
from memory_app.search.models import Vector
from tests.support.memory import found, note
from tests.support.pages import run

pytestmark = pytest.mark.skipif(not meaning.is_installed(), reason="needs the semantic extra")

PLUMBER = "The plumber is Victor, 01632 960142"


@pytest.fixture(scope="session")
def model_folder():
    from huggingface_hub import hf_hub_download

    try:
        for name in ("onnx/model_quantized.onnx", "tokenizer.json"):
            path = hf_hub_download("Xenova/all-MiniLM-L6-v2", name)
    except OSError as error:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"needs the model: {error}")
    return Path(path).parent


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
