"""Rows that name another row of their kind, as a subtask names its parent."""

from collections.abc import Hashable, Mapping
from typing import TypeVar

Key = TypeVar("Key", bound=Hashable)


def depths(parents: Mapping[Key, Key | None]) -> dict[Key, int]:
    """How many ancestors each has. A ring is cut at one link, whose row then has none."""
    depth: dict[Key, int] = {}
    for first in parents:
        line: dict[Key, None] = {}
        key: Key | None = first
        while key is not None and key in parents and key not in depth and key not in line:
            line[key], key = None, parents[key]
        above = -1 if key is None else depth.get(key, -1)
        depth.update((key, level) for level, key in enumerate(reversed(line), above + 1))
    return depth
