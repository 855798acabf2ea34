"""The hashes kept for each mail, from which lessons and the learner work once its text is gone.

They are sorted sets, so order and repeats are lost and no sentence can be rebuilt. Change
`VERSION` with what is hashed: features of another version are ignored, never misread.
"""

import struct
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, islice
from math import sqrt
from typing import Self
from zlib import crc32

from assistant_site.core.text.folding import fold
from mail_app.authentication import site
from mail_app.judge import disguises, origin
from mail_app.judge.reading import Reading, Sentence
from mail_app.judge.words import words_of
from mail_app.message import Message

VERSION = 1
_HASH_BYTES = 3
_HASH_MASK = 2 ** (8 * _HASH_BYTES) - 1
_HEAD_BYTES = 7
# Together these keep a mail's features within a kilobyte.
_MOST_SUBJECT_WORDS, _MOST_WORDS, _MOST_MANNER, _MOST_TRAITS = 15, 170, 80, 70
_ENDING_CHARACTERS = 400
_PROVEN_CHARACTERS, _UNPROVEN_CHARACTERS, _DISCUSSION_CHARACTERS = 6000, 1700, 300
# Cutting words short joins most of their inflections, at a fraction of a stemmer's cost.
_STEM_LETTERS = 6


@dataclass(frozen=True, slots=True)
class Features:
    subject: frozenset[int] = frozenset()
    words: frozenset[int] = frozenset()
    manner: frozenset[int] = frozenset()  # Its concepts, and the words that it signs off with.
    traits: frozenset[int] = frozenset()  # Of its headers and links.
    is_authenticated: bool = False
    standing: int = 0  # In how many ways the sender stands behind the mail, from 0 to 4.

    def likeness(self, other: Self) -> float:
        """From 0 to 1. A sender's two bills are about 0.7 alike; its bill and its offer 0.2."""
        subject = _overlap(self.subject, other.subject)
        if not (self.words and other.words):
            return subject
        words = _overlap(self.words, other.words)
        return max((subject + words) / 2, words - 0.15)

    def pack(self) -> bytes:
        sets = (self.subject, self.words, self.manner, self.traits)
        head = bytes([VERSION, self.is_authenticated, self.standing, *map(len, sets)])
        hashes = [*chain.from_iterable(map(sorted, sets))]
        packed = bytearray(struct.pack(f">{len(hashes)}I", *hashes))
        del packed[:: _HASH_BYTES + 1]  # The top byte of each is empty.
        return head + packed

    @classmethod
    def unpack(cls, packed: bytes) -> Self:
        """Features of another version, or none, come back empty."""
        packed = bytes(packed)
        if len(packed) < _HEAD_BYTES or packed[0] != VERSION:
            return cls()
        starts = range(_HEAD_BYTES, len(packed), _HASH_BYTES)
        hashes = (int.from_bytes(packed[start : start + _HASH_BYTES]) for start in starts)
        subject, words, manner, traits = (
            frozenset(islice(hashes, count)) for count in packed[3:_HEAD_BYTES]
        )
        return cls(subject, words, manner, traits, bool(packed[1]), packed[2])


def extract(reading: Reading) -> Features:
    message, sentences = reading.message, list(_opening(reading))
    concepts = {name for each in [reading.subject, *sentences] for name in each.concept_names}
    cues = [f"cue:{name}" for name in sorted(concepts)]
    ending = _stems(words_of(fold(message.text[-_ENDING_CHARACTERS:])))
    body = words_of(fold(" ".join(each.text for each in sentences if not each.is_small_print)))
    ties = _ties(message)
    return Features(
        subject=_hashed(_stems(words_of(fold(message.subject))), _MOST_SUBJECT_WORDS),
        words=_hashed(_stems(body[: 3 * _MOST_WORDS]), _MOST_WORDS),
        manner=_hashed(cues + ending, _MOST_MANNER),
        traits=_hashed(_traits(message, ties), _MOST_TRAITS),
        is_authenticated=origin.authentication(message) is origin.Authentication.PASSED,
        standing=0 if origin.is_free_mail(message.sender.domain) else sum(ties),
    )


def _opening(reading: Reading) -> Iterator[Sentence]:
    """Yield the sentences from which words are taken."""
    is_proven = origin.authentication(reading.message) is origin.Authentication.PASSED
    room = _PROVEN_CHARACTERS if is_proven else _UNPROVEN_CHARACTERS
    if origin.is_discussion(reading.message):
        room = _DISCUSSION_CHARACTERS
    for sentence in reading.sentences[1:]:
        if room <= 0:
            return
        room -= len(sentence.text)
        yield sentence


def _stems(words: list[str]) -> list[str]:
    """Without numbers, which differ from one bill to the next; Chinese goes in pairs."""
    return [
        word + following if word >= "\u3400" else word[:_STEM_LETTERS]
        for word, following in zip(words, [*words[1:], ""], strict=False)
        if word >= "a"
    ]


def _ties(message: Message) -> tuple[bool, ...]:
    """Whether its id, bounces and links belong to the sender's site, and it offers a way out."""
    own = site(message.sender.domain)
    return (
        site(message.message_id.strip("<>").partition("@")[2]) == own,
        own in message.headers.get("return-path", "").lower(),
        bool(message.links) and not disguises.links_lead_elsewhere(message),
        "list-unsubscribe" in message.headers,
    )


def _traits(message: Message, ties: tuple[bool, ...]) -> list[str]:
    headers, sender = message.headers, message.sender
    mailer = headers.get("x-mailer") or headers.get("user-agent", "")
    return [
        f"from:{sender.address.lower()}",
        f"site:{site(sender.domain)}",
        f"ending:{sender.domain.rpartition('.')[2]}",
        f"has name:{bool(sender.name)}",
        f"numbered:{any(map(str.isdigit, sender.address))}",
        f"role:{origin.has_role_address(message)}",
        f"free mail:{origin.is_free_mail(sender.domain)}",
        f"proof:{origin.authentication(message).name}",
        f"list:{headers.get('list-id', '')}",
        f"mailer:{mailer[:12].lower()}",
        f"type:{headers.get('content-type', '').partition(';')[0].lower()}",
        f"html:{message.is_html}",
        f"zone:{message.sent_at and message.sent_at.utcoffset()}",
        f"named:{any(each.name for each in message.recipients)}",
        f"recipients:{min(len(message.recipients), 3)}",
        f"reply elsewhere:{disguises.replies_go_elsewhere(message)}",
        f"links:{len(message.links).bit_length()}",
        f"obscure link:{disguises.has_obscure_link(message)}",
        f"exclaims:{'!' in message.subject}",
        f"capitals:{message.subject.isupper()}",
        f"quotes:{chr(10) + '>' in message.text}",
        *(f"tie {number}:{holds}" for number, holds in enumerate(ties)),
        *(f"to:{each.address.lower()}" for each in message.recipients[:1]),
        *(f"file:{name.rpartition('.')[2].lower()}" for name in message.attachments[:3]),
        *(f"header:{name}" for name in message.header_names),
    ]


def _hashed(names: Iterable[str], limit: int) -> frozenset[int]:
    first = islice(dict.fromkeys(names), limit)
    return frozenset([value & _HASH_MASK for value in map(crc32, map(str.encode, first))])


def _overlap(one: frozenset[int], other: frozenset[int]) -> float:
    return len(one & other) / sqrt(len(one) * len(other)) if one and other else 0
