"""Two people who edit one note at once lose no line of either."""

import lxml.html
import pytest
from django.urls import reverse
from hypothesis import given
from hypothesis import strategies as st

from assistant_site.core.text.merging import MOST_LINES, line_marks, merge_lines
from memory_app import actions
from tests.support.memory import note

TEXTS = st.lists(st.sampled_from("abcdef"), max_size=8).map("\n".join)


def fields(answer):
    [form] = lxml.html.fromstring(answer.text).xpath("//form[.//input[@name='version']]")
    return {name: value.replace("\n", "\r\n") for name, value in form.form_values()}


def test_a_stale_editor_comes_back_with_both_edits(nadia, as_nadia):
    boiler = note(nadia, "Boiler\n- [ ] Bleed\n- [ ] Top up to 1.5")
    url = reverse("memory:edit", args=[boiler.pk])
    opened = fields(as_nadia.get(url))
    theirs = "Boiler\n- [x] Bleed\n- [ ] Top up to 1.5\nRing Nia"
    actions.edit_memory(user=nadia, memory_id=boiler.pk, text=theirs)
    warned = as_nadia.post(url, opened | {"text": opened["text"].replace("1.5", "1.2")})
    assert warned.status_code == 422
    as_nadia.post(url, fields(warned))
    boiler.refresh_from_db()
    assert boiler.text == "Boiler\n- [x] Bleed\n- [ ] Top up to 1.2\nRing Nia"


@pytest.mark.parametrize(
    ("mine", "theirs", "merged"),
    [("aXc", "aYc", "aXYc"), ("ac", "abcZ", "acZ"), ("ac", "aYc", "aYc"), ("aXc", "aZbc", "aZXc")],
)
def test_edits_of_the_same_or_neighbouring_lines_are_all_kept(mine, theirs, merged):
    lines = "\n".join
    assert merge_lines(line_marks(lines("abc")), lines(mine), lines(theirs)) == lines(merged)


@given(TEXTS, TEXTS, TEXTS)
def test_merging_loses_no_new_line_and_doubles_no_edit(original, mine, theirs):
    marks = line_marks(original)
    assert merge_lines(marks, mine, original) == merge_lines(marks, mine, mine) == mine
    new = {*mine.split(), *theirs.split()} - {*original.split()}
    assert new <= {*merge_lines(marks, mine, theirs).split()}


@pytest.mark.parametrize("rest", ["", "\nA line" * MOST_LINES], ids=["one line", "very long"])
def test_of_a_line_that_both_changed_neither_wording_is_lost(nadia, as_nadia, rest):
    gate = note(nadia, f"The gate code is 1111{rest}")
    url = reverse("memory:edit", args=[gate.pk])
    opened = fields(as_nadia.get(url))
    actions.edit_memory(user=nadia, memory_id=gate.pk, text=f"The gate code is 2222{rest}")
    warned = as_nadia.post(url, opened | {"text": opened["text"].replace("1111", "3333")})
    as_nadia.post(url, fields(warned))
    gate.refresh_from_db()
    assert gate.text.replace(rest, "") == "The gate code is 3333\nThe gate code is 2222"


def test_a_field_of_one_line_that_both_changed_shows_the_others_words(nadia, as_nadia):
    gate = note(nadia, "The gate sticks")
    url = reverse("memory:edit", args=[gate.pk])
    opened = fields(as_nadia.get(url))
    actions.edit_memory(user=nadia, memory_id=gate.pk, source="Sam <said>")
    warned = as_nadia.post(url, opened | {"source": "Nia"})
    assert "saved as “Sam &lt;said&gt;”" in warned.text
    assert fields(warned)["source"] == "Nia"
