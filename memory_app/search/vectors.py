"""Turn text into vectors with an ONNX model, and combine their likeness with the scores of words.

This module needs the `semantic` extra, so `meaning` imports it only on use.
"""

from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
import onnxruntime
from numpy.typing import NDArray
from tokenizers import CompiledTokenizer, Tokenizer, Truncation

from assistant_site.core.text.analyser import is_unspaced

MAX_TOKENS = 256
_MAX_CHARACTERS = 4_000
# A model that needs a token for nearly every letter does not know the language.
_MAX_TOKENS_PER_LETTER = 0.75
_COMMON_CHINESE = "我们今天需要学习"

MEANING_WEIGHT = 0.55
# With no word in common, less than this is no hit: unrelated short notes seldom reach it.
MIN_LIKENESS = 0.24
# The query leans a little towards its best hits, which brings up others on the same subject.
_FEEDBACK_HITS = 3
_FEEDBACK_WEIGHT = 0.25

Floats = NDArray[np.float32]


class Embedder:
    """A sentence-embedding model that runs on this machine."""

    def __init__(self, weights: Path, tokenizer: Path) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1  # The other cores are for pages.
        options.enable_cpu_mem_arena = False
        self._session = onnxruntime.InferenceSession(weights, options, ["CPUExecutionProvider"])
        self._inputs = [given.name for given in self._session.get_inputs()]
        self._tokenizer = Tokenizer.from_file(tokenizer).compile()

    def embed(self, text: str) -> bytes:
        """Return the text's vector, one signed byte a dimension, or b"" if it cannot be read.

        Texts go one at a time: in a batch, a quantised model lets each change the others' vectors.
        """
        text = text[:_MAX_CHARACTERS].encode(errors="replace").decode()
        if not can_read(self._tokenizer, text):
            return b""
        encoding = self._tokenizer.encode(text, padding=None, truncation=Truncation(MAX_TOKENS))
        ids = np.array([encoding.ids], dtype=np.int64)
        given = {
            "input_ids": ids,
            "attention_mask": np.ones_like(ids),
            "token_type_ids": np.zeros_like(ids),
        }
        states = self._session.run(None, {name: given[name] for name in self._inputs})[0]
        mean: NDArray[np.float32] = states[0].mean(axis=0)
        return bytes(np.rint(mean * 127 / np.abs(mean).max()).astype(np.int8).tobytes())


def can_read(tokenizer: CompiledTokenizer, text: str) -> bool:
    """Return True if the text is in a language that the tokenizer's model knows."""
    letters = "".join(character if character.isalpha() else " " for character in text)
    length = len(letters.replace(" ", ""))
    # Even a model that knows Chinese needs a token for most characters, so they count double.
    if not letters.isascii() and _count_tokens(tokenizer, _COMMON_CHINESE) < len(_COMMON_CHINESE):
        length += sum(map(is_unspaced, letters))
    return 0 < _count_tokens(tokenizer, letters) <= _MAX_TOKENS_PER_LETTER * length


def _count_tokens(tokenizer: CompiledTokenizer, text: str) -> int:
    return len(tokenizer.encode(text, add_special_tokens=False, padding=None, truncation=None).ids)


def fuse(
    by_words: Mapping[int, int], query: bytes, vectors: Sequence[tuple[int, bytes]]
) -> dict[int, float]:
    """Return a score from 0 to 1 for each memory that matches by words or is alike in meaning.

    It is a weighted sum. Ranks would forget that a rare exact word is worth far more than a vague
    likeness. A memory that has no vector keeps the share that its words earned.
    """
    best = max(by_words.values(), default=1) or 1
    shares = {memory: score / best for memory, score in by_words.items()}
    if not vectors:
        return shares
    ids = [memory for memory, _ in vectors]
    directions = _directions([vector for _, vector in vectors])
    likeness = directions @ _directions([query])[0]
    words = np.array([shares.get(memory, 0.0) for memory in ids], dtype=np.float32)
    hits = np.flatnonzero((words > 0) | (likeness >= MIN_LIKENESS))
    if not len(hits):
        return shares
    directions, likeness, words = directions[hits], likeness[hits], words[hits]
    leaders = np.argsort(-_weighted(words, likeness), kind="stable")[:_FEEDBACK_HITS]
    likeness = likeness + _FEEDBACK_WEIGHT * (directions @ directions[leaders].mean(axis=0))
    scores = _weighted(words, likeness).round(6).tolist()
    return shares | {ids[hit]: score for hit, score in zip(hits, scores, strict=True)}


def _weighted(words: Floats, likeness: Floats) -> Floats:
    meaning = np.maximum(likeness, 0) / max(float(likeness.max()), MIN_LIKENESS)
    return np.asarray(MEANING_WEIGHT * meaning + (1 - MEANING_WEIGHT) * words, dtype=np.float32)


def _directions(vectors: Sequence[bytes]) -> Floats:
    rows = np.frombuffer(b"".join(vectors), np.int8).reshape(len(vectors), -1).astype(np.float32)
    rows /= np.sqrt(np.einsum("ij,ij->i", rows, rows))[:, None]
    return rows
