import re

import pytest

from assistant_site.core.text.folding import fold
from mail_app.judge.cues import Cue
from mail_app.judge.phrases import Phrasebook, spelled_out
from mail_app.judge.sentences import split_sentences
from mail_app.judge.tokens import tokens
from mail_app.judge.vocabulary import LANGUAGES, entries, table


@pytest.mark.parametrize(
    ("phrase", "matching", "other"),
    [
        ("pay|settle now", "Settle NOW", "repay now"),
        ("by direct_debit|card", "by direct debit", "by direct"),
        ("is now|_ due", "is due", "is soon due"),
        ("оплат*", "Оплатите", "доплата"),
        ("*termin", "Zahnarzttermin", "Terminal"),
        ("your @bill", "your invoice", "your voice"),
        ("will .. renew", "will then and there renew", "will not renew"),
        ("will .. renew", "will a b c d renew", "will a b c d e renew"),
        ("will .. .. renew", "will a b c d e f g h renew", "will a b c d e f g h i renew"),
        ("came to # each", "came to £1,250.50 each", "came to blows each"),
        ("^ sign", "Sign it", "a sign"),
        ("请 .. 缴费", "请于三月前缴费", "缴费请"),
        ("don't tell", "dont tell", "do tell"),
    ],
)
def test_a_phrase_matches_what_its_notation_says(phrase, matching, other):
    book = Phrasebook([(Cue.PAY, spelled_out(phrase, {"bill": "bill|invoice"}))], negations=["not"])
    assert book.find(tokens(fold(matching)))
    assert not book.find(tokens(fold(other)))


@pytest.mark.parametrize(
    ("text", "sentences"),
    [
        ("See Dr. Rao on Jun. 3. Bring ID!", ["See Dr. Rao on Jun. 3.", "Bring ID!"]),
        ("Termin: 12. März. Danke.", ["Termin: 12. März.", "Danke."]),
        ("请缴费。谢谢！", ["请缴费。", "谢谢！"]),
        ("Please pay\nby Friday.", ["Please pay by Friday."]),
        ("Due:\n8 April\nTotal £4", ["Due: 8 April", "Total £4"]),
        ("Yes.\n-----Original Message-----\nPay me.", ["Yes."]),
    ],
)
def test_sentences_end_where_a_reader_would_end_them(text, sentences):
    assert split_sentences(text, "", 1000) == sentences


@pytest.mark.parametrize("language", LANGUAGES)
def test_every_phrase_in_a_table_is_well_formed_and_listed_once(language):
    for name, listing in table(language)["cues"].items():
        phrases = entries(listing)
        assert len(set(phrases)) == len(phrases), name
        for phrase in phrases:
            assert ".." not in (phrase.split()[0], phrase.split()[-1]), phrase
            assert all(len(affix) > 3 for affix in re.findall(r"\*[^\W_]+|[^\W_]+\*", phrase)), (
                phrase
            )


def test_a_forwarded_mail_is_read_through_its_quoting():
    assert split_sentences("> From: a@example.org\n> Pay by Friday.", "Fwd: bill", 1000) == [
        "Pay by Friday."
    ]
