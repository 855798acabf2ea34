"""Join two people's edits of one text, line by line, losing the words of neither."""

import hashlib
from collections import defaultdict
from difflib import SequenceMatcher

MOST_LINES = 1000  # Comparing can take time that grows with the square of their number.


def line_marks(text: str) -> list[str]:
    """Return a short digest of each line, which is all that merging needs of the original."""
    lines = (line.encode(errors="replace") for line in text.strip().splitlines())
    return [hashlib.sha256(line).hexdigest()[:8] for line in lines]


def merge_lines(original: list[str], mine: str, theirs: str) -> str:
    """Return the text with both edits, given its `line_marks` before either.

    A line that both changed stands twice, mine first. Past MOST_LINES, those of their lines that
    mine lacks stand at the end.
    """
    my_lines, their_lines = mine.strip().splitlines(), theirs.strip().splitlines()
    if max(len(my_lines), len(their_lines)) > MOST_LINES:
        known = set(my_lines)
        return "\n".join([*my_lines, *(line for line in their_lines if line not in known)])
    (my_kept, my_new), (their_kept, their_new) = (_edits(original, one) for one in (mine, theirs))
    lines = []
    for place in range(2 * len(original) + 1):
        if place in my_kept and place in their_kept:
            lines.append(my_kept[place])
        lines += my_new[place]
        if their_new[place] != my_new[place]:
            lines += their_new[place]
    return "\n".join(lines)


def _edits(original: list[str], text: str) -> tuple[dict[int, str], defaultdict[int, list[str]]]:
    """Return the kept and the new lines by place. Odd places are lines, and even ones gaps."""
    lines = text.strip().splitlines()
    kept, new = {}, defaultdict(list)
    matcher = SequenceMatcher(None, original, line_marks(text))
    for change, start, end, first, last in matcher.get_opcodes():
        for number, line in enumerate(lines[first:last], start):
            if change == "equal":
                kept[2 * number + 1] = line
            else:
                new[min(2 * number + 1, 2 * end)].append(line)
    return kept, new
