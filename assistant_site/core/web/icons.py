"""The pages' icons. Each is one stroked SVG path, drawn for Forenoon on a grid of 24."""

from functools import cache

from django.utils.html import format_html
from django.utils.safestring import SafeString

_RING = "M3 12a9 9 0 1 0 18 0a9 9 0 1 0-18 0"
_PATHS = {
    "add": "M12 5v14M5 12h14",
    "archive": "M3 5h18v4H3zM5 9v10h14V9M10 13h4",
    "away": "M4 8h16v11H4zM9 8V5h6v3M8 8v11M16 8v11",
    "back": "M15 5l-7 7 7 7",
    "bill": "M6 3h12v18l-3-2-3 2-3-2-3 2zM9.5 8h5M9.5 12h5",
    "calendar": "M4 6h16v14H4zM4 10.5h16M8 3.5V7M16 3.5V7",
    "check": "M5 12.5l4.5 4.5L19 7",
    "clock": f"{_RING}M12 7v5l3.5 2",
    "close": "M6 6l12 12M18 6L6 18",
    "edit": "M4 20l1-4.5L16.5 4 20 7.5 8.5 19zM14 6.5l3.5 3.5",
    "file": "M6 3h8l4 4v14H6zM13.5 3v4.5H18",
    "filter": "M4 7h16M7 12h10M10 17h4",
    "flag": "M6 21V4h12l-2.5 4.5L18 13H6",
    "forward": "M9 5l7 7-7 7",
    "list": "M9 6h11M9 12h11M9 18h11M4 6h.5M4 12h.5M4 18h.5",
    "mail": "M3 5.5h18v13H3zM3.5 7l8.5 6.5L20.5 7",
    "memory": "M6 4h12v17l-6-4.5L6 21z",
    "more": "M4.5 11.5h1v1h-1zM11.5 11.5h1v1h-1zM18.5 11.5h1v1h-1z",
    "notes": "M5 7h14M5 12h14M5 17h8",
    "pause": "M9 5v14M15 5v14",
    "person": "M8 8a4 4 0 1 0 8 0a4 4 0 1 0-8 0M5 20c1-6.5 13-6.5 14 0",
    "reply": "M9 6l-5 5 5 5M4 11h10c4 0 6 3 6 7",
    "search": "M4 10.5a6.5 6.5 0 1 0 13 0a6.5 6.5 0 1 0-13 0M15.5 15.5L20 20",
    "series": "M4 11a8 8 0 0 1 15-3M19.5 3.5V8H15M20 13a8 8 0 0 1-15 3M4.5 20.5V16H9",
    "settings": "M4 8h8M17 8h3M4 16h3M12 16h8M12 8a2.5 2.5 0 1 0 5 0a2.5 2.5 0 1 0-5 0"
    "M7 16a2.5 2.5 0 1 0 5 0a2.5 2.5 0 1 0-5 0",
    "subtasks": "M4 6h16M9 12h11M9 18h11M4.5 12H5M4.5 18H5",
    "task": f"{_RING}M8 12.5l2.8 2.7L16 9.5",
    "today": "M8 12a4 4 0 1 0 8 0a4 4 0 1 0-8 0M12 2.5v2M12 19.5v2M2.5 12h2M19.5 12h2"
    "M5.3 5.3l1.4 1.4M17.3 17.3l1.4 1.4M5.3 18.7l1.4-1.4M17.3 6.7l1.4-1.4",
    "trash": "M4 7h16M9 7V4h6v3M6 7l1 13h10l1-13",
    "warning": "M12 3l7.5 3v6c0 4.5-3.5 7.5-7.5 9-4-1.5-7.5-4.5-7.5-9V6zM12 8v4.5M12 15.7v.3",
}


@cache
def icon(name: str, tone: str = "") -> SafeString:
    """Render an icon. Screen readers pass over it, so a word must go with it."""
    return format_html(
        '<svg class="icon {}" viewBox="0 0 24 24" aria-hidden="true"><path d="{}"/></svg>',
        tone,
        _PATHS[name],
    )
