import math
import random
from datetime import timedelta

import pytest
from django.utils import timezone

from memory_app import actions, queries
from memory_app.models import Category, Memory
from memory_app.retention import prominence
from tests.support.memory import episode, found, note
from tests.support.outside import ROOT, read_jsonl
from tests.support.pages import at_once, everything

CASES = read_jsonl(ROOT / "tests/data/memory/cases.jsonl")


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["kind"])
def test_the_right_note_ranks_strictly_first(nadia, case):
    notes = [note(nadia, text) for text in case["notes"]]
    for typing in (False, True):
        first, *others = queries.search(nadia, case["query"], typing=typing)
        assert first.memory == notes[case["first"]]
        assert all(other.score < first.score for other in others)


def test_the_hit_score_is_bm25_over_the_most_the_query_could_score(nadia, tom):
    note(tom, "kettle kettle lamp")
    note(nadia, "kettle " * 20 + "lamp")
    note(nadia, "lamp desk")
    note(nadia, "chair")
    kettle, lamp = (math.log(1 + (3 - df + 0.5) / (df + 0.5)) for df in (1, 2))
    damping = 1.2 * (0.25 + 0.75 * 21 / 8)
    expected = (kettle * 12 / (12 + damping) + lamp / (1 + damping)) / (kettle + lamp)
    first, _second = queries.search(nadia, "kettle lamp lamp")
    assert first.score == pytest.approx(expected, abs=1e-5)
    assert [share.term for share in first.shares()] == ["kettl", "lamp"]
    assert first.word_score() == pytest.approx(first.score)


@pytest.mark.parametrize("count", [4, 80])
def test_ties_go_to_the_latest_and_then_the_lowest_id(nadia, count):
    actions.import_memories(
        user=nadia, items=[actions.Imported(str(n), f"kettle {n}") for n in range(count)]
    )
    Memory.objects.filter(text=f"kettle {count - 1}").update(updated_at=timezone.now())
    assert found(nadia, "kettle", limit=3) == [f"kettle {count - 1}", "kettle 0", "kettle 1"]


@pytest.mark.parametrize(
    "query", ["", "  ", "the and of", '" OR *', "%", "_", "\x00", "\ud800", "x"]
)
def test_a_query_without_terms_matches_nothing(nadia, query):
    note(nadia, "The kettle and the lamp of the study: 100% under_stairs")
    assert found(nadia, query) == []


def test_a_limit_of_zero_returns_none(nadia):
    note(nadia, "kettle")
    assert found(nadia, "kettle", limit=0) == found(nadia, None, limit=0) == []


@pytest.mark.parametrize("text", ["Running shoes are size 41", "Tom runs on Fridays"])
def test_every_keystroke_of_a_word_finds_it(nadia, text):
    note(nadia, text)
    for end in range(1, len("running") + 1):
        assert found(nadia, "running"[:end], typing=True) == [text]


def test_only_the_last_word_is_a_prefix_and_only_while_typing(nadia):
    note(nadia, "Anna has the key")
    assert found(nadia, "an", typing=True)
    assert found(nadia, "an") == found(nadia, "an ", typing=True) == []


def test_an_unknown_word_finds_the_compounds_that_hold_it(nadia):
    note(nadia, "Der Ersatzschlüssel liegt bei Anna")
    assert found(nadia, "schlüssel") == ["Der Ersatzschlüssel liegt bei Anna"]
    note(nadia, "Schlüssel im Flur")
    assert found(nadia, "schlüssel") == ["Schlüssel im Flur"]


def test_a_project_is_searched_with_the_global_memories(nadia):
    note(nadia, "global hose")
    note(nadia, "garden hose", project="Garden")
    note(nadia, "car hose", project="Car")
    for query in ("hose", None):
        assert set(found(nadia, query, project="garden")) == {"global hose", "garden hose"}
        assert len(found(nadia, query)) == 3


@pytest.mark.parametrize("by", [{"category": "entity"}, {"tag": "Shed"}, {"kind": "episode"}])
def test_a_filter_applies_before_the_limit(nadia, by):
    episode(nadia, "a long green hose", category="entity", tags=["shed"])
    note(nadia, "hose", tags=["sheds"])
    for query in ("hose", None):
        assert found(nadia, query, limit=1, **by) == ["a long green hose"]


def test_nothing_of_another_person_is_found_or_suggested(nadia, tom):
    note(tom, "boiler pressure")
    note(nadia, "kettle")
    assert found(nadia, "boiler") == found(nadia, "boil", typing=True) == []
    assert queries.nearest_spelling(nadia, "bolier") is None
    assert queries.nearest_spelling(tom, "Low bolier presure?") == "Low boiler pressure?"


def test_the_list_with_no_query_is_the_top_of_a_full_sort(nadia):
    chance, now = random.Random(3), timezone.now()
    memories = Memory.objects.bulk_create(
        Memory(
            owner=nadia,
            text=str(number),
            category=chance.choice(Category.values),
            updated_at=now - timedelta(days=chance.expovariate(0.1)),
            recall_count=(recalls := chance.choice([0, 0, 0, 1, 30])),
            recalled_at=now if recalls else None,
        )
        for number in range(200)
    )
    memories.sort(key=lambda m: -prominence(m.category, m.recall_count, m.updated_at, now))
    assert found(nadia, None, limit=15) == [memory.text for memory in memories[:15]]


def test_a_recall_keeps_the_count_and_running_mean_of_what_it_returned(nadia):
    kept, other = note(nadia, "kettle lamp"), note(nadia, "kettle chair desk stool")
    scores = [actions.recall(user=nadia, text=q, limit=1)[0].score for q in ("kettle", "lamp desk")]
    after = Memory.objects.get(pk=kept.pk)
    assert (after.recall_count, after.relevance) == (2, pytest.approx(sum(scores) / 2))
    assert after.recalled_at > after.updated_at == kept.updated_at
    assert Memory.objects.get(pk=other.pk).recall_count == 0


def test_peeking_and_listing_record_nothing(nadia):
    note(nadia, "kettle")
    before = everything()
    assert actions.recall(user=nadia, text="kettle", record=False)
    assert actions.recall(user=nadia, text=None)
    assert everything() == before


def test_the_block_records_only_what_found_room(nadia):
    note(nadia, "kettle")
    note(nadia, "kettle " + "long " * 100)
    assert actions.recall_block(user=nadia, text="kettle", budget=200).endswith("- kettle")
    assert list(Memory.objects.order_by("pk").values_list("recall_count", flat=True)) == [1, 0]


def test_simultaneous_recalls_and_edits_lose_no_count(transactional_db, nadia):
    stale = note(nadia, "kettle")
    results = at_once(*[lambda: actions.recall(user=nadia, text="kettle")] * 8, stale.save)
    assert not [result for result in results if isinstance(result, Exception)]
    stale.save()
    assert Memory.objects.get().recall_count == 8
