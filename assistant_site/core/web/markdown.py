"""Notes as HTML that can neither run nor load anything, and that shows all that was typed.

Notes hold passwords, paths and numbers, so only unmistakable Markdown is formatted. Backslashes,
underscores, `&name;`, marks inside a word and marks around a likely password are text.
"""

import html
import re
from functools import cache
from typing import TYPE_CHECKING
from urllib.parse import unquote

from django.utils.html import format_html
from django.utils.safestring import SafeString
from django.utils.translation import gettext as _

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.rules_inline import StateInline

# A table's short rows are filled up, so a few kilobytes can describe millions of cells.
MAX_TABLE_CELLS = 20_000
_BLANK_LINE = re.compile(r"\n[ \t]*\n")
_WORD = re.compile(r"[^\W_]+")
_MARKS = re.compile(r"_+|[*~`]+")
# One word in single stars that follows a colon or has a digit; in double marks, a mixed one.
_PASSWORD = re.compile(
    r"(?:(?<=[:=] )|(?=\*[^\s*]{0,64}\d))\*[^\s*]{1,64}\*(?!\*)"
    r"|(\*\*|~~)(?=[^\s*~]{0,64}[^\W\d]\d)[^\s*~`]{1,64}\1"
)
_AROUND_A_WORD = re.compile(r"""[\s()\[\]"'“”‘’«».,:;!?—–*~`\u3000-\u9fff\uff00-\uffef]|\Z""")


def render_markdown(text: str) -> SafeString:
    """Return the text formatted, or as typed where formatting would leave out a word."""
    text = "\n".join(text.splitlines()).strip("\n")
    if _most_table_cells(text) > MAX_TABLE_CELLS:
        notice = _("Shown as typed: its tables have more than %(count)d cells.")
        notice %= {"count": MAX_TABLE_CELLS}
        return format_html('<p class="help">{}</p>{}', notice, as_typed(text))
    # Alone, a line that begins with "-", "+", "#" or ">" is no list, heading or quotation.
    formatted = _blocks(text) if "\n" in text else f"<p>{_parser().renderInline(text)}</p>"
    is_whole = _words(text) <= _words(html.unescape(formatted))
    return SafeString(formatted) if is_whole else as_typed(text)


def as_typed(text: str) -> SafeString:
    return format_html('<p class="as-typed">{}</p>', text)


def _blocks(text: str) -> str:
    parser = _parser()
    tokens = parser.parse(text)
    for token in tokens:
        if token.type.startswith("heading_"):
            token.tag = "h3"  # The page has its own first two levels.
        if token.type == "list_item_open" and token.info:
            token.attrs["value"] = token.info  # Or a browser would number the items anew.
        token.attrs.pop("style", None)  # A table's alignment, which the CSP would block.
    return str(parser.renderer.render(tokens, parser.options, {}))


def _most_table_cells(text: str) -> int:
    paragraphs = (paragraph.split("\n") for paragraph in _BLANK_LINE.split(text))
    return sum(len(lines) * max(line.count("|") for line in lines) for lines in paragraphs)


def _words(text: str) -> set[str]:
    return set(_WORD.findall(unquote(text)))


def _literal_marks(state: "StateInline", silent: bool) -> bool:
    """An inline rule that takes underscores, marks inside a word and likely passwords as text."""
    password = _PASSWORD.match(state.src, state.pos, state.posMax)
    marks = password or _MARKS.match(state.src, state.pos, state.posMax)
    if not marks:
        return False
    before = state.src[marks.start() - 1 : marks.start()]
    after = state.src[marks.end() : marks.end() + 1]
    is_at_an_edge = _AROUND_A_WORD.match(before) or _AROUND_A_WORD.match(after)
    if is_at_an_edge and not password and before != "\\" and not marks[0].startswith("_"):
        return False
    if not silent:
        state.pending += marks[0]
    state.pos = marks.end()
    return True


@cache
def _parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt

    # Raw HTML stays text, and an image stays a link. The parser itself refuses script links.
    options = {"html": False, "breaks": True}
    parser = MarkdownIt("commonmark", options).enable(["table", "strikethrough"])
    parser.inline.ruler.after("text", "literal_marks", _literal_marks)
    # A long address that is defined once and referred to often would make a page of gigabytes.
    return parser.disable(["image", "reference", "escape", "entity"])
