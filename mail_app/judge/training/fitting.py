"""Fit the judge's models to labelled mail.

The models of a whole mail, and of its days and sums, read the scores of the sentence models. They
must learn how far those scores hold on new mail, so each batch is scored for them by sentence
models that were fitted without it.
"""

import re
from array import array
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain, groupby
from random import Random

import numpy as np
from scipy.sparse import csr_matrix
from sklearn.linear_model import LogisticRegression

from mail_app.judge.assessment import Assessment
from mail_app.judge.classifier import BUCKETS, Inputs, Model, Models
from mail_app.judge.inputs import day_inputs, sentence_inputs, setting_inputs, sum_inputs
from mail_app.judge.reading import Reading, Sentence, read
from mail_app.judge.requests import Action
from mail_app.judge.training.examples import LURE, Example
from mail_app.judge.training.kinds import KINDS, kind_described
from mail_app.judge.training.variation import Variation, as_written, with_any_proof
from mail_app.judge.verdict import Mark

FOLDS = 5
_COPIES = 3
# The batch of lone sentences that firms put round any mail. A copy takes those of its own fold.
_BOILERPLATE = "boilerplate"
# What a slight case counts for. In full, thousands of them would teach that short mail is honest.
_SLIGHT_SHARE = {"lure": 0.05, "scam": 0.02, "matters": 0.25, "day": 0.15}
# How closely each model may follow its examples (scikit-learn's C).
_FREEDOM = {
    "ask": 8,
    "lure": 8,
    "action": 8,
    "matters": 4,
    "scam": 12,
    "kind": 30,
    "day": 3,
    "sum": 3,
}
_LARGEST_STEP = 127
_SHORTEST_PART = 12


@dataclass(frozen=True)
class Case:
    """A labelled mail as read: the original, or a varied copy."""

    example: Example
    reading: Reading
    fold: int
    is_copy: bool = False
    is_slight: bool = False  # A lone sentence, of a batch that has no lures.


@dataclass
class _Rows:
    """The inputs of one family of models, each with its label and its fold."""

    labels: list[str] = field(default_factory=list)
    folds: list[int] = field(default_factory=list)
    are_slight: list[bool] = field(default_factory=list)
    keys: "array[int]" = field(default_factory=lambda: array("i"))
    values: "array[float]" = field(default_factory=lambda: array("d"))
    ends: list[int] = field(default_factory=lambda: [0])

    def add(self, inputs: Inputs, label: str, case: Case) -> None:
        self.labels.append(label)
        self.folds.append(case.fold)
        self.are_slight.append(case.is_slight)
        for keys, value in inputs:
            self.keys.extend(sorted(keys))
            self.values.extend([value] * len(keys))
        self.ends.append(len(self.keys))

    def fit(self, name: str, yes: Collection[str], no: Collection[str], without: int) -> Model:
        """Return a model that tells the labels in `yes` from those in `no`."""
        chosen = [
            number
            for number, (label, fold) in enumerate(zip(self.labels, self.folds, strict=True))
            if fold != without and (label in yes or label in no)
        ]
        matrix = csr_matrix((self.values, self.keys, self.ends), (len(self.labels), BUCKETS))[
            chosen
        ]
        matrix.sum_duplicates()
        answers = np.array([self.labels[number] in yes for number in chosen])
        shares = np.where(self.are_slight, _SLIGHT_SHARE.get(name, 1), 1)
        return _regression(name, matrix, answers, shares[chosen])

    def fit_family(self, name: str, labels: Collection[str], without: int) -> dict[str, Model]:
        return {f"{name}:{each}": self.fit(name, {each}, labels, without) for each in labels}


def cases_of(examples: Sequence[Example]) -> list[Case]:
    """Read each mail and its copies. Batches are dealt to the folds so that these come out even."""
    batches = [list(each) for _, each in groupby(examples, lambda example: example.batch)]
    sizes, cases = [0] * FOLDS, list[Case]()
    boilerplate = [each for each in examples if each.batch == _BOILERPLATE]
    for batch in sorted(batches, key=len, reverse=True):
        random = Random(batch[0].batch)
        if batch[0].is_lone_sentence:
            cases += _lone_cases(batch, random)
            continue
        fold = sizes.index(min(sizes))
        variation = Variation(batch, boilerplate[fold::FOLDS], random)
        sizes[fold] += len(batch)
        for example in batch:
            cases.append(_case(as_written(example, random), fold))
            cases += [_case(variation.copy(example), fold, is_copy=True) for _ in range(_COPIES)]
    return cases


