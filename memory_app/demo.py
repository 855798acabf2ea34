"""The memories of an invented household."""

from datetime import timedelta

from django.core.files.base import ContentFile
from django.utils import timezone

from assistant_site.core.models import User
from memory_app import actions
from memory_app.files import memory_files
from memory_app.models import Category, Kind, Memory
from tasks_app.actions import list_named

_NOTES = [  # Days ago, category, text, project, tags.
    (210, Category.ENTITY, "Boiler engineer: Sam Okafor, 07700 900412.", "", "house"),
    (160, Category.FACT, "The stopcock is behind the panel under the kitchen sink.", "", "house"),
    (120, Category.ENTITY, "Dentist: Dr Rao at Mill Lane, 01632 960118.", "", "health"),
    (95, Category.FACT, "Car insurance is with Harbour Mutual, policy HM-20471.", "", "car"),
    (70, Category.FACT, "Passports are in the blue box file, on the top shelf.", "", "papers"),
    (45, Category.FACT, "Ferns want rainwater, and no direct sun.", "Garden", "plants"),
    (30, Category.FACT, "Prune the apple tree in February, never in frost.", "Garden", "plants"),
    (12, Category.FACT, "The spare key is with Mrs Lindqvist at number 14.", "", "house"),
    (2, Category.PREFERENCE, "Tom likes a window seat on trains.", "", "travel"),
]
_BOILER = """Boiler

The water is turned off at the [[Water meter|meter]]. The manual is at www.boilers.example. #heating

## Before winter
- [x] Bleed the radiators
- [ ] Top up to 1.5 bar"""
_METER = "Water meter\n\nUnder the square lid by the gate. Lift it with a screwdriver."
_CLAIMS = b"To make a claim, ring 01632 960455 and quote policy HM-20471.\n"
_EPISODES = [
    (6, "The library closes at one on Saturdays"),
    (4, "Priya recommended the Georgian place on Canal Street"),
    (3, "Library closes at one on Saturday now"),
]


def fill(user: User) -> None:
    for days, category, text, project, tag in _NOTES:
        note = actions.add_memory(
            user=user, text=text, category=category, project=project, tags=[tag]
        )
        _backdate(note.subject, days)
    stopcock = Memory.objects.get(owner=user, text__startswith="The stopcock")
    actions.share_note(
        user=user, memory_id=stopcock.pk, list_id=list_named(user=user, name="Home").pk
    )
    for text in (_METER, _BOILER):
        _backdate(actions.add_memory(user=user, text=text).subject, 20)
    insurance = Memory.objects.get(owner=user, text__startswith="Car insurance")
    memory_files.add(user=user, holder_id=insurance.pk, files=[ContentFile(_CLAIMS, "Claims.txt")])
    _add_dated_notes(user)
    old = actions.add_memory(user=user, text="Recycling goes out on Monday night.").subject
    _backdate(old, 180)
    text = "Recycling goes out on Tuesday night, not Monday."
    new = actions.revise_note(user=user, old_id=old.pk, text=text, category=Category.CORRECTION)
    _backdate(new.subject, 8)
    for days, text in _EPISODES:
        _backdate(actions.add_memory(user=user, text=text, kind=Kind.EPISODE).subject, days)
    for query in ("spare key", "key", "boiler engineer"):
        actions.recall(user=user, text=query, limit=1)
    actions.consolidate(user=user)


def _add_dated_notes(user: User) -> None:
    """Add one date that Today offers, and one that was declined."""
    ends, expires = (user.today() + timedelta(days=days) for days in (40, 20))
    actions.add_memory(user=user, text=f"The oven’s warranty ends on {ends.day} {ends:%B %Y}.")
    voucher = actions.add_memory(user=user, text=f"The cinema voucher expires {expires}.").subject
    actions.decline_date(user=user, memory_id=voucher.pk, day=expires)


def _backdate(memory: Memory, days: int) -> None:
    memory.created_at = memory.updated_at = timezone.now() - timedelta(days=days)
    memory.save()
