from importlib import import_module

import lxml.html
import pytest
from django.apps import apps
from django.db import connection
from hypothesis import given
from hypothesis import strategies as st

from mail_app import actions
from mail_app.judge.batches import judge_all
from mail_app.models import SearchKey
from mail_app.queries import listed_mails
from mail_app.search_keys import keys_of_text, sought_by
from mail_app.sources.fetching import check_account
from tests.support.mail import bill, imported, in_days, judged, letter
from tests.support.pages import run
from tests.support.pdfs import carrying, pdf

BILL = bill(amount="£1,118.40", more="Reference KT-20471. Our aqueduct is being mended.")


def found(user, words):
    return sorted(mail.subject for mail in listed_mails(user, words=words))


def test_whole_words_match_in_any_form_and_a_star_asks_for_a_prefix(nadia):
    subjects = ["Two cars", "New carpets", "Счета за воду", "物业费通知", "Café hours"]
    imported(nadia, *map(letter, subjects))
    assert found(nadia, "CAR") == ["Two cars"]
    assert found(nadia, "car*") == ["New carpets", "Two cars"]
    assert found(nadia, "the new carpe*") == ["New carpets"]
    assert found(nadia, "счёт вода") == ["Счета за воду"]
    assert found(nadia, "物业") == ["物业费通知"]
    assert found(nadia, "cafe ana@home.example") == ["Café hours"]
    assert found(nadia, "car carpets") == found(nadia, "%") == found(nadia, "*") == []


def test_fetched_mail_is_found_by_title_sum_and_reference_but_not_by_its_text(nadia, pymap):
    invoice = pdf(f"Invoice 88213\nDue date | {in_days(9)}\nTotal | £240.00")
    pymap.deliver(BILL, carrying({"march.pdf": invoice}))
    check_account(pymap.add_to(nadia))
    judge_all(nadia)
    for words in ("pay brightwater", "1118.40", "£1,118.40", "1.118,40", "1118", "kt-20471"):
        assert found(nadia, words) == ["Your water bill"], words
    assert found(nadia, "88213 240.00 march.pdf") == ["Document"]
    assert found(nadia, "aqueduct") == found(nadia, "aque*") == found(nadia, "118.40") == []
    assert not SearchKey.objects.filter(is_of_text=True).exists()


def test_imported_text_is_found_by_its_owner_until_it_is_wiped(nadia, tom):
    judged(nadia, BILL)
    assert (found(nadia, "aqueduct"), found(tom, "aqueduct")) == (["Your water bill"], [])
    actions.wipe_texts(user=nadia)
    assert (found(nadia, "aqueduct"), found(nadia, "water")) == ([], ["Your water bill"])


def test_more_mails_are_found_than_a_query_can_list(nadia, monkeypatch):
    monkeypatch.setattr("mail_app.search._MOST_LISTED", 1)
    imported(nadia, letter("New carpets"), letter("New red carpets"), letter("Old carpets"))
    assert found(nadia, "new carpets") == found(nadia, "new") == ["New carpets", "New red carpets"]


def test_the_page_counts_what_it_found_and_offers_a_prefix(nadia, as_nadia):
    imported(nadia, letter("New carpets"), letter("Old carpets"))
    assert "2 mails found" in as_nadia.get("/mail/", {"q": "carpet"}).text
    page = lxml.html.fromstring(as_nadia.get("/mail/", {"q": "car"}).text)
    [longer] = page.xpath("//a[contains(., 'begin')]/@href")
    assert "2 mails found" in as_nadia.get(f"/mail/{longer}").text


@pytest.mark.parametrize("asked", [{"q": "carpet"}, {"q": "new carpet"}, {"q": "carp*", "page": 2}])
def test_the_count_goes_beyond_one_page(nadia, tom, as_nadia, asked):
    imported(nadia, *(letter(f"New carpets {n}") for n in range(26)), letter("Rugs"))
    imported(tom, letter("New carpets"))
    assert "26 mails found" in as_nadia.get("/mail/", asked).text


def test_mail_from_before_the_index_is_indexed_by_the_upgrade(nadia):
    judged(nadia, BILL)
    keys = set(SearchKey.objects.values_list("mail", "key", "is_of_text"))
    SearchKey.objects.all().delete()
    import_module("mail_app.migrations.0013_fill_search_index").fill(
        apps, connection.schema_editor()
    )
    assert set(SearchKey.objects.values_list("mail", "key", "is_of_text")) == keys


def test_mail_from_an_export_is_found(nadia, tom, tmp_path):
    judged(nadia, BILL)
    run("export", "--user", "nadia", str(tmp_path / "all.json"))
    run("import", "--user", "tom", str(tmp_path / "all.json"))
    assert found(tom, "aqueduct 1118.40 brightwater") == ["Your water bill"]


def test_a_word_in_no_mail_costs_no_more_in_a_large_mailbox(nadia):
    if connection.vendor != "sqlite":
        pytest.skip("counts the steps of SQLite's virtual machine")

    def steps():
        taken = []
        connection.connection.set_progress_handler(lambda: taken.append(1), 1)
        mails = listed_mails(nadia, words="car")
        assert (list(mails[:50]), mails.count()) == ([], 0)
        connection.connection.set_progress_handler(None, 1)
        return len(taken)

    imported(nadia, letter("Carpets"))
    few = min(steps(), steps())
    imported(nadia, *(letter(f"Carpets {number}") for number in range(100)))
    assert steps() <= few


@given(st.text(max_size=30))
def test_any_text_is_found_by_its_own_words(text):
    keys = keys_of_text(text)
    for word in text.split():
        if word.isalpha() and keys_of_text(word):
            assert all(condition.keys & keys for condition in sought_by(word))
    assert all(condition.keys or condition.prefix for condition in sought_by(text))