class Trainer:
    def __init__(self, cases: Sequence[Case]) -> None:
        self._sentences, self._mails, self._kinds = _Rows(), _Rows(), _Rows()
        self._days, self._sums = _Rows(), _Rows()
        for case in cases:
            if not case.is_copy:
                self._add_sentences(case)
        self._blind = [self._sentence_models(without=fold) for fold in range(FOLDS)]
        for case in cases:
            self._add_mail(case, Assessment(case.reading, self._blind[case.fold]))

    def models(self, without: int = FOLDS) -> Models:
        """Return all the judge's models, fitted to every fold or to all but one."""
        honest = {Mark.MATTERS, Mark.NEITHER}
        return {
            **(self._blind[without] if without < FOLDS else self._sentence_models(without)),
            "matters": self._mails.fit("matters", {Mark.MATTERS}, honest, without),
            "scam": self._mails.fit("scam", {Mark.SCAM}, honest, without),
            "day": self._days.fit("day", {"True"}, {"False"}, without),
            "sum": self._sums.fit("sum", {"True"}, {"False"}, without),
            **self._sentences.fit_family("action", list(Action), without),
            **self._kinds.fit_family("kind", KINDS, without),
        }

    def _sentence_models(self, without: int) -> dict[str, Model]:
        return {
            "ask": self._sentences.fit("ask", {*Action, "asks"}, {"none"}, without),
            "lure": self._sentences.fit(
                "lure", {LURE}, {*Action, "asks", "none", "honest"}, without
            ),
        }

    def _add_sentences(self, case: Case) -> None:
        setting = setting_inputs(case.reading)
        for sentence, label in _labelled_sentences(case):
            self._sentences.add(sentence_inputs(case.reading, sentence) + setting, label, case)

    def _add_mail(self, case: Case, assessment: Assessment) -> None:
        example, reading = case.example, case.reading
        self._mails.add(assessment.inputs, example.mark, case)
        if case.is_copy or example.mark is Mark.SCAM:
            return
        if kind := kind_described(example.kind.lower()):
            self._kinds.add(assessment.inputs, kind, case)
        if example.mark is not Mark.MATTERS and not example.is_lone_sentence:
            return
        owed = set(map(_essence, example.sums))
        for sentence in reading.sentences:
            for day in sentence.days:
                binds = day.mention.day in example.days
                inputs = day_inputs(reading, sentence, day, assessment.asks)
                self._days.add(inputs, str(binds), case)
            for amount in sentence.sums if example.asks else ():
                inputs = sum_inputs(reading, sentence, amount, assessment.asks)
                self._sums.add(inputs, str(_essence(amount.text) in owed), case)


def _case(example: Example, fold: int, *, is_copy: bool = False) -> Case:
    reading = read(example.message(), junk=example.junk, date_order=example.date_order)
    return Case(example, reading, fold, is_copy)


def _lone_cases(batch: Sequence[Example], random: Random) -> Iterator[Case]:
    """Deal lone sentences to all the folds. Some translate each other, so they measure nothing."""
    is_slight = all(example.mark is not Mark.SCAM for example in batch)
    for number, example in enumerate(batch):
        case = _case(as_written(with_any_proof(example, random), random), number % FOLDS)
        yield replace(case, is_slight=is_slight)


def _labelled_sentences(case: Case) -> Iterator[tuple[Sentence, str]]:
    """Yield sentences with their action, or "lure", "asks", "none" or, if unknown, "honest"."""
    example = case.example
    asks = [(ask.action, _essence(ask.text)) for ask in example.asks or ()]
    for sentence in case.reading.sentences:
        text = _essence(sentence.text)
        actions = [
            action
            for action, marked in asks
            if marked and (marked in text or (len(text) >= _SHORTEST_PART and text in marked))
        ]
        if actions:
            yield sentence, actions[0]
        elif example.mark is Mark.SCAM or not text:
            continue
        elif example.mark is Mark.NEITHER or (asks and sentence.position):
            yield sentence, "none"
        elif not asks and any(day.mention.day in example.days for day in sentence.days):
            yield sentence, "asks"
        else:
            yield sentence, "honest"


def _essence(text: str) -> str:
    return "".join(chain(re.findall(r"\w+", re.sub(r"https?://\S+", "", text))))


def _rarity(with_yes: np.ndarray, with_no: np.ndarray, rows: int) -> np.ndarray:
    """Return more for the features that few rows have."""
    return np.asarray(np.log((rows + 2) / (with_yes + with_no)) / 4)


def _one_sidedness(with_yes: np.ndarray, with_no: np.ndarray, _rows: int) -> np.ndarray:
    """Return more for the features that one answer has far more often than the other."""
    ratio = (with_yes / with_yes.sum()) / (with_no / with_no.sum())
    return np.asarray(0.5 + np.abs(np.log(ratio)) / 1.5)


def _evenness(with_yes: np.ndarray, _with_no: np.ndarray, _rows: int) -> np.ndarray:
    """Return the same for every feature."""
    return np.ones(len(with_yes))


# An emphasis says which features may take a large weight more easily.
_Emphasis = Callable[[np.ndarray, np.ndarray, int], np.ndarray]
_EMPHASES: dict[str, list[_Emphasis]] = {
    "ask": [_rarity],
    "lure": [_rarity],
    "matters": [_one_sidedness],
    "scam": [_one_sidedness, _rarity],
}


def _regression(name: str, matrix: csr_matrix, answers: np.ndarray, shares: np.ndarray) -> Model:
    """Fit one model: the mean of a regression for each of its emphases, which err differently."""
    used = np.flatnonzero(matrix.getnnz(axis=0))
    matrix, emphases = matrix[:, used], _EMPHASES.get(name, [_evenness])
    with_yes, with_no = (matrix[rows].getnnz(axis=0) + 1 for rows in (answers, ~answers))
    weights, bias = np.zeros(BUCKETS), 0.0
    for emphasis in emphases:
        scales, scaled = emphasis(with_yes, with_no, len(answers)), matrix.copy()
        scaled.data *= scales[scaled.indices]
        fit = LogisticRegression(C=_FREEDOM[name], solver="liblinear", dual=True, random_state=0)
        fit.set_params(tol=0.05, max_iter=300).fit(scaled, answers, sample_weight=shares)
        weights[used] += fit.coef_[0] * scales / len(emphases)
        bias += float(fit.intercept_[0]) / len(emphases)
    step = float(f"{np.abs(weights).max() / _LARGEST_STEP:.3g}") * 1.01
    steps = array("b", np.rint(weights / step).astype(np.int8).tobytes())
    return Model(round(bias, 3), step, steps)
