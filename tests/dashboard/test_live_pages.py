"""A page that is left open learns of the changes that its viewer may see, and of no others."""

from datetime import timedelta

import lxml.html
import pytest
import time_machine
from django.urls import reverse
from django.utils import timezone
from pytest_django.asserts import assertContains, assertNotContains

from assistant_site.dashboard.actions import redo_entry, undo_entry
from memory_app.actions import add_memory
from tasks_app import actions
from tests.support.mail import bill, judged, offer
from tests.support.pages import HTMX, undo_last


class OpenPage:
    def __init__(self, client):
        self.client, self.stamp = client, "none"
        self.check()

    def check(self):
        """Return the page if it has changed, or else None."""
        headers = {**HTMX, "HX-Current-URL": "http://testserver/", "Forenoon-Stamp": self.stamp}
        response = self.client.get("/", headers=headers)
        if response.status_code == 204:
            return None
        [self.stamp] = lxml.html.fromstring(response.text).xpath("//@data-stamp")
        return response


@pytest.fixture
def home(nadia, tom):
    return actions.add_list(user=tom, name="Home", members=[nadia]).subject


def test_each_change_on_a_shared_list_shows_once(as_nadia, tom, home):
    page = OpenPage(as_nadia)
    task = actions.add_task(user=tom, text="Milk", task_list=home).subject
    assertContains(page.check(), "Milk")
    assert page.check() is None
    edit = actions.edit_task(user=tom, task_id=task.pk, text="Oat milk").entry
    assertContains(page.check(), "Oat milk")
    with time_machine.travel(timezone.now() + timedelta(2)):
        assert page.check()
        undo_entry(user=tom, entry_id=edit.pk)
        assertNotContains(page.check(), "Oat milk")
        redo_entry(user=tom, entry_id=edit.pk)
        assertContains(page.check(), "Oat milk")


def test_a_task_shows_and_goes_as_it_moves_on_and_off_a_shared_list(as_nadia, tom, home):
    task = actions.add_task(user=tom, text="Milk").subject
    page = OpenPage(as_nadia)
    actions.move_tasks(user=tom, task_ids=[task.pk], task_list=home)
    assertContains(page.check(), "Milk")
    actions.move_tasks(user=tom, task_ids=[task.pk], task_list=None)
    assertNotContains(page.check(), "Milk")


def test_what_another_member_does_in_private_changes_nothing(as_nadia, tom, home):
    page = OpenPage(as_nadia)
    actions.add_task(user=tom, text="A present")
    add_memory(user=tom, text="She likes kites")
    undo_last(tom)
    judged(tom, bill())
    assert page.check() is None


def test_an_unshared_list_goes_and_tells_nothing_more(as_nadia, tom, home):
    added = actions.add_task(user=tom, text="Milk", task_list=home).entry
    page = OpenPage(as_nadia)
    actions.edit_list(user=tom, list_id=home.pk, name="Home", members=[])
    assertNotContains(page.check(), "Milk")
    undo_entry(user=tom, entry_id=added.pk)
    assert page.check() is None


def test_new_mail_shows_if_it_matters(as_nadia, nadia):
    page = OpenPage(as_nadia)
    judged(nadia, offer())
    assert page.check() is None
    judged(nadia, bill())
    assertContains(page.check(), "Brightwater")


def test_a_check_is_a_few_queries(as_nadia, django_assert_max_num_queries):
    page = OpenPage(as_nadia)
    with django_assert_max_num_queries(6):
        assert page.check() is None


def test_a_refresh_leaves_the_message_for_the_tab_that_acted(as_nadia, nadia):
    task = actions.add_task(user=nadia, text="Milk").subject
    page = OpenPage(as_nadia)
    as_nadia.post(reverse("tasks:finish", args=[task.pk]))
    assertNotContains(page.check(), "Completed")
    assertContains(as_nadia.get("/"), "Completed")
