"""A note's dates are offered on Today, once, and a note's page shows what goes with it."""

from datetime import date, timedelta
from importlib import import_module

import lxml.html
import pytest
from django.apps import apps
from django.core.management import call_command
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from assistant_site.core import history
from assistant_site.dashboard.queries import visible_history
from mail_app import demo as mail_demo
from mail_app.judge import Mark
from mail_app.models import Mail
from memory_app import actions
from memory_app.actions.importing import Imported, import_memories
from memory_app.dated.models import NoteDate
from memory_app.dated.queries import coming_dates, offered_dates
from memory_app.models import Memory
from series_app.models import Series
from tasks_app.actions import add_task
from tasks_app.models import Membership, Task, TaskList


@pytest.fixture
def soon(nadia):
    return nadia.today() + timedelta(days=20)


@pytest.fixture
def note(nadia, soon):
    return write(nadia, f"# Boiler\n\nIn the loft. The **warranty** ends {soon}.")


def write(user, text):
    return actions.add_memory(user=user, text=text).subject


def undo(user, entry):
    history.undo(user=user, entry_id=entry.pk, entries=visible_history(user))


def shown(client, url, path):
    return [each.text_content() for each in lxml.html.fromstring(client.get(url).text).xpath(path)]


def on_today(client):
    return shown(client, "/", "//*[@id='memory-found']//*[contains(@class, 'row-title')]")


def answer(client, note, day, how):
    return client.post(f"/memory/{note.pk}/dates/{day}/{how}/")


def test_today_offers_a_date_only_once_its_time_has_come(as_nadia, nadia, note, soon):
    write(nadia, f"The oven’s warranty ends {soon + timedelta(days=300)}")
    write(nadia, "The stopcock is under the sink")
    assert on_today(as_nadia) == [f"Boiler: The warranty ends {soon}"]


def test_a_double_click_makes_one_task_that_links_to_its_note(as_nadia, note, soon):
    answer(as_nadia, note, soon, "task")
    answer(as_nadia, note, soon, "task")
    task = Task.objects.get()
    assert (task.due_on, on_today(as_nadia)) == (soon, [])
    assert shown(as_nadia, task.get_absolute_url(), f"//a[@href='/memory/{note.pk}/'][.='A note']")
    assert task.text in shown(as_nadia, note.get_absolute_url(), "//*[@id='goes-with']")[0]


@pytest.mark.parametrize("action", [actions.make_task_of_date, actions.decline_date])
def test_undoing_an_answer_offers_the_date_again(nadia, note, soon, action):
    entry = action(user=nadia, memory_id=note.pk, day=soon).entry
    assert not offered_dates(nadia)
    undo(nadia, entry)
    assert len(offered_dates(nadia)) == 1
    assert not Task.objects.exists()


def test_declining_outlasts_edits_and_superseding_but_not_a_new_date(as_nadia, nadia, note, soon):
    answer(as_nadia, note, soon, "decline")
    actions.edit_memory(user=nadia, memory_id=note.pk, text=f"Boiler cover runs out {soon}")
    assert not offered_dates(nadia)
    new = actions.revise_note(user=nadia, old_id=note.pk, text=f"Warranty until {soon}").subject
    actions.delete_memory(user=nadia, memory_id=note.pk)
    assert not offered_dates(nadia)
    later = soon + timedelta(days=1)
    actions.edit_memory(user=nadia, memory_id=new.pk, text=f"Warranty until {later}")
    answer(as_nadia, new, soon, "task")  # From a stale tab.
    assert [dated.day for dated in offered_dates(nadia)] == [later]
    assert not Task.objects.exists()


def test_answers_come_back_with_an_export(nadia, tom, note, soon, tmp_path):
    actions.decline_date(user=nadia, memory_id=note.pk, day=soon)
    write(nadia, f"The voucher expires {soon}")
    file = str(tmp_path / "export.json")
    call_command("export", "--user", "nadia", file)
    call_command("import", "--user", "tom", file)
    assert [dated.title for dated in offered_dates(tom)] == [f"The voucher expires {soon}"]
    assert coming_dates(tom).count() == 2


