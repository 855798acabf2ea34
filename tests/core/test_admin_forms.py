"""What holds for every admin: a stale form writes no old value back, and any search is answered."""

import pytest
from django.contrib import admin
from django.urls import reverse
from lxml import html

from assistant_site.core.models import User
from memory_app.actions import add_memory, archive_memory
from series_app.models import Series
from tasks_app.actions import add_list, add_task, edit_task, finish_task, share_list
from tests.support.series import add, generate, next_date

STALE = "changed while you were editing"


def address(row):
    return reverse(f"admin:{row._meta.app_label}_{row._meta.model_name}_change", args=[row.pk])


def sent_by_a_browser(page):
    [form] = html.fromstring(page.text).xpath("//form[.//input[@name='version']]")
    data = {}
    for name, value in form.form_values():
        data.setdefault(name, []).append(value.replace("\n", "\r\n"))
    return data


def save_twice(client, row, opened, **typed):
    warned = client.post(address(row), {**opened, **typed})
    assert STALE in warned.text
    assert client.post(address(row), sent_by_a_browser(warned)).status_code == 302
    row.refresh_from_db()


def test_a_series_form_opened_before_an_answer_leaves_the_next_date(as_nadia, nadia):
    series = add(nadia, "FREQ=WEEKLY")
    generate(nadia, series)
    opened = sent_by_a_browser(as_nadia.get(address(series)))
    generate(nadia, series)
    expected = next_date(nadia, series)
    save_twice(as_nadia, series, opened, name="Recycling")
    assert (series.name, next_date(nadia, series)) == ("Recycling", expected)
    assert Series.objects.get().occurrences.count() == 2


def test_a_task_form_keeps_both_the_edit_and_what_happened_meanwhile(as_nadia, nadia):
    task = add_task(user=nadia, text="Ferns", notes="One\nTwo", tags=["a", "b"]).subject
    opened = sent_by_a_browser(as_nadia.get(address(task)))
    edit_task(user=nadia, task_id=task.pk, text="Theirs", notes="", tags=["c"], weight=2)
    finish_task(user=nadia, task_id=task.pk)
    save_twice(as_nadia, task, opened, text="Mine")
    assert (task.text, task.notes, task.tags, task.weight) == ("Mine", "", ["c"], 2)
    assert task.status == "done"


def test_a_memory_form_does_not_bring_an_archived_memory_back(as_nadia, nadia):
    memory = add_memory(user=nadia, text="The stopcock is under the sink").subject
    opened = sent_by_a_browser(as_nadia.get(address(memory)))
    archive_memory(user=nadia, memory_id=memory.pk)
    save_twice(as_nadia, memory, opened, text="The stopcock is in the cellar")
    assert (memory.text, memory.archived) == ("The stopcock is in the cellar", True)


def test_a_list_form_adds_a_member_without_letting_a_removed_one_in(as_nadia, nadia, tom):
    ada = User.objects.create(username="ada")
    home = add_list(user=nadia, name="Home", members=[tom]).subject
    opened = sent_by_a_browser(as_nadia.get(address(home)))
    share_list(user=nadia, list_id=home.pk, members=[])
    save_twice(as_nadia, home, opened, members=[tom.pk, ada.pk])
    assert [share.member for share in home.memberships.all()] == [ada]


def test_a_member_form_does_not_enable_a_disabled_member(as_nadia, nadia, tom):
    User.objects.filter(pk=nadia.pk).update(is_superuser=True)
    opened = sent_by_a_browser(as_nadia.get(address(tom)))
    User.objects.filter(pk=tom.pk).update(is_active=False)
    save_twice(as_nadia, tom, opened, first_name="Thomas")
    assert (tom.first_name, tom.is_active) == ("Thomas", False)


@pytest.mark.parametrize("words", [" ".join(f"w{n}" for n in range(1200)), "w" * 60_000], ids=len)
def test_every_search_answers_a_very_long_query(as_nadia, nadia, words):
    User.objects.filter(pk=nadia.pk).update(is_superuser=True)
    for model in admin.site._registry:
        url = reverse(f"admin:{model._meta.app_label}_{model._meta.model_name}_changelist")
        assert as_nadia.get(url, {"q": words}).status_code == 200, url
