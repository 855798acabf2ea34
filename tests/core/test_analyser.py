import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from assistant_site.core.text.analyser import MAX_TERM_LENGTH, composed, terms, tokens


@pytest.mark.parametrize(
    ("written", "asked"),
    [
        ("Wi-Fi", "wifi"),
        ("O’Brien's", "obrien"),
        ("KT20471", "KT-20471"),
        ("kt-20471", "20471"),
        ("lena.berg@example.org", "berg"),
        ("bought", "buying"),
        ("children", "child"),
        ("favourite colours", "favorite color"),
        ("winter tyres", "tire"),
        ("three keys", "3 keys"),
        ("дети", "ребёнок"),
        ("за́мок", "замок"),
        ("Ersatz\u00adschlüssel", "ersatzschlussel"),
        ("cre\u0300che", "CRECHE"),
        ("κλειδιά", "κλειδί"),
        ("किताबें", "किताब"),
        ("ｶﾞｽの元栓", "ガス"),
        ("열쇠는 서랍에", "열쇠"),
        ("กุญแจอยู่ในลิ้นชัก", "กุญแจ"),
        ("备份到NAS里", "nas"),
        ("C#/C++", "c++"),
        ("Ask IT about it", "IT"),
        ("Vitamin A drops", "vitamin a"),
        ("cake🎂", "🎂"),
    ],
)
def test_a_text_holds_the_terms_it_is_asked_for_by(written, asked):
    assert terms(asked)
    assert set(terms(asked)) <= set(terms(written))


@pytest.mark.parametrize(
    ("first", "second"), [("C++", "C"), ("C#", "C++"), ("зайка", "заика"), ("cat", "Catalonia")]
)
def test_different_words_stay_apart(first, second):
    assert not set(terms(first)) & set(terms(second))


@pytest.mark.parametrize("text", ["", " \n", '"*:()', "the of and", "It's not. I don't", "и в на"])
def test_stop_words_and_punctuation_are_no_terms(text):
    assert terms(text) == []


def test_unspaced_scripts_give_characters_and_pairs():
    assert terms("钥匙在") == ["钥", "匙", "在", "钥匙", "匙在"]


@settings(max_examples=300, derandomize=True, deadline=None)
@given(st.text() | st.text("aZ9é\u0301ß½ﷺ+#'.-@ 猫ｶﾞ\x00\u00ad", max_size=200))
def test_any_text_gives_storable_terms_that_point_into_it(text):
    for token in tokens(text):
        assert 0 < len(token.term) <= MAX_TERM_LENGTH
        assert 0 < len(token.word) <= MAX_TERM_LENGTH
        assert "\x00" not in token.term
        assert 0 <= token.start < token.end <= len(composed(text))
