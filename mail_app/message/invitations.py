"""Read the event out of a calendar part."""

from mail_app.message.charsets import one_line
from mail_app.message.message import Invitation

# An invitation is a few kilobytes; anything far larger is somebody's whole calendar.
_MAX_CHARACTERS = 100_000
_MAX_TITLE_LENGTH = 200


def read_invitation(text: str) -> Invitation | None:
    """The first event, or None where there is none that can be read."""
    if len(text) > _MAX_CHARACTERS:
        return None
    from icalendar import Calendar

    try:
        calendar = Calendar.from_ical(text.encode())
        event = calendar.walk("VEVENT")[0]
        starts = event.decoded("DTSTART")
        cancelled = str(event.get("STATUS", "")).upper() == "CANCELLED"
        method = "CANCEL" if cancelled else str(calendar.get("METHOD", "PUBLISH")).upper()
        title = one_line(str(event.get("SUMMARY", "")))[:_MAX_TITLE_LENGTH]
        if not 1971 <= starts.year <= 2200:
            return None
        return Invitation(title, starts.isoformat(), one_line(method)[:20])
    except Exception:  # noqa: BLE001 - icalendar raises many kinds, and the mail is still readable.
        return None
