import gzip
import io
import json
import os
import tracemalloc
from datetime import UTC, datetime
from unittest.mock import patch

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mail_app.mime import MAX_BYTES
from mail_app.sources import files as streams
from mail_app.sources.files import (
    START_BYTES,
    Fault,
    count_maildir,
    is_mail,
    is_maildir,
    read_maildir,
    read_mails,
)
from tests.support.outside import reference

SEPARATOR = b"From ana@home.example Mon Mar  2 07:14:00 2026\n"


def mail(subject="Hello", body="Hi.\n"):
    return f"From: ana@home.example\nSubject: {subject}\n\n{body}".encode()


def mbox(*mails, separator=SEPARATOR):
    return b"".join(separator + raw + b"\n" for raw in mails)


def read(data, **options):
    return list(read_mails(io.BytesIO(data), "box", **options))


def raws(data):
    return [found.raw.replace(b"\r\n", b"\n").strip() for found in read(data)]


@pytest.mark.parametrize(
    "saved",
    [
        bytes,
        gzip.compress,
        lambda data: data.replace(b"\n", b"\r\n"),
        lambda data: data.replace(b"\n", b"\r"),
        lambda data: b"\xef\xbb\xbf" + data,
        lambda data: b"\n\n" + data,
    ],
)
@pytest.mark.parametrize(
    "separator",
    [SEPARATOR, b"From 18443477@xxx\n", b"From - Mon Mar 02 07:14:00 +0000 2026\n", b"From \n"],
)
def test_an_mbox_gives_the_same_mails_however_it_was_saved(saved, separator):
    data = saved(mbox(mail("One"), mail("Two"), separator=separator))
    assert is_mail(data)
    assert raws(data) == [mail("One").strip(), mail("Two").strip()]


@pytest.mark.parametrize(
    "body",
    [
        "\nFrom here on, pay by card.\nNote: this is new.\n",
        "\nFrom Ana\nPS: bring cake\n",
        "\nFrom Mon Mar 2 09:00 until June 2026 the road is shut.\nTake the bus.\n",
    ],
)
def test_a_body_line_that_begins_with_from_does_not_split_a_mail(body):
    assert raws(mbox(mail(body=body), mail())) == [mail(body=body).strip(), mail().strip()]


@given(st.lists(st.text("Fromab :>\n", max_size=200), min_size=1, max_size=5), st.integers(1, 99))
def test_escaped_bodies_come_back_as_they_were_wherever_the_reads_fall(bodies, block_bytes):
    mails = [mail(body=f"From {body}.") for body in bodies]
    escaped = [
        b"\n".join(
            b">" + line if line.lstrip(b">").startswith(b"From ") else line
            for line in raw.split(b"\n")
        )
        for raw in mails
    ]
    with patch.multiple(streams, _BLOCK_BYTES=block_bytes, START_BYTES=90):
        assert raws(mbox(*escaped)) == mails


def test_an_eml_is_one_mail_even_if_it_quotes_an_mbox():
    quoting = mail(body=mbox(mail()).decode())
    assert [found.raw for found in read(quoting)] == [quoting]


def test_the_separator_dates_a_mail_and_a_takeout_label_files_it():
    (found,) = read(mbox(b"X-Gmail-Labels: Spam,Unread\n" + mail()))
    assert (found.filed_at, found.folder) == (datetime(2026, 3, 2, 7, 14, tzinfo=UTC), "Spam")


@pytest.mark.parametrize(
    "data",
    [
        b"",
        b"From the garden\n\nPlant the bulbs.\n",
        b"Date: Monday\n\nBought milk.\n",
        b"---\ndate: 2026-03-02\nsubject: Plans\n---\n",
        b"BEGIN:VCALENDAR\nVERSION:2.0\n",
        b'{"from": "a", "subject": "b"}\n',
        b"\x1f\x8b not gzip",
        gzip.compress(b"Just a note.", mtime=0),
    ],
)
def test_other_files_are_not_taken_for_mail(data):
    assert not is_mail(data)
    assert [found.fault in (Fault.NOT_MAIL, Fault.DAMAGED) for found in read(data)] == [True]


def test_a_file_that_breaks_off_gives_its_whole_mails_and_then_says_so():
    packed = gzip.compress(mbox(*(mail(body=os.urandom(2000).hex()) for _ in range(50))))
    *whole, last = read(packed[: len(packed) // 2])
    assert {len(found.raw) for found in whole} == {len(mail(body="x" * 4000)) + 1}
    assert last.fault == Fault.DAMAGED


def test_unpacking_stops_at_the_limit():
    packed = gzip.compress(mbox(mail(body="x\n" * 100_000)))
    assert [found.fault for found in read(packed, unpacked_limit=1000)] == [Fault.TOO_LARGE]


def test_of_a_huge_mail_only_the_start_is_held():
    huge, small = read(mbox(mail(body="x" * MAX_BYTES), mail()))
    assert (len(huge.raw), small.raw.strip()) == (START_BYTES, mail().strip())
    assert huge.size > MAX_BYTES


def test_memory_does_not_grow_with_the_mbox():
    stream = io.BytesIO(mbox(mail(body="x" * 10_000)) * 500)
    tracemalloc.start()
    count = sum(1 for _ in read_mails(stream, "box"))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert (count, stream.closed) == (500, False)
    assert peak < 500_000


def test_a_maildir_gives_folders_and_flags_and_names_what_is_not_mail(tmp_path):
    files = {
        "cur/1.host:2,RS": mail(),
        "new/2.host": b"\x00\x01",
        "tmp/3.host": mail(),
        ".Junk/new/4.host": mail(),
    }
    for name, data in files.items():
        (tmp_path / name).parent.mkdir(parents=True)
        (tmp_path / name).write_bytes(data)
    junk, answered, broken = read_maildir(tmp_path)
    assert (is_maildir(tmp_path), is_maildir(tmp_path / "cur")) == (True, False)
    assert count_maildir(tmp_path) == 3
    assert (junk.folder, answered.folder) == ("Junk", "INBOX")
    assert answered.flags == {r"\Answered", r"\Seen"}
    assert (broken.fault, broken.where) == (Fault.NOT_MAIL, str(tmp_path / "new/2.host"))


def test_other_peoples_files_are_all_recognised():
    folder = reference("mail/mime")
    for name, expected in json.loads((folder / "expected.json").read_text()).items():
        data = (folder / name).read_bytes()
        assert is_mail(data), name
        assert [bool(found.raw) for found in read(data)] == [True] * expected.get("count", 1), name
    assert len(read(reference("mail/corpus/ham.mbox.gz").read_bytes())) == 1000
    assert len(read(reference("mail/corpus/spam.mbox.gz").read_bytes())) == 500
