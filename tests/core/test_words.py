import pytest

from assistant_site.core.text.folding import fold, sought, stem


@pytest.mark.parametrize(
    ("typed", "folded"),
    [
        ("Crèche", "creche"),
        ("Артём", "артем"),
        ("Май", "май"),
        ("Straße", "strasse"),
        ("ＮＡＳ", "nas"),
    ],
)
def test_spellings_of_one_word_fold_alike(typed, folded):
    assert fold(typed) == folded


def test_the_script_chooses_the_stemmer():
    assert stem("batteries") == stem("battery")
    assert stem("гречку") == stem("гречка")


@pytest.mark.parametrize(
    "pair", ["battery Batteries", "bake baking", "run running", "book booked", "гречка Гречку"]
)
def test_either_form_of_a_word_finds_the_other(pair):
    for typed, stored in (pair.split(), pair.split()[::-1]):
        [spellings] = sought(typed)
        assert any(spelling in fold(stored) for spelling in spellings)
