"""Checkboxes in a memory and in a task's notes, which one mechanism ticks."""

import lxml.html
import pytest
from hypothesis import given
from hypothesis import strategies as st

from assistant_site.core.text import markup
from assistant_site.core.text.checkboxes import checkboxes, toggled
from memory_app.models import Memory
from tasks_app.models import Task
from tests.support.pages import everything, toast, undo_last

TEXT = "Trip\n\n## Mia\n- [ ] Socks\n- [x] Hat\n## Leo\n- [ ] Socks\n```\n- [ ] Code\n```"


class Holder:
    def __init__(self, row, field, client):
        self.row, self.field, self.client = row, field, client

    def read(self):
        self.row.refresh_from_db()
        return getattr(self.row, self.field)

    def write(self, text):
        setattr(self.row, self.field, text)
        self.row.save()

    def buttons(self):
        page = lxml.html.fromstring(self.client.get(self.row.get_absolute_url()).text)
        return page.xpath("//button[@role='checkbox']/@formaction")


@pytest.fixture(params=["memory", "task"])
def holder(request, nadia, as_nadia):
    if request.param == "memory":
        return Holder(Memory.objects.create(owner=nadia, text=TEXT), "text", as_nadia)
    return Holder(Task.objects.create(owner=nadia, text="Pack", notes=TEXT), "notes", as_nadia)


def test_a_tick_changes_one_character_once_and_can_be_undone(holder, nadia, as_nadia):
    _mias, hat, leos = holder.buttons()
    as_nadia.post(leos)
    assert "Already handled" in toast(as_nadia.post(leos))
    assert holder.read() == TEXT.replace("Leo\n- [ ]", "Leo\n- [x]")
    undo_last(nadia)
    as_nadia.post(hat)
    assert holder.read() == TEXT.replace("[x]", "[ ]")


def test_a_stale_page_ticks_the_same_line_and_keeps_the_edit(holder, as_nadia):
    leos = holder.buttons()[2]
    edited = TEXT.replace("## Leo\n", "- [ ] Map\n## Leo\n- [ ] Boots\n")
    holder.write(edited)
    as_nadia.post(leos)
    assert holder.read() == edited.replace("Boots\n- [ ]", "Boots\n- [x]")


@pytest.mark.parametrize(
    ("shown", "edited"),
    [(TEXT, TEXT.replace("- [ ] Socks\n", "", 1)), ("A\n- [ ] B\n- [ ] B", "A\n- [ ] B")],
)
def test_a_line_that_is_gone_ticks_no_other(holder, as_nadia, shown, edited):
    holder.write(shown)
    first = holder.buttons()[0]
    holder.write(edited)
    assert "Nothing was ticked" in toast(as_nadia.post(first))
    assert holder.read() == edited


def test_a_stranger_cannot_tick(holder, as_tom):
    button, before = holder.buttons()[0], everything()
    assert as_tom.post(button).status_code == 404
    assert everything() == before


def test_a_tick_does_not_make_a_memory_newer(nadia, as_nadia):
    holder = Holder(Memory.objects.create(owner=nadia, text=TEXT), "text", as_nadia)
    as_nadia.post(holder.buttons()[0])
    assert Memory.objects.get(text__contains="[x] Socks").updated_at == holder.row.updated_at


_PIECES = ["- [ ] a", "1. [X] b", "> ", "  ", "- ", "\n", "\r\n", "\u2028", "```", "# ", "[ ] "]


@given(st.lists(st.sampled_from(_PIECES), max_size=14).map("".join))
def test_ticking_any_box_changes_that_box_alone(text):
    def states(text):
        return [(box.key, box.is_ticked) for box in checkboxes(text, markup.parse(text))]

    for box in checkboxes(text, markup.parse(text)):
        expected = [(key, is_ticked != (key == box.key)) for key, is_ticked in states(text)]
        assert states(toggled(text, box)) == expected
