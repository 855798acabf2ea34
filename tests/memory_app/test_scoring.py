"""The arithmetic of retention and BM25, and what is made of hits: blocks, passages, spellings."""

import math
from datetime import UTC, datetime, timedelta

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from assistant_site.core.text.analyser import composed, terms
from memory_app.block import WARNING, block
from memory_app.retention import prominence, retention
from memory_app.search.bm25 import POINT, PRECISION, Collection, read_query
from memory_app.search.passages import passage
from memory_app.search.spelling import nearest
from tests.support.outside import ROOT, read_jsonl

NOW = datetime(2026, 6, 1, tzinfo=UTC)
quick = settings(max_examples=100, derandomize=True, deadline=None)


def test_the_retention_score_matches_every_vector():
    for row in read_jsonl(ROOT / "tests/data/memory/recall_score.jsonl"):
        times = [row[name] for name in ("last_recalled", "created", "now")]
        times = [time and datetime.fromisoformat(time) for time in times]
        result = retention(row["recall_count"], row["relevance"], *times)
        assert result.score == pytest.approx(row["score"], abs=1e-12), row
        assert result.eligible == row["eligible"], row


def test_prominence_adds_age_recalls_and_category():
    assert prominence("correction", 4, NOW - timedelta(days=3), NOW) == 25 + 20 + 50
    assert prominence("entity", 0, NOW + timedelta(days=1), NOW) == 100 + 10


@quick
@given(st.integers(1, 10**7), st.integers(1, 12), st.integers(12, 5000), st.integers(1, 300))
def test_whole_number_scores_are_bm25(memories, count, length, mean_length):
    collection = Collection(memories, memories * mean_length)
    idf = math.log(1 + (memories - 0.5) / 1.5)
    expected = idf * count * 2.2 / (count + 1.2 * (0.25 + 0.75 * length / mean_length))
    weight = collection.weight(1)
    assert collection.score(weight, count, length) / POINT == pytest.approx(expected, abs=1e-5)
    assert weight * count * PRECISION < 2**63


def test_a_query_keeps_its_first_64_distinct_terms():
    words = read_query(" ".join(f"{n} {n}" for n in range(100))).words
    assert [word.term for word in words] == [str(n) for n in range(64)]


@pytest.mark.parametrize(
    ("typed", "unfinished"), [("spare ke", "ke"), ("an", "an"), ("key ", None), ("钥匙", None)]
)
def test_only_a_word_at_the_very_end_is_unfinished(typed, unfinished):
    word = read_query(typed, typing=True).unfinished
    assert (word and word.word) == unfinished


def test_can_is_a_thing_in_a_phrase_and_a_verb_in_a_sentence():
    assert "can" in [word.term for word in read_query("watering can").words]
    assert "can" not in [word.term for word in read_query("where can Tom park the van").words]


def test_the_block_orders_sections_and_collapses_white_space():
    entries = [("entity", "Sam"), ("fact", "b\n## c"), ("correction", "x"), ("fact", "a")]
    assert block(entries).split("\n") == [
        *(WARNING, "## Corrections", "- x"),
        *("## Facts", "- b ## c", "- a", "## Entities", "- Sam"),
    ]


def test_an_entry_that_does_not_fit_ends_only_its_own_section():
    entries = [("fact", "a"), ("fact", "long " * 50), ("fact", "b"), ("entity", "Sam")]
    assert block(entries, 200) == f"{WARNING}\n## Facts\n- a\n## Entities\n- Sam"


def test_the_block_fills_its_budget_exactly_or_is_absent():
    whole = block([("fact", "a")])
    assert block([("fact", "a")], len(whole)) == whole
    assert block([("fact", "a")], len(whole) - 1) == block([("fact", "a")], 0) == block([]) == ""


def shown(text, query, **options):
    pieces = passage(text, dict.fromkeys(terms(query), 1), **options)
    return "".join(f"[{piece.text}]" if piece.matched else piece.text for piece in pieces)


def test_highlights_fall_on_the_words_as_written():
    assert shown("Straße: the Crèches, KT-20471", "creche kt-20471") == (
        "Straße: the [Crèches], [KT-20471]"
    )
    assert shown("把备用钥匙放好", "备用钥匙") == "把[备用钥匙]放好"


def test_a_long_note_shows_the_passage_with_most_of_the_query():
    text = "boiler " * 5 + "filler " * 80 + "the boiler pressure is low " + "filler " * 80
    assert shown(text, "boiler pressure", length=50) == (
        "…filler the [boiler] [pressure] is low filler filler…"
    )


@quick
@given(st.text("ab 猫é-", max_size=300), st.text("ab 猫é", max_size=8))
def test_a_passage_is_a_stretch_of_the_text(text, query):
    plain = shown(text, query, length=40).replace("[", "").replace("]", "").strip("…")
    assert plain in composed(text)
    assert len(plain) <= 40


@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ("bolier", "boiler"),
        ("voiler", "boiler"),
        ("cst", "cat"),
        ("dog", None),
        ("гречкв", "гречка"),
    ],
)
def test_the_nearest_spelling_is_close_and_then_common(typed, offered):
    assert nearest(typed, [("boiler", 1), ("cot", 1), ("cat", 5), ("гречка", 1)]) == offered
