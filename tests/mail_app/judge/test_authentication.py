"""Which of a mail's claims to be authentic are believed."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mail_app.judge import Context, Mark, judge
from mail_app.judge.disguises import borrows_a_name
from mail_app.judge.facts import facts_of
from mail_app.judge.origin import Authentication, authentication
from mail_app.message import parse
from tests.support.judge import LABELLED, judge_row, mail
from tests.support.outside import read_jsonl

RECEIVED = "Received: from out.example by mx.home.example"
FORWARDED = "mx.home.example; dkim=fail; spf=softfail; dmarc=fail; arc=pass (i=1 dmarc=pass)"


def verdict(*lines, sender="bank.example"):
    headers = [each if each == RECEIVED else f"Authentication-Results: {each}" for each in lines]
    return authentication(parse("\n".join([*headers, f"From: a@{sender}", "", "Hi"]).encode()))


@pytest.mark.parametrize(
    "own",
    [
        "mx.home.example; spf=fail smtp.mailfrom=bank.example",
        "mx.home.example; spf=none; dkim=none",
        "mx.home.example; spf=pass smtp.mailfrom=evil.example",
        "mx.home.example; dkim=fail header.d=bank.example",
        "mx.home.example; dmarc=fail header.from=bank.example",
        "spf=none smtp.mailfrom=bank.example; dkim=none; dmarc=none",
    ],
)
@pytest.mark.parametrize("above", [[], [RECEIVED]])
@pytest.mark.parametrize("below", [[], [RECEIVED]])
@pytest.mark.parametrize("claim", ["dmarc=pass", "dkim=pass header.d=bank.example"])
def test_a_header_that_the_sender_adds_changes_nothing(own, above, below, claim):
    assert verdict(own, *above, f"mx.home.example; {claim}", *below) == verdict(own)


@pytest.mark.parametrize(
    "results",
    [
        "spf=pass smtp.mail=a@evil.example",
        "spf=pass smtp.helo=evil.example",
        "spf=pass smtp.helo=bank.example smtp.mailfrom=evil.example",
        "spf=pass (checked; fine) smtp.mailfrom=evil.example",
        "spf=pass (domain of a@evil.example)",
        'spf=pass smtp.mailfrom="a@bank.example b"@evil.example',
        'spf=none smtp.mailfrom="a; dmarc=pass b"@evil.example',
        "spf=none smtp.mailfrom==?utf-8?q?a=3B_dmarc=3Dpass?=",
        "dkim=pass header.i=bank.example@evil.example",
        "dmarc=pass header.from=evil.example",
        "arc=pass (i=1 spf=pass dkim=pass (fine); dmarc=pass); spf=none",
    ],
)
def test_a_pass_for_another_domain_or_in_a_comment_proves_nothing(results):
    assert verdict(f"mx.home.example; {results}") == Authentication.ABSENT


@pytest.mark.parametrize(
    "results",
    [
        "spf=pass (sender; fine) smtp.mail=bounce@mail.bank.example",
        "SPF = Pass smtp.mailfrom=<> smtp.helo=out.bank.example",
        'spf=pass smtp.mailfrom="a@bank.example"',
        "dkim=fail header.d=list.example; dkim=pass header.i=@bank.example",
        "dmarc=pass (p=REJECT) header.from=bank.example",
    ],
)
def test_a_pass_for_the_senders_own_domain_counts(results):
    assert verdict(f"mx.home.example; {results}") == Authentication.PASSED


def test_a_provider_may_write_one_header_for_each_check():
    checks = ["bimi.home.example; bimi=skipped", "arc.home.example; arc=none"]
    checks += ["dmarc.home.example; dmarc=pass header.from=bank.example"]
    assert verdict(*checks, RECEIVED) == Authentication.PASSED
    assert verdict(*checks[:2], RECEIVED, checks[2], RECEIVED) == Authentication.UNKNOWN


def test_sites_under_a_public_suffix_are_apart():
    lines = ["mx.home.co.uk; dkim=none", "mx.evil.co.uk; dmarc=pass", RECEIVED]
    assert verdict(*lines) == Authentication.ABSENT
    signed = "mx.home.example; dkim=pass header.d=evil.github.io"
    assert verdict(signed, sender="club.github.io") == Authentication.ABSENT
    assert verdict(signed, sender="evil.github.io") == Authentication.PASSED
    assert borrows_a_name(mail(sender="PayPal <service@paypal.github.io>"))
    assert not borrows_a_name(mail(sender="HMRC <a@notifications.service.gov.uk>"))


@given(st.text(' ;=@."()\\', max_size=4), st.sampled_from(["dmarc=pass", "header.d=bank.example"]))
def test_nothing_in_a_comment_is_believed(marks, claim):
    comment = "".join(f"\\{mark}" if mark in "()\\" else mark for mark in marks)
    own = f"mx.home.example; dkim=pass ({comment} {claim} {comment}) header.d=evil.example"
    assert verdict(own) == Authentication.ABSENT


def test_forwarding_turns_no_honest_mail_into_a_scam():
    def mark(row, results):
        headers = {**row.get("headers", {}), "Authentication-Results": results}
        return judge_row(row | {"headers": headers}).mark

    rows = [row for row in read_jsonl(LABELLED / "mailbox.jsonl") if row["mark"] != Mark.SCAM]
    assert Mark.SCAM not in [mark(row, FORWARDED) for row in rows]


def test_a_failure_beside_a_seal_counts_neither_for_nor_against_the_sender():
    sealed = mail("Hello.", headers={"Authentication-Results": FORWARDED})
    assert facts_of(sealed, junk=False) == facts_of(mail("Hello.", headers={}), junk=False)


def test_a_seal_does_not_hide_a_scam():
    text = "Your account will be closed within 24 hours. Verify your password: http://a.example/v"
    sealed = mail(text, headers={"Authentication-Results": FORWARDED})
    assert judge(sealed, Context()).mark == Mark.SCAM
