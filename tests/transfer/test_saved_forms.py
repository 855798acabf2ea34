"""A file gives the same result however it was saved, and a damaged one never crashes a reader."""

import csv
import io
import json
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from assistant_site.transfer.formats.entries import TooLarge
from tests.support.transfer import SAMPLES, understand, write_zip

FILES = sorted(SAMPLES.iterdir())
TABLES = [path for path in FILES if path.suffix == ".csv"]
SAVED = {
    "bom": lambda text: text.encode("utf-8-sig"),
    "utf-16": lambda text: text.encode("utf-16"),
    "utf-16 unmarked": lambda text: text.encode("utf-16-be"),
    "windows-1252": lambda text: text.encode("cp1252"),
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "cr": lambda text: text.replace("\n", "\r").encode(),
    "blank lines": lambda text: f"\n{text}\n \n\n".encode(),
}
RESHAPED = {
    "semicolons": lambda rows: (rows, ";"),
    "tabs": lambda rows: (rows, "\t"),
    "title row": lambda rows: ([["My tasks"], [], *rows], ","),
    "blank rows": lambda rows: ([cells for row in rows for cells in (row, [""] * len(row))], ","),
    "letter case": lambda rows: ([[name.swapcase() for name in rows[0]], *rows[1:]], ","),
    "columns reversed": lambda rows: ([row[::-1] for row in rows], ","),
}


def outcome(path):
    found = understand(path)
    tasks = [replace(task, where="", notes=str(task.notes).lower()) for task in found.tasks]
    series = [(one.entry.identity, one.rule, one.cursor) for one in found.series]
    notes = [replace(note, where="", identity="") for note in found.notes]
    assert tasks or notes
    return tasks, series, notes, len(found.skipped)


@pytest.mark.parametrize("form", SAVED)
@pytest.mark.parametrize("sample", FILES, ids=lambda path: path.name)
def test_encoding_and_line_ends_change_nothing(sample, form, tmp_path):
    (tmp_path / sample.name).write_bytes(SAVED[form](sample.read_text("utf-8")))
    assert outcome(tmp_path / sample.name) == outcome(sample)


@pytest.mark.parametrize("form", RESHAPED)
@pytest.mark.parametrize("sample", TABLES, ids=lambda path: path.name)
def test_a_spreadsheets_habits_change_nothing(sample, form, tmp_path):
    rows, separator = RESHAPED[form](list(csv.reader(io.StringIO(sample.read_text("utf-8")))))
    with (tmp_path / sample.name).open("w", encoding="utf-8", newline="") as file:
        csv.writer(file, delimiter=separator).writerows(rows)
    assert outcome(tmp_path / sample.name) == outcome(sample)


@pytest.mark.parametrize("encoding", ["cp1251", "koi8-r", "cp866"])
def test_russian_in_an_old_encoding_is_read_and_the_guess_is_shown(encoding, tmp_path):
    (tmp_path / "a.csv").write_bytes("Задача;Срок\nОплатить свет;21.03.2026".encode(encoding))
    found = understand(tmp_path / "a.csv")
    assert list(found.task) == ["Оплатить свет"]
    assert "not UTF-8" in found.remarks[0].what


@pytest.mark.parametrize(
    ("text", "encoding"),
    [("- ☐ a\n- ☑ b\n- ☐ c", "utf-8"), ("→ £5", "utf-8"), ("Title\nPay £30", "cp1252")],
)
def test_a_short_text_is_not_taken_for_russian(text, encoding, tmp_path):
    (tmp_path / "a.md").write_bytes(text.encode(encoding))
    assert understand(tmp_path / "a.md").notes[0].text == text


def test_a_comma_in_a_column_name_is_not_taken_for_the_separator(tmp_path):
    (tmp_path / "a.csv").write_text("Task;Price, net\nBuy paint;3,50")
    assert understand(tmp_path / "a.csv").task["Buy paint"].notes == ["", "Price, net: 3,50"]


def test_an_encoding_that_cannot_be_told_is_refused_rather_than_garbled(tmp_path):
    (tmp_path / "a.csv").write_bytes("title\n交电费和水费\n给妈妈打电话".encode("gbk"))
    assert "Save it as UTF-8" in understand(tmp_path / "a.csv").skipped[0].why


PIECES = st.binary(max_size=6) | st.sampled_from(
    [
        b'"',
        b",",
        b"\n",
        b"{",
        b"[",
        b"\\ud800",
        b"\x00",
        b"9" * 30,
        b"-1",
        b"0000",
        b":",
        b";",
        b"---",
    ]
)
JSON_VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=8),
    lambda inner: (
        st.lists(inner, max_size=2) | st.dictionaries(st.text(max_size=3), inner, max_size=2)
    ),
    max_leaves=3,
)


def assert_only_storable_text(found):
    texts = [note.text for note in found.notes]
    for entry in found.tasks + [series.entry for series in found.series]:
        texts += [entry.text, entry.list_name, *entry.notes, *entry.tags]
    assert b"\x00" not in "".join(texts).encode()


@settings(max_examples=400, deadline=None, derandomize=True)
@given(sample=st.sampled_from(FILES), is_zipped=st.booleans(), data=st.data())
def test_no_reader_crashes_on_damaged_bytes(sample, is_zipped, data, tmp_path_factory):
    path = tmp_path_factory.getbasetemp() / sample.name
    content = bytearray(sample.read_bytes())
    if is_zipped:
        content = bytearray(write_zip(path, {sample.name: bytes(content)}).read_bytes())
    for _ in range(data.draw(st.integers(1, 4))):
        start = data.draw(st.integers(0, len(content)))
        content[start : start + data.draw(st.sampled_from([0, 1, 4, 40, 9999]))] = data.draw(PIECES)
    path.write_bytes(content)
    try:
        assert_only_storable_text(understand(path))
    except TooLarge:
        assert is_zipped  # The damage fell on a declared size.


@settings(max_examples=200, deadline=None, derandomize=True)
@given(sample=st.sampled_from([path for path in FILES if path.suffix == ".json"]), data=st.data())
def test_no_reader_crashes_on_a_value_of_the_wrong_type(sample, data, tmp_path_factory):
    document = json.loads(sample.read_text("utf-8"))
    for holder, key in data.draw(st.lists(st.sampled_from(list(places(document))), max_size=4)):
        holder[key] = data.draw(JSON_VALUES)
    path = tmp_path_factory.getbasetemp() / sample.name
    path.write_text(json.dumps(document))
    assert_only_storable_text(understand(path))


def places(value):
    if isinstance(value, dict | list):
        for key in value if isinstance(value, dict) else range(len(value)):
            yield value, key
            yield from places(value[key])
