import pytest

from mail_app.judge.sentences import split_sentences
from mail_app.judge.words import concept_names


@pytest.mark.parametrize(
    ("text", "sentences"),
    [
        ("See Dr. Rao at 9. Bring £4.50.", ["See Dr. Rao at 9.", "Bring £4.50."]),
        ("Bis zum 12. März zahlen. Danke!", ["Bis zum 12. März zahlen.", "Danke!"]),
        ("请缴费。谢谢！", ["请缴费。", "谢谢！"]),
        ("Fine.\n\nOn Monday, Jo wrote:\n> Can you pay?", ["Fine."]),
        ("Fine.\n-----Original Message-----\nCan you pay?", ["Fine."]),
        ("Pay at https://a.example/pay today.", ["Pay at today."]),
    ],
)
def test_a_mail_is_cut_into_its_senders_own_sentences(text, sentences):
    assert split_sentences(text, "A note") == sentences


def test_a_forwarded_mail_is_read_though_it_is_quoted():
    assert split_sentences("> Please pay.", "Fwd: Bill") == ["Please pay."]


@pytest.mark.parametrize(
    "text", ["by Direct Debit", "per Lastschrift", "автоплатежом", "自动扣款", "par prélèvement"]
)
def test_one_concept_is_found_in_any_language_and_inflection(text):
    assert "autopay" in concept_names(text)
