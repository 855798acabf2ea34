"""Count how often the judge is right about labelled mail."""

from collections import Counter
from dataclasses import dataclass, field
from random import Random

from mail_app.judge.decision import Context, judge
from mail_app.judge.training.examples import Example
from mail_app.judge.training.variation import as_written
from mail_app.judge.verdict import Mark, Verdict


@dataclass
class Score:
    """For each figure, how many mails it is about and of how many it is true."""

    among: Counter[str] = field(default_factory=Counter)
    true: Counter[str] = field(default_factory=Counter)

    def add(self, example: Example, verdict: Verdict) -> None:
        self._count("marks right", verdict.mark is example.mark)
        if example.mark is Mark.SCAM:
            matters = verdict.mark is Mark.MATTERS
            self._count("scams warned of", verdict.mark is Mark.SCAM)
            self._count("scams that matter", matters)
            self._count("scams that matter, with a task", matters and bool(verdict.task_title))
            return
        self._count("honest mail accused", verdict.mark is Mark.SCAM)
        self._count("honest mail shown as unsure", verdict.is_unsure)
        if example.mark is Mark.MATTERS:
            self._count("what matters found", verdict.mark is Mark.MATTERS)
        if example.days:  # A due date is right only if the mail was also found to matter.
            self._count("due dates right", verdict.due_on == min(example.days))

    def share(self, figure: str) -> float:
        return self.true[figure] / self.among[figure]

    def __str__(self) -> str:
        return "\n".join(
            f"  {figure}: {self.true[figure]} of {among} ({self.share(figure):.1%})"
            for figure, among in sorted(self.among.items())
        )

    def _count(self, figure: str, is_true: bool) -> None:
        self.among[figure] += 1
        self.true[figure] += is_true


def score(examples: list[Example]) -> Score:
    """Judge the mails by the shipped models, with no lessons and no history."""
    result, random = Score(), Random(0)
    for example in examples:
        if not example.is_lone_sentence:
            result.add(example, judge(as_written(example, random).message(), context_of(example)))
    return result


def context_of(example: Example) -> Context:
    return Context(junk=example.junk, date_order=example.date_order)
