"""Put a mail to the trained models: first each sentence, then the whole, then its days and sums."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from mail_app.judge.attached import chance_with_invoices
from mail_app.judge.classifier import Inputs, Models, best_label, chance, shipped_models
from mail_app.judge.inputs import (
    day_inputs,
    mail_inputs,
    score_inputs,
    sentence_inputs,
    setting_inputs,
    sum_inputs,
)
from mail_app.judge.reading import Day, Reading, Sentence, Sum, read
from mail_app.message import Message

# A timetable has hundreds of days and sums. Those nearest to a request are the ones weighed.
_MOST_WEIGHED = 60


class WeighedDay(NamedTuple):
    chance: float
    sentence: Sentence
    day: Day


class WeighedSum(NamedTuple):
    chance: float
    sentence: Sentence
    amount: Sum


@dataclass(frozen=True)
class Assessment:
    """What the models make of one mail. Each answer is worked out when it is first needed."""

    reading: Reading
    models: Models

    @cached_property
    def asks(self) -> list[float]:
        """Return, for each sentence, the log of the odds that it asks something of the reader."""
        return self._sentence_scores("ask")

    @cached_property
    def lures(self) -> list[float]:
        """Return, for each sentence, the log of the odds that it carries the trick of a scam."""
        return self._sentence_scores("lure")

    @cached_property
    def inputs(self) -> Inputs:
        return mail_inputs(self.reading) + score_inputs(self.reading, self.asks, self.lures)

    @cached_property
    def matters(self) -> float:
        """Return the chance that the mail needs its reader, supposing that it is honest."""
        return chance_with_invoices(self, chance(self.models["matters"].score(self.inputs)))

    @cached_property
    def scam(self) -> float:
        return chance(self.models["scam"].score(self.inputs))

    @cached_property
    def kind(self) -> tuple[str, float]:
        """Return the likeliest kind of mail, such as "receipts", and its chance."""
        return best_label(self.models, "kind", self.inputs)

    @cached_property
    def days(self) -> list[WeighedDay]:
        found = [(each, day) for each in self._most_asking_first for day in each.days]
        model = self.models["day"]
        return [
            WeighedDay(chance(model.score(day_inputs(self.reading, *each, self.asks))), *each)
            for each in found[:_MOST_WEIGHED]
        ]

    @cached_property
    def sums(self) -> list[WeighedSum]:
        found = [(each, amount) for each in self._most_asking_first for amount in each.sums]
        model = self.models["sum"]
        return [
            WeighedSum(chance(model.score(sum_inputs(self.reading, *each, self.asks))), *each)
            for each in found[:_MOST_WEIGHED]
        ]

    def action(self, sentence: Sentence) -> str:
        """Return what a sentence asks the reader to do, supposing that it asks anything."""
        inputs = self._sentence_inputs[sentence.position] + self._setting
        return best_label(self.models, "action", inputs)[0]

    def _sentence_scores(self, name: str) -> list[float]:
        model = self.models[name]
        shared = model.score(self._setting) - model.bias
        return [model.score(inputs) + shared for inputs in self._sentence_inputs]

    @cached_property
    def _setting(self) -> Inputs:
        return setting_inputs(self.reading)

    @cached_property
    def _sentence_inputs(self) -> list[Inputs]:
        return [sentence_inputs(self.reading, sentence) for sentence in self.reading.sentences]

    @cached_property
    def _most_asking_first(self) -> list[Sentence]:
        return sorted(self.reading.sentences, key=lambda each: -self.asks[each.position])


def assess(message: Message, *, junk: bool = False, date_order: str = "dmy") -> Assessment:
    """Read a mail for the shipped models. Hand the result on, since reading is dear."""
    return Assessment(read(message, junk=junk, date_order=date_order), shipped_models())
