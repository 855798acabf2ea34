"""Notes as HTML that shows all that was typed, and can neither run nor load from elsewhere."""

import html
import re
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple
from urllib.parse import unquote, urlencode

from django.urls import reverse
from django.utils.html import format_html
from django.utils.safestring import SafeString
from django.utils.text import slugify
from django.utils.translation import gettext as _

from assistant_site.core.text import markup
from assistant_site.core.text.checkboxes import Checkbox, checkboxes
from assistant_site.core.text.marking import marked

if TYPE_CHECKING:
    from markdown_it.token import Token

_WORD = re.compile(r"[^\W_]+")
_CHECKBOX = (
    '<button class="circle{done}" id="box-{key}" role="checkbox" aria-checked="{checked}"'
    ' aria-label="{words}" form="act" formaction="{url}"{disabled}></button><div>'
)


class Destination(NamedTuple):
    """Where a link by name leads. One that `is_missing` leads to where its note can be written."""

    url: str
    is_picture: bool = False
    is_missing: bool = False


@dataclass(frozen=True)
class Surroundings:
    """What a note's links and checkboxes lead to. Those that have nowhere to lead are inert."""

    destinations: Mapping[str, Destination] = field(default_factory=dict)  # By target.
    tags_url: str = ""
    tick_url: Callable[[Checkbox], str] = lambda box: ""
    quotes: Collection[str] = ()  # The sentences to mark.


def ticking_at(app: str, row_id: int) -> Callable[[Checkbox], str]:
    """Return what gives each checkbox of a row its address among the app's `Checklists.paths`."""
    return lambda box: reverse(
        f"{app}:{'untick' if box.is_ticked else 'tick'}", args=[row_id, box.key]
    )


def render_markdown(text: str, around: Surroundings | None = None) -> SafeString:
    """Return the text formatted, or as typed where formatting would leave out a word."""
    around = around or Surroundings()
    if markup.is_too_intricate(text):
        notice = _("Shown as typed: it has too many table cells or brackets to format.")
        return format_html('<p class="help">{}</p>{}', notice, as_typed(text, around))
    tokens = markup.parse(text)
    is_one_line = len(tokens) == 1 and tokens[0].type == "inline"
    _dress_blocks(tokens)
    formatted = render_tokens(_with_checkboxes(text, tokens, around), around)
    if not _words(text) - {"x", "X"} <= _words(html.unescape(formatted)):
        return as_typed(text, around)
    return format_html("<p>{}</p>", formatted) if is_one_line else formatted


def as_typed(text: str, around: Surroundings) -> SafeString:
    tokens = markup.parse(text.strip("\n"), as_typed=True)
    return format_html('<p class="as-typed">{}</p>', render_tokens(tokens, around))


def render_tokens(tokens: list["Token"], around: Surroundings) -> SafeString:
    for inline in (token.children or [] for token in tokens):
        inline[:] = marked(inline, around.quotes)
        for position, token in enumerate(inline):
            if "reference" in token.meta or "tag" in token.meta:
                _point(token, inline[position + 1], around)
        _close_as_opened(inline)
    parser = markup.parser()
    return SafeString(parser.renderer.render(tokens, parser.options, {}))


def _dress_blocks(tokens: list["Token"]) -> None:
    anchors = set()
    for position, token in enumerate(tokens):
        if token.type.startswith("heading_"):
            token.tag = "h3"  # The page has its own first two levels.
        if token.type == "heading_open":
            anchor = _anchor(markup.plain_text([tokens[position + 1]]))
            if anchor not in anchors:
                token.attrs["id"] = anchor
            anchors.add(anchor)
        if token.type == "blockquote_open":
            _name_callout(tokens[position + 1 : position + 3][-1].children or [])
        if token.type == "list_item_open" and token.info:
            token.attrs["value"] = token.info  # Or a browser would number the items anew.
        token.attrs.pop("style", None)  # A table's alignment, which the CSP would block.


def _name_callout(inline: list["Token"]) -> None:
    """Show the "[!warning]" that opens a quotation as that word in bold."""
    found = markup.CALLOUT.match(inline[0].content) if inline and inline[0].type == "text" else None
    if found:
        label = format_html("<strong>{}</strong> ", found[1])
        inline[0].content = inline[0].content[found.end() :]
        inline.insert(0, inline[0].copy(type="html_inline", content=label))


def _with_checkboxes(text: str, tokens: list["Token"], around: Surroundings) -> list["Token"]:
    """Return the tokens with a button at the start of each item that has a checkbox."""
    boxes = {id(box.item): box for box in checkboxes(text, tokens)}
    dressed = []
    open_levels: set[int] = set()
    for token in tokens:
        if token.type == "list_item_close" and token.level in open_levels:
            open_levels.remove(token.level)
            dressed.append(token.copy(type="html_inline", content="</div>"))
        dressed.append(token)
        if id(token) in boxes:
            open_levels.add(token.level)
            token.meta = {}  # Or the renderer would add a checkbox of its own.
            button = _button(boxes[id(token)], around)
            dressed.append(token.copy(type="html_inline", content=button))
    return dressed


def _button(box: Checkbox, around: Surroundings) -> SafeString:
    url = around.tick_url(box)
    return format_html(
        _CHECKBOX,
        done=" done" if box.is_ticked else "",
        key=box.key,
        checked=str(box.is_ticked).lower(),
        words=box.words,
        url=url,
        disabled="" if url else " disabled",
    )


def _point(link: "Token", words: "Token", around: Surroundings) -> None:
    """Give a link its address, or make it a picture or plain words."""
    reference = link.meta.get("reference")
    to = around.destinations.get(reference.target) if reference else None
    if reference is None and around.tags_url:
        link.attrs["href"] = f"{around.tags_url}?{urlencode({'tag': link.meta['tag']})}"
    elif reference and not reference.target:
        link.attrs["href"] = f"#{_anchor(reference.heading)}"
    elif not (reference and to):
        link.tag = "span"
        del link.attrs["href"]
        words.content = link.meta.get("typed", words.content)
    elif to.is_missing:
        title = f"{link.attrs['title']} · {_('There is no such note yet. Write it.')}"
        link.attrs = {"href": to.url, "class": "reason muted", "title": title}
    elif to.is_picture and reference.is_embedded:
        link.attrs["href"] = to.url
        words.type = "html_inline"
        words.content = format_html('<img src="{}" alt="{}" loading="lazy">', to.url, words.content)
    else:
        link.attrs["href"] = to.url + (
            f"#{_anchor(reference.heading)}" if reference.heading else ""
        )


def _close_as_opened(inline: list["Token"]) -> None:
    opened = []
    for token in inline:
        if token.type == "link_open":
            opened.append(token.tag)
        elif token.type == "link_close":
            token.tag = opened.pop()


def _anchor(heading: str) -> str:
    return f"at-{slugify(heading, allow_unicode=True)}"


def _words(text: str) -> set[str]:
    return set(_WORD.findall(unquote(text)))
