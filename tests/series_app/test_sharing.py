import pytest
from django.urls import reverse

from series_app import queries
from series_app.actions import delete_series
from tasks_app.actions import add_list, edit_task, share_list
from tasks_app.models import Task
from tests.support.pages import everything, run_json, toast
from tests.support.series import add, day, due_dates, generate, key_of

pytestmark = pytest.mark.usefixtures("clock")
LISTINGS = (
    "series:index",
    "today:history",
    "admin:series_app_series_changelist",
    "admin:series_app_occurrence_changelist",
)


@pytest.fixture
def home(nadia, tom):
    return add_list(user=nadia, name="Home", members=[tom]).subject


def test_a_series_says_whose_list_it_is_on_and_names_no_lapsed_assignee(nadia, tom, as_tom, home):
    series = add(nadia, task_list=home, assignee=tom)
    assert "</i> Home</span>" in as_tom.get(series.get_absolute_url()).text
    share_list(user=nadia, list_id=home.pk, members=[])
    [listed] = run_json("series", "list", "--user", "nadia")
    assert (listed["list_owner"], listed["assignee"]) == ("nadia", None)


def test_a_member_sees_a_shared_series_and_no_other_until_sharing_ends(nadia, as_tom, home):
    generate(nadia, add(nadia, name="Shared chore", task_list=home))
    generate(nadia, add(nadia, name="Private chore"))
    for name in LISTINGS:
        page = as_tom.get(reverse(name)).text
        assert ("Shared chore" in page, "Private chore" in page) == (True, False), name
    share_list(user=nadia, list_id=home.pk, members=[])
    assert not [name for name in LISTINGS if "chore" in as_tom.get(reverse(name)).text]


def test_nobody_reaches_a_series_that_is_not_theirs(nadia, tom, as_tom):
    series = add(nadia)
    task, key, before = generate(nadia, series), key_of(nadia, series), everything()
    pages = [reverse(f"series:{name}", args=[series.pk]) for name in ("detail", "edit", "preview")]
    pages.append(reverse("series:of_task", args=[task.pk]))
    changes = ("edit", "pause", "resume", "end", "move_on", "delete")
    posts = [reverse(f"series:{name}", args=[series.pk]) for name in changes]
    posts += [reverse(f"series:{name}", args=[key]) for name in ("generate", "defer", "ignore")]
    replies = [*map(as_tom.get, pages), *map(as_tom.post, posts)]
    assert {reply.status_code for reply in replies} == {404}
    as_tom.post(reverse("series:generate_all"), {"keys": str(key)})
    assert "Bins" not in as_tom.get("/series/", {"generated": f"{series.pk}:2026-03-04"}).text
    assert queries.coming_between(tom, day("2026-01-01"), day("2026-12-31")) == []
    assert everything() == before


def test_a_members_answer_makes_the_lists_task_and_says_who_gave_it(nadia, tom, as_nadia, home):
    series = add(nadia, task_list=home, assignee=tom)
    task = generate(tom, series)
    assert (task.owner, task.task_list, task.assignee) == (nadia, home, tom)
    assert "answered by tom" in as_nadia.get(series.get_absolute_url()).text


def test_a_series_assigned_to_another_asks_them_while_they_can_see_it(nadia, tom, home):
    series = add(nadia, task_list=home, assignee=tom)
    assert (due_dates(nadia), due_dates(tom)) == ([], ["2026-03-04"])
    share_list(user=nadia, list_id=home.pk, members=[])
    assert (due_dates(nadia), due_dates(tom)) == (["2026-03-04"], [])
    assert generate(nadia, series).assignee is None


def test_each_member_is_asked_on_their_own_day(nadia, tom, home):
    tom.time_zone = "Pacific/Honolulu"
    add(nadia, task_list=home)
    assert (due_dates(nadia), due_dates(tom)) == (["2026-03-04"], [])


def test_a_task_taken_off_the_list_is_not_shown_by_its_series(nadia, as_tom, home):
    series = add(nadia, task_list=home)
    edit_task(user=nadia, task_id=generate(nadia, series).pk, task_list=None, text="Surprise")
    page = as_tom.get(series.get_absolute_url()).text
    assert "Surprise" not in page
    assert Task.objects.get().get_absolute_url() not in page


def test_a_series_can_be_edited_after_its_assignee_has_lost_the_list(nadia, tom, as_nadia, home):
    series = add(nadia, task_list=home, assignee=tom)
    share_list(user=nadia, list_id=home.pk, members=[])
    for name in ("series:edit", "series:preview", "admin:series_app_series_change"):
        assert as_nadia.get(reverse(name, args=[series.pk])).status_code == 200


def test_a_bad_rule_is_explained_whatever_else_is_wrong(nadia, tom, as_nadia, home):
    url = reverse("series:edit", args=[add(nadia).pk])
    typed = {"name": "Bins", "start_on": "2026-03-04", "weight": 0, "rule": "FREQ=HOURLY"}
    for other in ({"assignee": tom.pk}, {"name": "\a"}):
        assert "rule" in as_nadia.post(url, typed | other).context["form"].errors


def test_a_task_whose_series_is_gone_says_so_on_its_own_page(nadia, as_nadia):
    task = generate(nadia, series := add(nadia))
    delete_series(user=nadia, series_id=series.pk)
    response = as_nadia.get(reverse("series:of_task", args=[task.pk]))
    assert (response.status_code, response.get("Location")) == (302, task.get_absolute_url())
    assert "not here" in toast(response)
