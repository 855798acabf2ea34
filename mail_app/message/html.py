"""The words of an HTML mail in reading order, and where its links lead. Nothing is loaded.

Mail uses tables for layout, so a row becomes one line and no columns are drawn: a sentence stays
whole, and a label stays beside its value.
"""

import re
from collections.abc import Mapping

from mail_app.message.charsets import clean, one_line
from mail_app.message.message import Link

_UNSEEN = frozenset({"script", "style", "title", "template", "select", "svg", "xml"})
_BREAKS = {
    **dict.fromkeys(("div", "tr", "li", "dt", "center", "section", "article", "footer"), "\n"),
    **dict.fromkeys(("p", "table", "ul", "ol", "dl", "blockquote", "pre", "hr"), "\n\n"),
    **dict.fromkeys(("h1", "h2", "h3", "h4", "h5", "h6"), "\n\n"),
    **dict.fromkeys(("td", "th", "dd"), " "),
}
_HIDING_STYLE = re.compile(
    r"display\s*:\s*none|visibility\s*:\s*hidden|(?<![\w-])opacity\s*:\s*0(?![.\d])", re.IGNORECASE
)
# lxml searches every open tag at each closing one, so reading stops in markup deeper than this.
_MAX_OPEN_TAGS = 2000
_CHUNK_BYTES = 16 * 1024
_PADDING = "\u200c"


def read_html(html: str) -> tuple[str, list[Link]]:
    """The visible text and the web links. Text hidden by an inline style is left out."""
    from lxml import etree

    reader = _Reader()
    parser = etree.HTMLParser(target=reader, encoding="utf-8", no_network=True, huge_tree=True)
    markup = clean(html).encode() or b" "
    for start in range(0, len(markup), _CHUNK_BYTES):
        parser.feed(markup[start : start + _CHUNK_BYTES])
        if reader.depth > _MAX_OPEN_TAGS:
            break
    return parser.close(), reader.links


class _Reader:
    """Takes lxml's events one by one, with no tree and no recursion."""

    def __init__(self) -> None:
        self.links: list[Link] = []
        self.depth = 0
        self._pieces: list[str] = []
        self._pending_break = ""
        self._hidden_depth = 0
        self._quote_depth = 0
        self._keeps_lines = False
        self._open_link: tuple[str, int] | None = None

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        self.depth += 1
        if self._hidden_depth or tag in _UNSEEN or (attributes and _is_hidden(attributes)):
            self._hidden_depth += 1
        elif tag == "br":
            self._pending_break = "\n\n" if "\n" in self._pending_break else "\n"
        elif tag == "a":
            self._open_link = (attributes.get("href", "").strip(), len(self._pieces))
        elif tag in _BREAKS:
            self._cross(tag, entering=True)

    def end(self, tag: str) -> None:
        self.depth -= 1
        if self._hidden_depth:
            self._hidden_depth -= 1
        elif tag == "a" and self._open_link:
            target, start = self._open_link
            self._open_link = None
            if target.lower().startswith(("http://", "https://")):
                self.links.append(Link(one_line("".join(self._pieces[start:])), one_line(target)))
        elif tag in _BREAKS:
            self._cross(tag, entering=False)

    def data(self, text: str) -> None:
        if self._hidden_depth or self.depth > _MAX_OPEN_TAGS:
            return
        text = text.replace(_PADDING, " ")
        if text == " " or (text.isspace() and not self._keeps_lines):
            self._pending_break = self._pending_break or " "
            return
        if not self._keeps_lines:
            text = text.replace("\n", " ").replace("\r", " ")
        quoted = self._quote_depth and "\n" in self._pending_break
        self._pieces.append(self._pending_break + ("> " if quoted else "") + text)
        self._pending_break = ""

    def close(self) -> str:
        lines = clean("".join(self._pieces)).split("\n")
        return "\n".join(" ".join(line.split()) for line in lines).strip()

    def _cross(self, tag: str, *, entering: bool) -> None:
        wanted = _BREAKS[tag]
        if wanted.count("\n") >= self._pending_break.count("\n"):
            self._pending_break = wanted
        if tag == "blockquote":
            self._quote_depth += 1 if entering else -1
        elif tag == "pre":
            self._keeps_lines = entering


def _is_hidden(attributes: Mapping[str, str]) -> bool:
    style = attributes.get("style")
    return "hidden" in attributes or bool(style and _HIDING_STYLE.search(style))
