"""Linear models over hashed features, and the file in which their weights ship.

The file is gzip: one line of JSON that lists the models, then a signed byte for each weight.
"""

import gzip
import json
from array import array
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from functools import cache, lru_cache
from math import exp
from operator import itemgetter
from pathlib import Path
from zlib import crc32

BUCKETS = 2**18
WEIGHTS_FILE = Path(__file__).parent / "data" / "weights.gz"

# Sets of hashed features, each with the value that all its members have.
Inputs = list[tuple[Collection[int], float]]


@dataclass(frozen=True, slots=True, eq=False)
class Model:
    """A logistic regression. A feature's weight is its entry in `steps` times `step`."""

    bias: float
    step: float
    steps: "array[int]"

    def score(self, inputs: Inputs) -> float:
        """Return the log of the odds that the answer is yes."""
        return self.bias + self.step * sum([value * self._steps_of(keys) for keys, value in inputs])

    def _steps_of(self, keys: Collection[int]) -> int:
        if len(keys) < 2:  # `itemgetter` is quicker, but gives a tuple only for several.
            return sum(self.steps[key] for key in keys)
        return sum(itemgetter(*keys)(self.steps))


Models = Mapping[str, Model]


def hashed(names: Iterable[str]) -> set[int]:
    return {crc32(name.encode()) % BUCKETS for name in names}


def chance(score: float) -> float:
    return 1 / (1 + exp(-max(score, -50)))


def best_label(models: Models, family: str, inputs: Inputs) -> tuple[str, float]:
    """Return the likeliest label of a family, such as "pay" of "action", and its chance."""
    members = {name: model for name, model in models.items() if name.startswith(f"{family}:")}
    score, name = max(zip(_scores(tuple(members.values()), inputs), members, strict=True))
    return name.partition(":")[2], chance(score)


def _scores(models: tuple[Model, ...], inputs: Inputs) -> list[float]:
    """Return what `score` gives for each model, looking each feature up only once."""
    rows, width = _side_by_side(models), len(models)
    found = [
        (array("b", b"".join([rows[key * width : (key + 1) * width] for key in keys])), value)
        for keys, value in inputs
    ]
    return [
        model.bias + model.step * sum([value * sum(steps[column::width]) for steps, value in found])
        for column, model in enumerate(models)
    ]


@lru_cache(maxsize=2)
def _side_by_side(models: tuple[Model, ...]) -> bytes:
    """Return the models' steps with a row for each feature, and a column for each model."""
    rows = bytearray(BUCKETS * len(models))
    for column, model in enumerate(models):
        rows[column :: len(models)] = model.steps.tobytes()
    return bytes(rows)


def pack(models: Models) -> bytes:
    listing = {name: [model.bias, model.step] for name, model in models.items()}
    weights = b"".join(model.steps.tobytes() for model in models.values())
    return gzip.compress(json.dumps(listing).encode() + b"\n" + weights, mtime=0)


@cache
def shipped_models() -> Models:
    with gzip.open(WEIGHTS_FILE) as file:
        listing = json.loads(file.readline())
        return {
            name: Model(bias, step, array("b", file.read(BUCKETS)))
            for name, (bias, step) in listing.items()
        }
