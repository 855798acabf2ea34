"""Turn a mail's HTML into the text that a reader would see, and its links. Imports no Django."""

import re
from collections.abc import Mapping
from itertools import islice
from typing import TYPE_CHECKING, NamedTuple

from assistant_site.core.text.clipping import one_line, printable

if TYPE_CHECKING:
    from lxml.etree import _Element as Element

_MAX_ANCHORS = 500
_MAX_OPEN_TAGS = 2000  # lxml searches them all at each closing tag.
_MAX_LAYOUT_DEPTH = 200  # inscriptis calls itself for each level.
_FEED_BYTES = 16 * 1024

WEB_ADDRESS = re.compile(r"https?://[^\s<>\"\u3000-\u303f\uff00-\uffef]+")
_INVISIBLE = re.compile(r"[\xad\u034f\u200b\u2060\ufeff\ufffe\uffff]")

_HIDDEN_TAGS = frozenset({"script", "style", "title", "template", "select", "svg", "xml"})
_HIDING_STYLE = re.compile(
    r"display\s*:\s*none|visibility\s*:\s*hidden|(?<![\w-])opacity\s*:\s*0(?![.\d])", re.IGNORECASE
)
# Mail uses tables for layout, and drawing their columns would cut sentences apart.
_LAYOUT_TAGS = {
    **dict.fromkeys(["p", "table", "ul", "ol", "dl", "hr"], "p"),
    **dict.fromkeys(["h1", "h2", "h3", "h4", "h5", "h6"], "p"),
    **dict.fromkeys(["div", "tr", "li", "dt", "caption"], "div"),
    **dict.fromkeys(["center", "section", "article", "header", "footer"], "div"),
    **dict.fromkeys(["td", "th", "dd"], "cell"),
    **{tag: tag for tag in ("br", "pre", "blockquote")},
}
_MAX_LABEL_LENGTH = 80


class Link(NamedTuple):
    """What a link shows, and where it leads. The target is always an http or https address."""

    text: str
    target: str


def read_html(html: str) -> tuple[str, list[Link]]:
    """Return the visible text of HTML, with a line for each table row, and its web links."""
    from lxml import etree

    builder = _LayoutFreeBuilder()
    parser = etree.HTMLParser(target=builder, encoding="utf-8", huge_tree=True)
    markup = clean_text(html).encode() or b" "
    for start in range(0, len(markup), _FEED_BYTES):
        if len(builder.open_tags) <= _MAX_OPEN_TAGS:
            parser.feed(markup[start : start + _FEED_BYTES])
    tree = parser.close()
    for cell in filter(_is_label_or_value, list(tree.iter("cell"))):
        for block in list(cell.iter("p", "div")):
            block.tag, block.tail = "span", " " + (block.tail or "")
    anchors = islice(tree.iter("a"), _MAX_ANCHORS)
    links = [Link(_words(anchor), anchor.get("href")) for anchor in anchors]
    for quote in tree.xpath("//blockquote[not(ancestor::blockquote)]"):
        quoted = re.sub(r"(?m)^(?=.)", "> ", _render(quote))
        quote.clear(keep_tail=True)
        etree.SubElement(etree.SubElement(quote, "p"), "pre").text = quoted.replace("&", "&amp;")
    return _render(tree), links


def clean_text(text: str) -> str:
    """Return text with plain line ends, and without characters that act or that cannot be seen."""
    return _INVISIBLE.sub("", printable(text.replace("\r\n", "\n").replace("\r", "\n")))


class _LayoutFreeBuilder:
    """Builds the tree that inscriptis gets: no hidden text, no styles, and no tables to draw."""

    def __init__(self) -> None:
        from lxml import etree

        self.open_tags: list[str | None] = []  # What each became in the tree, if anything.
        self._hidden_depth = 0
        self._builder = etree.TreeBuilder()
        self._builder.start("div", {})

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        is_hidden = "hidden" in attributes or _HIDING_STYLE.search(attributes.get("style", ""))
        if self._hidden_depth or is_hidden or tag in _HIDDEN_TAGS:
            self._hidden_depth += 1
        target = one_line(clean_text(attributes.get("href", ""))) if tag == "a" else ""
        kept = "a" if WEB_ADDRESS.match(target.lower()) else _LAYOUT_TAGS.get(tag)
        if self._hidden_depth or len(self.open_tags) > _MAX_LAYOUT_DEPTH:
            self.data(" " if kept else "")
            kept = None
        if kept:
            self._builder.start(kept, {"href": target} if target else {})
        self.open_tags.append(kept)

    def end(self, tag: str) -> None:
        kept = self.open_tags.pop()
        if kept == "cell":
            self.data(" ")
        if kept:
            self._builder.end(kept)
        self._hidden_depth = max(0, self._hidden_depth - 1)

    def data(self, text: str) -> None:
        if not self._hidden_depth and len(self.open_tags) <= _MAX_OPEN_TAGS:
            # U+200C pads previews, and inscriptis unescapes text a second time.
            self._builder.data(clean_text(text).replace("\u200c", " ").replace("&", "&amp;"))

    def close(self) -> "Element":
        while self.open_tags:
            self.end("")
        self._builder.end("div")
        return self._builder.close()


def _is_label_or_value(cell: "Element") -> bool:
    """Return True for a short cell beside another, whose paragraphs belong on the row's line."""
    is_alone = cell.getnext() is None and cell.getprevious() is None
    if is_alone or next(cell.iterdescendants("cell"), None) is not None:
        return False
    return len(_words(cell)) <= _MAX_LABEL_LENGTH


def _words(element: "Element") -> str:
    return one_line("".join(element.itertext()).replace("&amp;", "&"))


def _render(element: "Element") -> str:
    from inscriptis.css_profiles import CSS_PROFILES
    from inscriptis.html_engine import Inscriptis
    from inscriptis.model.config import ParserConfig

    tail, element.tail = element.tail, None
    text = Inscriptis(element, ParserConfig(css=CSS_PROFILES["strict"])).get_text()
    element.tail = tail
    lines = (" ".join(line.split()) for line in text.split("\n"))
    return re.sub(r"\n{3,}", "\n\n", "\n".join(lines)).strip()
