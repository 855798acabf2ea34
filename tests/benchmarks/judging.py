"""How well and how fast the built-in judge works: `python -m tests.benchmarks.judging [DRAWS]`."""

import sys
import time
from statistics import median
from zipfile import ZipFile

from mail_app.judge import Context, Mark, judge
from mail_app.judge.training.examples import read_file
from mail_app.judge.training.scoring import score
from mail_app.message import parse
from tests.support.judge import corpus_mails, share, teach
from tests.support.outside import REFERENCE_DATA, read_jsonl

MAIL = REFERENCE_DATA / "mail"
CORPUS = MAIL / "corpus"


def report_labelled_sets():
    for name in ("long", "wild"):
        print(f"{name}.jsonl:\n{score(list(read_file(MAIL / f'{name}.jsonl')))}")


def report_honest_mail():
    rows = read_jsonl(MAIL / "honest.jsonl")
    with ZipFile(MAIL / "honest.zip") as archive:
        marks = [judge(parse(archive.read(row["file"])), Context()).mark for row in rows]
    firm = [mark == row["mark"] for mark, row in zip(marks, rows, strict=True) if row["firm"]]
    print(f"honest.zip: accused {marks.count(Mark.SCAM)}/{len(marks)},", end=" ")
    print(f"firm marks right {sum(firm)}/{len(firm)}")


def report_corpus(draws):
    raw_spam, raw_ham = (corpus_mails(CORPUS / f"{kind}.mbox.gz") for kind in ("spam", "ham"))
    started, context = time.process_time(), Context()
    spam_marks = [judge(parse(raw), context).mark for raw in raw_spam]
    ham_marks = [judge(parse(raw), context).mark for raw in raw_ham]
    seconds = time.process_time() - started
    print(f"untaught: ham warned of {ham_marks.count(Mark.SCAM)}/{len(ham_marks)},", end=" ")
    print(f"spam that matters {spam_marks.count(Mark.MATTERS)}/{len(spam_marks)}")
    print(f"parsing and judging: {len(spam_marks + ham_marks) / seconds:.0f} mails a CPU second")
    report_learner([parse(raw) for raw in raw_spam], [parse(raw) for raw in raw_ham], draws)


def report_learner(spam, ham, draws):
    results = []
    for seed in range(draws):
        context, other_spam, other_ham = teach(spam, ham, seed)
        results.append([share(mails, Mark.SCAM, context) for mails in (other_spam, other_ham)])
    print(f"after 50 + 50 corrections, over {draws} draws:")
    for kind, shares in zip(("spam", "ham"), zip(*results, strict=True), strict=True):
        print(
            f"  {kind} flagged: median {median(shares):.1%}, {min(shares):.1%} to {max(shares):.1%}"
        )


if __name__ == "__main__":
    if not MAIL.exists():
        sys.exit("The mail is not in the folder that FORENOON_REFERENCE_DATA names.")
    report_labelled_sets()
    report_honest_mail()
    report_corpus(draws=int(sys.argv[1]) if sys.argv[1:] else 5)
