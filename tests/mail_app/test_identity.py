"""A mail that is stored is known again. The fixed hashes are those of release d428ca3."""

import pytest

from mail_app.message import parse
from mail_app.models import Mail
from tests.support.mail import imported

HEAD = b"From: Ann <ann@example.org>\nTo: bo@example.org\nSubject: Hello\n"
MIXED = HEAD + b"Content-Type: multipart/mixed; boundary=b\n\n"
SAMPLES = {
    "plain": HEAD + b"Message-ID: <1@example.org>\nDate: 2 Mar 2026 23:30 -0800\n\nHi.\n",
    "no headers": b"Only some words.",
    "raw bytes": b"Subject: \xd1\xf7\xb8\xf2\n two\nFrom : \xff <a@example.org>\n\n\xd1\xf7\n",
    "repeated header": HEAD + b"Subject: Again\n\nHi.",
    "long header": b"Subject: " + b"a;" * 3000 + b"\n\nHi.",
    "faulty header": HEAD + b"no colon here\nDate: soon\n\nHi.",
    "quoted-printable": HEAD + b"Content-Transfer-Encoding: Quoted-Printable \n\nGr=C3=BC=\n=ZZ",
    "base64 text": HEAD + b"Content-Transfer-Encoding: base64\n\nSGVsbG8\n",
    "attachment": MIXED
    + b"--b\nContent-Type: image/png\nContent-Transfer-Encoding: base64\n\nAAEC",
    "forwarded": MIXED
    + b"Preamble\n--b\nContent-Type: message/rfc822\n\n"
    + HEAD
    + b"\nHi.\n--b--",
    "lost boundary": MIXED + b"--c\n\nHi.\n--c--\n",
    "folded boundary": HEAD + b'Content-Type: multipart/mixed; boundary="a\n b"\n\n--a b\n\nHi.',
    "too deep": HEAD + b"Content-Type: message/rfc822\n\n" * 60 + b"\nHi.",
}
STORED = {
    "plain": "d0aeff49cee220f3f9a187b9d39934c8c00a866eef4d648d2079a8f2a5f083fe",
    "no headers": "1939c75da4cf9967910a5675186fa9506af554e7317bb8ba1858db672b9958fd",
    "raw bytes": "4d35d3cb0f4a8e897050962cdd56f9f6e2573bdc712bf6bd3fcd91d15878e340",
    "repeated header": "715ea715c16e3599da0b762913102d4b30f0f9f63cfba9ab1fbada84dc744a8e",
    "long header": "518478de725be26998870bfbb5ce3cddaacdb9f655e2f4e2b8fa8134890ff2ee",
    "faulty header": "98048e82a5229b4253479412352b23c785edce2133c66cb30b9cc1dadb92f97e",
    "quoted-printable": "8fbbf29264ca7398fe1b742e4b8d6a292aa04de8e3d8e635dc817c0bce98966c",
    "base64 text": "932856cbaba57448d0cc2cf15264b7df64a1e6550da6a1e1f4d4e79c84aebe8d",
    "attachment": "f88dcf92aac491bb6926f10ceef4c43efcee31e7a496bb0ab4d2794c1b78a1d6",
    "forwarded": "715ea715c16e3599da0b762913102d4b30f0f9f63cfba9ab1fbada84dc744a8e",
    "lost boundary": "eb76a0ac45325c2c7f372a4126b6e628f5ebf277b9566284881bb3bf1fa0912a",
    "folded boundary": "e007d2527d7d7e50535551a69fe8015effa82c8ff560715a08913b359d69d491",
    "too deep": "b7c2e1ac21c4d00c6c2bd3299b60c2783dd839c7261d5bae7253143741eb9a51",
}
MANY_PARTS = MIXED + b"--b\n\nWord.\n" * 1001
STORED_WITH_MANY_PARTS = "ca4f6e4209f8900a8a31acd4dae941116ed4fc79e49d969212e55b40ca2a2c8c"


@pytest.mark.parametrize("name", SAMPLES)
def test_a_mail_has_the_identity_that_it_was_stored_under(name):
    assert parse(SAMPLES[name]).identity == STORED[name]


def test_a_mail_of_too_many_parts_that_was_stored_whole_is_not_added_again(nadia):
    raw = b"Message-ID: <2@example.org>\n" + MANY_PARTS
    imported(nadia, raw)
    Mail.objects.update(identity=STORED_WITH_MANY_PARTS)
    assert imported(nadia, raw, raw.replace(b"<2@", b"<3@")).added == 1
