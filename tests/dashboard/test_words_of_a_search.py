"""Search reads its words alike for tasks, series, memories and mail."""

from django.urls import reverse

from series_app.actions import add_series
from tasks_app.actions import add_task
from tests.support.mail import bill, judged
from tests.support.memory import note


def kinds_found(client, query):
    context = client.get(reverse("today:search"), {"q": query}).context
    return [kind for kind in ("rows", "series", "hits", "mails") if context.get(kind)]


def test_small_words_and_endings_do_not_narrow_a_search(nadia, as_nadia):
    add_task(user=nadia, text="Bleed boiler")
    add_series(user=nadia, name="Boiler service", rule="FREQ=YEARLY")
    note(nadia, "Boiler code 4471")
    judged(nadia, bill("Boiler cover"))
    for query in ("boiler", "the boiler", "The boilers", "where is my boiler?", "boiler’s"):
        assert kinds_found(as_nadia, query) == ["rows", "series", "hits", "mails"], query


def test_a_small_word_counts_when_it_is_a_name_or_all_there_is(nadia, as_nadia):
    add_task(user=nadia, text="Ring the desk")
    assert kinds_found(as_nadia, "the") == ["rows"]
    assert kinds_found(as_nadia, "IT desk") == []
