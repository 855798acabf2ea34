"""A message before it is put into any channel's format. All of its words are plain text."""

from collections.abc import Sequence
from dataclasses import dataclass

from django.utils.translation import gettext as _

from assistant_site.core.errors import Refused
from assistant_site.core.text.clipping import one_line

MOST_NAMED = 5  # With the length of a name, keeps a digest within the 4 kB of ntfy and of a push.
_LONGEST_NAME = 70


class Unanswered(Refused):
    """The service did not answer. It may have taken the message all the same."""


@dataclass(frozen=True)
class Line:
    words: str
    path: str = ""


@dataclass(frozen=True)
class Button:
    label: str
    path: str  # To be sent a POST.


@dataclass(frozen=True)
class Message:
    """The title is always Forenoon's own words, since some services read markup in it."""

    title: str
    lines: Sequence[Line]
    path: str  # What a tap opens.
    buttons: Sequence[Button] = ()
    tag: str = ""  # A later message with this tag takes its place.
    is_repeat: bool = False  # It was sent before, and may have arrived.

    def text(self, origin: str = "") -> str:
        """Return the lines. Given the site's origin, each has its link beneath it."""
        warning = [Line(_("This may have reached you already."))] if self.is_repeat else []
        return "\n".join(
            f"{line.words}\n{origin}{line.path}" if origin and line.path else line.words
            for line in (*self.lines, *warning)
        )


def bullet(name: str, path: str, detail: str = "") -> Line:
    words = f"• {one_line(name, _LONGEST_NAME)}"
    return Line(f"{words} ({detail})" if detail else words, path)
