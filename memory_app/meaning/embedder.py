"""Turn text into a vector with a sentence-embedding model in ONNX, on this machine."""

from pathlib import Path

import numpy as np
import onnxruntime
from numpy.typing import NDArray
from tokenizers import Tokenizer, Truncation

MAX_TOKENS = 256
_MAX_CHARACTERS = 4_000
# A model that needs a token for nearly every letter does not know the language.
_MAX_TOKENS_PER_LETTER = 0.75


class Embedder:
    def __init__(self, weights: Path, tokenizer: Path) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1  # The other cores are for pages.
        options.enable_cpu_mem_arena = False
        self._session = onnxruntime.InferenceSession(weights, options, ["CPUExecutionProvider"])
        self._inputs = [given.name for given in self._session.get_inputs()]
        self._tokenizer = Tokenizer.from_file(tokenizer).compile()

    def embed(self, text: str) -> bytes:
        """The text's direction as one signed byte a dimension; empty if the model cannot read it.

        Texts go one at a time: in a batch, a quantised model lets each change the others' vectors.
        """
        text = text[:_MAX_CHARACTERS].encode(errors="replace").decode()
        if not self._can_read(text):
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

    def _can_read(self, text: str) -> bool:
        letters = "".join(character if character.isalpha() else " " for character in text)
        pieces = self._tokenizer.encode(
            letters, add_special_tokens=False, padding=None, truncation=None
        )
        return 0 < len(pieces.ids) <= _MAX_TOKENS_PER_LETTER * len(letters.replace(" ", ""))
