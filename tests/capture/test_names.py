import lxml.html
import pytest
from django.urls import reverse
from pytest_django.asserts import assertContains, assertNotContains

from assistant_site.core.models import User
from series_app.models import Series
from tasks_app import actions
from tasks_app.models import Membership, Task, TaskList
from tasks_app.queries import visible_tasks
from tests.support.pages import everything, run, run_json, toast, undo_last

ADD, PREVIEW = reverse("today:add"), reverse("today:preview")


@pytest.fixture
def home(nadia, tom):
    return actions.add_list(user=nadia, name="Home", members=[tom]).subject


@pytest.fixture
def mia(db):
    return User.objects.create_user("m.ortiz", first_name="Мия")


@pytest.mark.parametrize("line", ["bins +tom #home", "+TOM bins", "bins, +Tom."])
def test_a_name_assigns_on_the_list_that_the_two_share(as_nadia, tom, home, line):
    assert toast(as_nadia.post(ADD, {"text": line})) == "Added “bins” to Home, for tom"
    assert Task.objects.values_list("task_list", "assignee").get() == (home.pk, tom.pk)


def test_a_name_assigns_a_series_and_a_subtask(as_nadia, nadia, tom, home):
    assert run_json("add", "bins every monday +tom", "--user", "nadia")["assignee"] == "tom"
    trip = actions.add_task(user=nadia, text="Trip", task_list=home).subject
    as_nadia.post(reverse("today:add_subtask", args=[trip.pk]), {"text": "pack +tom"})
    assert Series.objects.get().assignee == Task.objects.get(text="pack").assignee == tom


def test_with_no_list_named_no_third_member_sees_it(as_nadia, nadia, tom, mia, home):
    actions.share_list(user=nadia, list_id=home.pk, members=[tom, mia])
    before = everything(recorded_only=True)
    assertContains(as_nadia.post(PREVIEW, {"text": "present +tom"}), "a new list for you two")
    as_nadia.post(ADD, {"text": "buy the present +tom\nwrap it +tom"})
    assert [task.task_list.name for task in visible_tasks(tom)] == ["nadia & tom"] * 2
    assert not visible_tasks(mia).exists()
    undo_last(nadia)
    assert everything(recorded_only=True) == before


@pytest.mark.parametrize("line", ["call +мия", "call +мия #home", "call +tom #secret"])
def test_someone_who_would_not_see_it_stays_text_and_the_message_says_why(
    as_nadia, home, mia, line
):
    assertContains(as_nadia.post(PREVIEW, {"text": line}), "Not assigned")
    assert "Not assigned" in toast(as_nadia.post(ADD, {"text": line}))
    assert Task.objects.values_list("text", "assignee").get() == (line.split(" #")[0], None)
    assert Membership.objects.count() == 1


def test_the_subtask_of_a_private_task_is_not_assigned(as_nadia, nadia, tom, home):
    trip = actions.add_task(user=nadia, text="Trip").subject
    as_nadia.post(reverse("today:add_subtask", args=[trip.pk]), {"text": "pack +tom"})
    assert trip.subtasks.get().text == "pack +tom"
    assert not visible_tasks(tom).exists()


@pytest.mark.parametrize(
    "line", ["ring +44 20 7946 0000", "learn C++", "ask +zoe", "me+tom", 'say "+tom" aloud', "+tom"]
)
def test_other_pluses_stay_text(as_nadia, home, line):
    as_nadia.post(ADD, {"text": line})
    assert Task.objects.values_list("text", "task_list", "assignee").get() == (line, None, None)


@pytest.mark.parametrize("typed", ["hom", "hmoe", "Homes", "hime"])
@pytest.mark.parametrize("answer", ["misspelt", "new_lists"])
def test_a_list_that_is_one_letter_off_is_asked_about(as_nadia, tom, home, typed, answer):
    asked = as_nadia.post(ADD, {"text": f"bins #{typed} +tom"})
    assertContains(asked, "Did you mean Home?", status_code=422)
    assert not Task.objects.exists()
    [button] = lxml.html.fromstring(asked.text).xpath(f"//button[@name='{answer}']")
    as_nadia.post(ADD, {"text": f"bins #{typed} +tom", answer: button.get("value")})
    expected = ("Home", tom.pk) if answer == "misspelt" else (typed, None)
    assert Task.objects.values_list("task_list__name", "assignee").get() == expected


def test_a_script_is_not_asked_and_nobody_is_asked_about_a_list_they_cannot_see(as_tom, nadia):
    actions.add_list(user=nadia, name="Gifts")
    run("add", "scarf #gift", "--user", "nadia")
    assert as_tom.post(ADD, {"text": "socks #gifs"}).status_code == 303
    assert TaskList.objects.count() == 3


def test_the_box_offers_only_names_that_can_be_seen_and_typed(as_tom, nadia, tom, mia, home):
    actions.add_list(user=nadia, name="Secret")
    actions.add_task(user=nadia, text="Scarf", tags=["gift"])
    actions.add_task(user=tom, text="Ring", tags=["phone"])
    for name in ("Home", "Mia’s school"):
        actions.add_list(user=tom, name=name)
    page = as_tom.get(reverse("today:names"))
    words = lxml.html.fromstring(page.text).xpath("//button/text()")
    assert words == ["#nadia/Home", "#Home", "#Mia’s-school", "@phone", "+nadia", "+tom"]
    assertNotContains(as_tom.post(PREVIEW, {"text": "trip #Mia's-school"}), "New list")
