"""Rebuild or measure the judge's weights: `python -m mail_app.judge.training COMMAND FOLDER`."""

import argparse
import gc
import sys
from pathlib import Path

from mail_app.judge.classifier import WEIGHTS_FILE, pack
from mail_app.judge.decision import judge
from mail_app.judge.training.examples import Example, read_folder
from mail_app.judge.training.fitting import FOLDS, Trainer, cases_of
from mail_app.judge.training.scoring import Score, context_of, score


def rebuild(examples: list[Example]) -> str:
    WEIGHTS_FILE.write_bytes(pack(Trainer(cases_of(examples)).models()))
    return f"Wrote {WEIGHTS_FILE}."


def leave_out(examples: list[Example]) -> Score:
    """Judge each batch by models that were fitted without it."""
    cases, result = cases_of(examples), Score()
    trainer = Trainer(cases)
    for fold in range(FOLDS):
        models = trainer.models(without=fold)
        for case in cases:
            if case.fold == fold and not (case.is_copy or case.example.is_lone_sentence):
                verdict = judge(case.reading.message, context_of(case.example), models)
                result.add(case.example, verdict)
    return result


def main() -> None:
    commands = {"rebuild": rebuild, "leave-out": leave_out, "score": score}
    parser = argparse.ArgumentParser(prog="python -m mail_app.judge.training")
    parser.add_argument("command", choices=commands)
    parser.add_argument("folder", type=Path, help="labelled mail, such as tests/data/mail")
    arguments = parser.parse_args()
    gc.disable()  # Training keeps millions of objects to the end, so collecting only costs time.
    examples = read_folder(arguments.folder) if arguments.folder.is_dir() else []
    if not examples:
        parser.error(f"{arguments.folder} is not a folder of labelled mail")
    sys.stdout.write(f"{commands[arguments.command](examples)}\n")


if __name__ == "__main__":
    main()
