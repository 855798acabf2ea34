"""The hashes kept for each mail, from which lessons and the learner work once its text is gone.

They are a sorted set, so order and repeats are lost and no sentence can be rebuilt. Change
`VERSION` with what is hashed: features of another version are ignored, never misread.
"""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self
from zlib import crc32

from mail_app.judge import disguises, origin
from mail_app.judge.evidence import Evidence

VERSION = 1
_HASH_BYTES = 3
_HASH_MASK = 2 ** (8 * _HASH_BYTES) - 1
_MOST_SUBJECT_WORDS = 20
_MOST_WORDS = 200
_MOST_TRAITS = 80
# Cutting words short joins most of their inflections, at a fraction of a stemmer's cost.
_STEM_LETTERS = 6
_HEAD_BYTES = 4


@dataclass(frozen=True, slots=True)
class Features:
    subject: frozenset[int] = frozenset()
    traits: frozenset[int] = frozenset()  # Of the headers, the links and the cues.
    words: frozenset[int] = frozenset()
    is_authenticated: bool = False

    def pack(self) -> bytes:
        head = bytes([VERSION, self.is_authenticated, len(self.subject), len(self.traits)])
        hashes = [*sorted(self.subject), *sorted(self.traits), *sorted(self.words)]
        return head + b"".join(value.to_bytes(_HASH_BYTES) for value in hashes)

    @classmethod
    def unpack(cls, packed: bytes) -> Self:
        """Features of another version, or none, come back empty."""
        packed = bytes(packed)
        if len(packed) < _HEAD_BYTES or packed[0] != VERSION:
            return cls()
        starts = range(_HEAD_BYTES, len(packed), _HASH_BYTES)
        hashes = [int.from_bytes(packed[start : start + _HASH_BYTES]) for start in starts]
        traits_start, words_start = packed[2], packed[2] + packed[3]
        return cls(
            frozenset(hashes[:traits_start]),
            frozenset(hashes[traits_start:words_start]),
            frozenset(hashes[words_start:]),
            bool(packed[1]),
        )


def extract(evidence: Evidence) -> Features:
    subject, *sentences = evidence.reading.sentences
    return Features(
        _hashed(_stems(subject.words), _MOST_SUBJECT_WORDS),
        _hashed(_traits(evidence), _MOST_TRAITS),
        _hashed(_stems([word for sentence in sentences for word in sentence.words]), _MOST_WORDS),
        evidence.authentication is origin.Authentication.PASSED,
    )


def _stems(words: list[str]) -> list[str]:
    """Without numbers, which differ from one bill to the next; Chinese goes in pairs."""
    return [
        word + following if word >= "\u3400" else word[:_STEM_LETTERS]
        for word, following in zip(words, [*words[1:], ""], strict=False)
        if word[0].isalpha()
    ]


def _traits(evidence: Evidence) -> list[str]:
    message, headers = evidence.message, evidence.message.headers
    mailer = headers.get("x-mailer") or headers.get("user-agent", "")
    letters = re.sub(r"[\W\d]", "", message.subject)
    cues = sorted({cue for sentence in evidence.reading.sentences for cue in sentence.cues})
    return [
        f"from:{message.sender.address.lower()}",
        f"site:{origin.site(message.sender.domain)}",
        f"list:{headers.get('list-id', '')}",
        f"mailer:{mailer[:12].lower()}",
        f"type:{headers.get('content-type', '').partition(';')[0].lower()}",
        f"html:{message.is_html}",
        f"proof:{evidence.authentication.name}",
        f"named:{any(each.name for each in message.recipients)}",
        f"recipients:{min(len(message.recipients), 3)}",
        f"reply elsewhere:{disguises.replies_go_elsewhere(message)}",
        f"numbered sender:{any(map(str.isdigit, message.sender.address))}",
        f"free mail:{origin.is_free_mail(message.sender.domain)}",
        f"obscure link:{disguises.has_obscure_link(message)}",
        f"exclaims:{'!' in message.subject}",
        f"capitals:{letters.isupper()}",
        f"quotes:{chr(10) + '>' in message.text}",
        *(f"header:{name}" for name in headers),
        *(f"file:{name.rpartition('.')[2].lower()}" for name in message.attachments[:3]),
        *(f"cue:{cue}" for cue in cues),
    ]


def _hashed(names: Iterable[str], limit: int) -> frozenset[int]:
    return frozenset(
        crc32(name.encode()) & _HASH_MASK for name in list(dict.fromkeys(names))[:limit]
    )
