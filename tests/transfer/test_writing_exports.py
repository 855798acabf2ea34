import io
import json
import sys
import zipfile

import pytest
from django.core.management import CommandError
from django.db import connection

from tasks_app import actions
from tasks_app.models import Task
from tests.support.pages import at_once, run

ACTING = "a\x1b]0;title\x07b\x9b2Jc\u202ed\x7fe\rf"


@pytest.fixture
def printed(nadia, monkeypatch):
    """Return what `export -` writes, for a task whose notes would drive a terminal."""
    Task.objects.create(owner=nadia, text="Купить хлеб", notes=ACTING)

    def export(form, *, is_terminal):
        monkeypatch.setattr(sys, "stdout", out := io.TextIOWrapper(io.BytesIO()))
        monkeypatch.setattr(out, "isatty", lambda: is_terminal)
        run("export", "-", "--format", form)
        return out.buffer.getvalue()

    return export


@pytest.mark.parametrize("form", ["json", "csv"])
def test_no_control_character_reaches_a_terminal(printed, form):
    shown = printed(form, is_terminal=True).decode()
    assert "Купить хлеб" in shown
    assert set(shown).isdisjoint("\x1b\x07\x9b\u202e\x7f\r")


@pytest.mark.parametrize("form", ["zip", "markdown"])
def test_a_zip_goes_into_a_pipe_but_not_to_a_terminal(printed, form):
    assert zipfile.is_zipfile(io.BytesIO(printed(form, is_terminal=False)))
    with pytest.raises(CommandError, match="cannot show a zip"):
        printed(form, is_terminal=True)


def test_a_pipe_gets_the_exact_text_and_so_does_json_copied_from_a_terminal(printed):
    assert ACTING in printed("csv", is_terminal=False).decode()
    assert json.loads(printed("json", is_terminal=True))["tasks"][0]["notes"] == ACTING


@pytest.mark.django_db(transaction=True)
def test_an_export_is_one_instant_and_holds_up_no_writer(nadia, tmp_path):
    actions.add_task(user=nadia, text="Before")
    written = []

    def add_a_list_and_a_task():
        late = actions.list_named(user=nadia, name="Late")
        return actions.add_task(user=nadia, text="During", task_list=late).subject.text

    def write_between_queries(execute, sql, *rest):
        if sql.startswith('SELECT "tasks_app_task"."id"'):
            written.extend(at_once(add_a_list_and_a_task))
        return execute(sql, *rest)

    with connection.execute_wrapper(write_between_queries):
        run("export", tmp_path / "all.zip")
    assert set(written) == {"During"}
    with zipfile.ZipFile(tmp_path / "all.zip") as packed:
        held = b"".join(map(packed.read, packed.namelist()))
    assert held.count(b"Before") == 2
    assert b"During" not in held
