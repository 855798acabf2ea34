import re
from html import unescape

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from series_app import actions, demo, queries
from series_app.models import Occurrence, Series
from tasks_app.actions import finish_task
from tasks_app.models import Task
from tests.support.pages import HTMX, everything, toast, undo_last
from tests.support.series import add, defer, generate, ignore, key_of

pytestmark = pytest.mark.usefixtures("clock")
INDEX = "/series/"


def answer(client, name, key, page=INDEX, **data):
    return client.post(reverse(f"series:{name}", args=[key]), {"next": page, **data}, follow=True)


def close_links(response):
    return [unescape(url) for url in re.findall(r'href="([^"]+)"[^>]*>Close<', response.text)]


def test_a_warning_says_since_when_how_often_and_what_was_missed(as_nadia, nadia):
    add(nadia, start="2026-02-19", name="Water <b>ferns</b>")
    page = as_nadia.get(INDEX).text
    for words in (
        "Due since 19 February",
        "Every day",
        "13 more missed",
        "One task for the latest",
    ):
        assert words in page
    assert "<b>ferns" not in page
    assert re.findall(r'data-key="[1-4]">(\w+)<', page) == [
        *("Generate", "Defer", "Ignore", "Close")
    ]


def test_defers_choices_are_fetched_while_the_date_stands(as_nadia, nadia, tom, client_of):
    series = add(nadia)
    [address] = re.findall(r'hx-get="([^"]+/defer/[^"]+)"', as_nadia.get(INDEX).text)
    assert "In a week" in as_nadia.get(address).text
    assert "In a week" in as_nadia.get(series.get_absolute_url()).text
    assert client_of(tom).get(address).status_code == 404
    ignore(nadia, series)
    stale = as_nadia.get(address).text
    assert "Already handled" in stale
    assert "<form" not in stale


def test_closing_changes_nothing_and_lasts_only_for_that_view(as_nadia, nadia):
    add(nadia, name="Bins"), add(nadia, name="Ferns")
    before, page = everything(), as_nadia.get(INDEX)
    for left in (1, 0):
        page = as_nadia.get(close_links(page)[0], headers=HTMX)
        assert len(close_links(page)) == left
    assert "2 closed until your next visit" in page.text
    assert len(close_links(as_nadia.get(INDEX))) == 2
    assert everything() == before


def test_loading_any_page_changes_nothing(as_nadia, nadia, tom):
    demo.fill(nadia)
    urls = [INDEX, f"{INDEX}?q=bins&closed=x,1:2026-02-30&generated=,", reverse("series:add")]
    for name in (
        "series:detail",
        "series:edit",
        "series:preview",
        "admin:series_app_series_change",
    ):
        urls += [reverse(name, args=[series.pk]) for series in Series.objects.all()]
    before = everything()
    assert {as_nadia.get(url).status_code for url in urls} == {200}
    assert everything() == before


@pytest.mark.parametrize("data", [{}, {"catch_up": "1"}])
def test_generate_turns_the_row_into_the_task_until_that_is_done(as_nadia, nadia, data):
    page = answer(as_nadia, "generate", key_of(nadia, add(nadia, start="2026-03-02")), **data)
    circle, here = reverse("tasks:finish", args=[Task.objects.get().pk]), page.context["here"]
    assert circle in page.text
    assert circle not in as_nadia.post(circle, {"next": here}, follow=True).text


def test_after_undoing_generate_the_row_is_a_warning_again(as_nadia, nadia):
    here = answer(as_nadia, "generate", key_of(nadia, add(nadia))).context["here"]
    undo_last(nadia)
    assert [row.task for row in as_nadia.get(here).context["rows"]] == [None]


def test_a_second_press_says_it_was_already_handled(as_nadia, nadia):
    key = key_of(nadia, add(nadia))
    answer(as_nadia, "generate", key)
    assert "Already handled" in answer(as_nadia, "generate", key).text
    assert Task.objects.count() == 1


def test_the_defer_choices_say_how_many_dates_they_pass_over(as_nadia, nadia):
    add(nadia, "FREQ=DAILY;INTERVAL=3")
    [row] = as_nadia.get(INDEX).context["rows"]
    choices = [(choice.day.day, choice.passed) for choice in row.question.defer_choices]
    assert choices == [(5, 0), (11, 2), (7, 0)]


def test_a_series_that_is_not_asking_yet_offers_only_days_that_change_something(as_nadia, nadia):
    page = as_nadia.get(add(nadia, "FREQ=MONTHLY", "2026-04-01").get_absolute_url())
    assert [str(choice.day) for choice in page.context["question"].defer_choices] == ["2026-05-01"]


def test_today_shows_the_first_few_warnings_and_counts_the_rest(as_nadia, nadia):
    for name in "ABCDE":
        add(nadia, name=name)
    page = as_nadia.get("/")
    assert len(close_links(page)) == 3
    assert "2 more are due" in page.text
    assert "1 more is due" in as_nadia.get(close_links(page)[0]).text


