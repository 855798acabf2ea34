"""Take a day that no longer holds out of a task's title."""

import re
from datetime import UTC, date, datetime, time, timedelta

from assistant_site.core.text.date_patterns import date_words, language_of
from assistant_site.core.text.dates import Calendar, Form, mentions
from assistant_site.core.text.folding import fold_in_place
from mail_app.judge.words import words_of

_LANGUAGES = ("en", "de", "ru", "es", "fr", "pt", "nl", "it", "zh")
_LEAD = re.compile(
    r"(?:[ ,:–—-]|\b(?:on|for|by|the|am|vom|zum|den|на|до|в|во"
    r"|el|del|le|du|em|no|dia|op|il|per)\b)*$"
)
_TIME = re.compile(
    r"[ ,]*(?:at|um|в|a las|a|as|om|alle)? ?\d\d?(?:[:.h]\d\d(?: ?[ap]m)?| ?[ap]m|h)\b(?: u[hu]r)?"
)


def without_day(title: str, day: date | None) -> str:
    """Return "Eye test" for "Eye test on 6 January at 11:20", if that is the given day."""
    if day is None:
        return title
    folded = fold_in_place(title)
    eve = datetime.combine(day - timedelta(days=1), time(12), UTC)
    # A title is too short to be sure of its language.
    for language in (language_of(words_of(folded)), *_LANGUAGES):
        for order in ("dmy", "mdy"):
            named = [
                each
                for each in mentions(folded, Calendar(eve, order, date_words(language)))
                if each.day == day and each.form in (Form.FULL, Form.DATE, Form.WEEKDAY)
            ]
            if named:
                return _cut(title, folded, named[0].start, named[-1].end)
    return title


def _cut(title: str, folded: str, start: int, end: int) -> str:
    lead, clock = _LEAD.search(folded, 0, start), _TIME.match(folded, end)
    before, after = title[: lead.start() if lead else start], title[clock.end() if clock else end :]
    rest = f"{before}{after}".replace("()", "").strip(" ,:")
    return title if not rest or after.startswith(("'", "’")) else rest  # "Friday's visit".
