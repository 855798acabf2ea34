"""The invented household's words, and the pages whose cost is measured. It needs no Django."""

import random

_SYLLABLES = [consonant + vowel for consonant in "bdfgkmnprtvz" for vowel in "aiou"]
_speller = random.Random(0)
WORDS = ["".join(_speller.choices(_SYLLABLES, k=3)) + "k" for _ in range(10_000)]
"""Commonest first."""

PAGES = {
    "Today": "/",
    "Tasks, open": "/tasks/",
    "Tasks, done": "/tasks/?view=done",
    "Tasks, all": "/tasks/?view=all",
    "Tasks, a word": f"/tasks/?q={WORDS[10]}",
    "Upcoming": "/upcoming/",
    "Series": "/series/",
    "Memory": "/memory/",
    "Memory, three words": f"/memory/?q={WORDS[10]}+{WORDS[500]}+{WORDS[2000]}",
    "Mail, all": "/mail/",
    "Mail, matters": "/mail/?show=matters",
    "Mail, needs you": "/mail/?show=needs-you",
    "Mail, a common word": f"/mail/?q={WORDS[10]}",
    "Mail, a word in none": "/mail/?q=xylophone",
    "Search, a common word": f"/search/?q={WORDS[10]}",
    "Search, a word in none": "/search/?q=xylophone",
    "History": "/history/",
    "A task": "/tasks/1/",
    "A series": "/series/1/",
    "A note": "/memory/2/",
    "A mail": "/mail/1/",
}