def test_dates_are_found_after_an_undo_an_import_and_an_upgrade(nadia, note, soon):
    undo(nadia, actions.delete_memory(user=nadia, memory_id=note.pk).entry)
    import_memories(user=nadia, items=[Imported("key", f"The voucher expires {soon}")])
    assert len(offered_dates(nadia)) == 2
    NoteDate.objects.all().delete()
    import_module("memory_app.migrations.0008_find_dates_in_stored_notes").find_dates(apps, None)
    assert len(offered_dates(nadia)) == 2


def test_a_later_edit_does_not_move_a_date_with_no_year_to_the_next(nadia):
    written = timezone.now() - timedelta(days=200)
    day = written.date() + timedelta(days=5)
    text = f"Dentist {day.day} {day:%B}"
    note = Memory.objects.create(owner=nadia, text=text, updated_at=written)
    actions.edit_memory(user=nadia, memory_id=note.pk, text=f"{text}\nPark behind the library")
    assert [dated.day for dated in NoteDate.objects.all()] == [day]


def test_a_change_of_date_order_holds_for_stored_notes(nadia):
    year = nadia.today().year + 2
    write(nadia, f"Permit expires 03/04/{year}")
    assert coming_dates(nadia).get().day == date(year, 4, 3)
    nadia.date_order = "mdy"
    nadia.save()
    assert coming_dates(nadia).get().day == date(year, 3, 4)


def test_a_shared_date_is_answered_once_for_all(as_nadia, as_tom, nadia, tom, note, soon):
    answer(as_tom, note, soon, "decline")
    assert (len(offered_dates(nadia)), on_today(as_tom)) == (1, [])
    note.task_list = home = TaskList.objects.create(owner=nadia, name="Home")
    note.save()
    Membership.objects.create(task_list=home, member=tom)
    assert len(on_today(as_tom)) == 1
    answer(as_tom, note, soon, "task")
    task = Task.objects.get()
    assert (task.task_list, on_today(as_nadia)) == (home, [])
    note.task_list = None
    note.save()
    assert f"/memory/{note.pk}/" not in as_tom.get(task.get_absolute_url()).text


def test_the_sentence_is_marked_on_the_notes_page(as_nadia, note, soon):
    assert "".join(shown(as_nadia, note.get_absolute_url(), "//mark")) == (
        f"The warranty ends {soon}."
    )


def test_today_shows_notes_that_bear_on_due_tasks_at_a_fixed_cost(as_nadia, nadia):
    write(nadia, "Book club meets on Thursdays")
    write(nadia, "Boiler engineer: Sam Okafor")
    add_task(user=nadia, text="Book the boiler service", due_on=nadia.today())
    assert on_today(as_nadia) == ["Boiler engineer: Sam Okafor"]
    with CaptureQueriesContext(connection) as few:
        as_nadia.get("/")
    for text in ("Call the vet", "Pay the window cleaner"):
        add_task(user=nadia, text=text, due_on=nadia.today())
    with CaptureQueriesContext(connection) as more:
        as_nadia.get("/")
    assert len(more) == len(few)


def test_a_note_and_a_series_show_each_other_to_their_owner(as_nadia, nadia, tom, note):
    fields = {"rule": "FREQ=YEARLY", "start_on": nadia.today()}
    series = Series.objects.create(owner=nadia, name="Service the boiler", **fields)
    add_task(user=nadia, text="Bleed the boiler")
    add_task(user=tom, text="Sell the boiler")
    (goes_with,) = shown(as_nadia, note.get_absolute_url(), "//*[@id='goes-with']")
    assert "Service the boiler" in goes_with
    assert "Bleed the boiler" in goes_with
    assert "Sell" not in goes_with
    assert "Boiler" in shown(as_nadia, series.get_absolute_url(), "//*[@id='related-memories']")[0]


def test_a_note_shows_the_mail_that_it_bears_on(as_nadia, nadia):
    mail_demo.fill(nadia)
    mail = Mail.objects.filter(mark=Mark.MATTERS).earliest("pk")
    note = write(nadia, mail.subject)
    assert shown(
        as_nadia, note.get_absolute_url(), f"//*[@id='goes-with']//*[@id='mail-{mail.pk}']"
    )


def test_two_things_on_one_day_name_their_note_once(nadia, soon):
    write(nadia, f"# Skoda\n\n- MOT due {soon}\n- Insurance renews {soon}")
    titles = [dated.title for dated in offered_dates(nadia)]
    assert titles == [f"Skoda: MOT due {soon}; Insurance renews {soon}"]