def test_a_deferred_warning_says_where_it_was_moved_from(as_nadia, nadia, clock):
    defer(nadia, add(nadia, "FREQ=MONTHLY"))
    assert "Nothing due. Next: Bins, 5 March." in as_nadia.get(INDEX).text
    clock("2026-03-05 09:00")
    assert "moved from 4 March" in as_nadia.get(INDEX).text


@pytest.mark.parametrize(
    ("until", "message"), [("2026-02-30", "valid date"), ("2026-03-04", "after today")]
)
def test_deferring_to_a_bad_date_says_why(as_nadia, nadia, until, message):
    key = key_of(nadia, add(nadia))
    assert message in answer(as_nadia, "defer", key, until=until).text
    assert key_of(nadia, Series.objects.get()) == key


def test_generate_all_leaves_out_what_was_closed(as_nadia, nadia):
    closed, *_ = (key_of(nadia, add(nadia, name=name)) for name in "ABC")
    keys = as_nadia.get(INDEX, {"closed": str(closed)}).context["keys"]
    sent = as_nadia.post(reverse("series:generate_all"), {"keys": keys})
    assert toast(sent) == "Generated 2 tasks"
    assert set(Task.objects.values_list("text", flat=True)) == {"B", "C"}


@pytest.mark.parametrize("name", ["generate", "defer", "ignore"])
def test_an_answer_needs_a_post_and_a_real_key(as_nadia, nadia, name):
    series = add(nadia)
    assert as_nadia.get(reverse(f"series:{name}", args=[key_of(nadia, series)])).status_code == 405
    assert as_nadia.post(f"{INDEX}{series.pk}:2026-02-30/{name}/").status_code == 404


def test_the_page_of_a_series_answers_its_next_date_early(as_nadia, nadia):
    series = add(nadia, "FREQ=MONTHLY", "2026-04-01")
    url, key = series.get_absolute_url(), key_of(nadia, series)
    assert reverse("series:generate", args=[key]) in as_nadia.get(url).text
    assert "Friday, 1 May" in answer(as_nadia, "generate", key, page=url).text


def test_the_strip_shows_what_became_of_each_date(as_nadia, nadia):
    series = add(nadia, "FREQ=DAILY;COUNT=4", "2026-03-01")
    finish_task(user=nadia, task_id=generate(nadia, series).pk)
    ignore(nadia, series)
    generate(nadia, series)
    marks = re.findall(
        r'role="img" aria-label="([^"]+)"', as_nadia.get(series.get_absolute_url()).text
    )
    assert marks == ["Done", "Skipped", "Generated", "Not answered yet"]


def test_a_task_leads_to_its_series(as_nadia, nadia):
    series = add(nadia)
    url = reverse("series:of_task", args=[generate(nadia, series).pk])
    assert as_nadia.get(url).url == series.get_absolute_url()


def test_the_series_page_explains_every_silence(as_nadia, nadia):
    paused, taken, broken = (add(nadia) for _ in range(3))
    actions.pause_series(user=nadia, series_id=paused.pk)
    Occurrence.objects.create(series=taken, due_on=nadia.today(), status="skipped")
    Series.objects.filter(pk=broken.pk).update(rule="FREQ=HOURLY")
    page = as_nadia.get(INDEX).text
    for words in ("Paused.", "already has an answer", "FREQ=HOURLY is finer than a day"):
        assert words in page
    assert toast(as_nadia.post(reverse("series:move_on", args=[taken.pk]))).endswith("5 March.")
    for name in ("series:detail", "series:edit"):
        assert "FREQ=HOURLY" in as_nadia.get(reverse(name, args=[broken.pk])).text


def test_buttons_pause_resume_end_and_delete(as_nadia, nadia):
    series = add(nadia)
    for name, state in (("pause", "paused"), ("resume", "active"), ("end", "ended")):
        as_nadia.post(reverse(f"series:{name}", args=[series.pk]))
        assert Series.objects.get().state == state
    assert as_nadia.post(reverse("series:delete", args=[series.pk])).url == INDEX
    assert "No series yet" in as_nadia.get(INDEX).text


def test_search_folds_case_in_any_script(nadia):
    add(nadia, name="Полить цветы"), add(nadia, name="Bins", notes="Blue lid")
    assert [str(one) for one in queries.search_series(nadia, "ЦВЕТЫ")] == ["Полить цветы"]
    assert [str(one) for one in queries.search_series(nadia, "lid")] == ["Bins"]


def test_more_series_cost_no_more_queries(as_nadia, nadia):
    def cost():
        generate(nadia, add(nadia, start="2026-03-01"))
        generate(nadia, add(nadia, from_completion=True))
        with CaptureQueriesContext(connection) as made:
            as_nadia.get(INDEX)
        return len(made)

    _warming_up, *costs = (cost() for _ in range(4))
    assert len(set(costs)) == 1
