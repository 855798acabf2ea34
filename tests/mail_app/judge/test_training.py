"""The labelled mail, and the weights that are made from it."""

import gzip
from dataclasses import replace
from datetime import date
from hashlib import sha256

import pytest

from mail_app.judge import Mark
from mail_app.judge.classifier import WEIGHTS_FILE, pack, shipped_models
from mail_app.judge.training.examples import Ask, read_file, read_folder
from mail_app.judge.training.fitting import Trainer, cases_of
from mail_app.judge.training.kinds import kind_described
from mail_app.judge.training.scoring import score
from tests.support.judge import LABELLED

MARKED_UP = """=== matters | en | dmy | school trip
From: Elm School <office@elm.example>
To: Nadia <nadia@home.example>
Subject: The trip
Date: 2026-03-02

Hello. <<pay: Send $$$18$$ by {{Friday=2026-03-06}}.>>
"""


@pytest.fixture(scope="module")
def examples():
    return read_folder(LABELLED)


def test_the_labels_are_read_and_kept_out_of_the_mail(tmp_path):
    (tmp_path / "school-1.txt").write_text(MARKED_UP)
    [example] = read_file(tmp_path / "school-1.txt")
    assert example.message().text.strip() == "Hello. Send $18 by Friday."
    assert (example.batch, example.mark) == ("school", Mark.MATTERS)
    assert example.asks == (Ask("pay", "Send $18 by Friday."),)
    assert (example.days, example.sums) == ({date(2026, 3, 6)}, {"$18"})


def test_the_shipped_weights_fit_the_code_that_reads_the_mail(examples):
    """They were trained on these mails, so this measures nothing. It fails if they are stale."""
    result = score(examples[::12])
    assert result.share("marks right") >= 0.95
    assert result.share("due dates right") >= 0.92
    assert result.true["scams that matter, with a task"] == 0


def test_the_same_mail_gives_the_same_weights(examples):
    """A few mails of every kind stand in for the whole, which takes minutes."""
    by_kind = {(each.mark, kind_described(each.kind)): each for each in examples if each.asks}
    by_action = {ask.action: each for each in examples for ask in each.asks or ()}
    quiet = {kind_described(each.kind): each for each in examples if each.mark is Mark.NEITHER}
    few = [*examples[::150], *by_kind.values(), *by_action.values(), *quiet.values()]
    few = [each for each in few if not each.is_lone_sentence]
    few = [replace(each, batch=str(number // 15)) for number, each in enumerate(few)]
    first, second = (sha256(pack(Trainer(cases_of(few)).models())).hexdigest() for _ in range(2))
    assert first == second


def test_the_weights_are_a_small_file_of_plain_numbers():
    assert WEIGHTS_FILE.stat().st_size < 4_000_000
    assert gzip.decompress(pack(shipped_models())) == gzip.decompress(WEIGHTS_FILE.read_bytes())
