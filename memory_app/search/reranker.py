"""Judge how well a text answers a query, with a BERT cross-encoder that NumPy runs.

It reads the weights as their publisher releases them. This module needs the `semantic` extra, so
`reranking` imports it only on use.
"""

import json
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import load_file
from tokenizers import Tokenizer, Truncation

from memory_app.search.vectors import Floats, can_read

_QUERY_TOKENS = Truncation(48)
_TEXT_TOKENS = Truncation(128)


class Reranker:
    """A cross-encoder that runs on this machine."""

    def __init__(self, config: Path, weights: Path, tokenizer: Path) -> None:
        self._config = json.loads(config.read_bytes())
        self._weights = {k.removeprefix("bert."): v for k, v in load_file(weights).items()}
        self._tokenizer = Tokenizer.from_file(tokenizer).compile()

    def can_read(self, text: str) -> bool:
        return can_read(self._tokenizer, text)

    def scores(self, query: str, texts: list[str]) -> list[float]:
        """Return the log-odds that each text answers the query."""
        asked = self._tokenizer.encode(query, padding=None, truncation=_QUERY_TOKENS).ids
        pairs = [
            [*asked, *self._tokenizer.encode(text, padding=None, truncation=_TEXT_TOKENS).ids[1:]]
            for text in texts
        ]
        # The pairs lie end to end, so that no time goes on padding.
        places = np.concatenate([np.arange(len(pair)) for pair in pairs])
        starts = np.flatnonzero(places == 0)
        states = self._normalised(
            "embeddings",
            self._weights["embeddings.word_embeddings.weight"][np.concatenate(pairs)]
            + self._weights["embeddings.position_embeddings.weight"][places]
            + self._weights["embeddings.token_type_embeddings.weight"][1 * (places >= len(asked))],
        )
        *layers, last = (f"encoder.layer.{n}" for n in range(self._config["num_hidden_layers"]))
        for layer in layers:
            states = self._fed(layer, states, self._attended(layer, states, starts))
        # Only the first token of each pair is read in the end.
        firsts = self._fed(last, states[starts], self._attended(last, states, starts)[starts])
        pooled = np.tanh(self._dense("pooler.dense", firsts))
        return [float(score) for score in self._dense("classifier", pooled)[:, 0]]

    def _attended(self, layer: str, states: Floats, starts: NDArray[np.intp]) -> Floats:
        """Return what each token gathers from the other tokens of its pair."""
        shape = (len(states), self._config["num_attention_heads"], -1)
        by_head = (
            self._dense(f"{layer}.attention.self.{part}", states).reshape(shape).swapaxes(0, 1)
            for part in ("query", "key", "value")
        )
        by_pair = (np.split(part, starts[1:], axis=1) for part in by_head)
        gathered = []
        for query, key, value in zip(*by_pair, strict=True):
            logits = query @ key.swapaxes(1, 2) / query.shape[-1] ** 0.5
            attention = np.exp(logits - logits.max(axis=-1, keepdims=True))
            gathered.append(attention @ value / attention.sum(axis=-1, keepdims=True))
        return np.concatenate(gathered, axis=1).swapaxes(0, 1).reshape(states.shape)

    def _fed(self, layer: str, states: Floats, attended: Floats) -> Floats:
        """Return the states after the rest of a layer."""
        mixed = self._dense(f"{layer}.attention.output.dense", attended)
        states = self._normalised(f"{layer}.attention.output", states + mixed)
        wide = _gelu(self._dense(f"{layer}.intermediate.dense", states))
        return self._normalised(
            f"{layer}.output", states + self._dense(f"{layer}.output.dense", wide)
        )

    def _dense(self, name: str, states: Floats) -> Floats:
        result: Floats = states @ self._weights[f"{name}.weight"].T
        result += self._weights[f"{name}.bias"]
        return result

    def _normalised(self, name: str, states: Floats) -> Floats:
        centred: Floats = states - states.mean(axis=-1, keepdims=True)
        centred /= np.sqrt(centred.var(axis=-1, keepdims=True) + self._config["layer_norm_eps"])
        centred *= self._weights[f"{name}.LayerNorm.weight"]
        centred += self._weights[f"{name}.LayerNorm.bias"]
        return centred


def _gelu(states: Floats) -> Floats:
    """Apply GELU in its tanh form, in place and a few rows at a time, which keeps them in cache."""
    for rows in np.array_split(states, len(states) // 32 + 1):
        rows *= 0.5 + 0.5 * np.tanh(rows * (0.7978846 + 0.0356774 * rows * rows))
    return states
