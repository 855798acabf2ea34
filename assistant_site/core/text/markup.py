"""Read a note's Markdown into tokens, and say what it holds: words, links and tags.

Notes hold passwords, paths and numbers, so only unmistakable Markdown is formatted. Backslashes,
underscores, `&name;`, marks inside a word and marks around a likely password are text.

Every kind of link becomes a `link_open`, its words and a `link_close`. One that only the note's
app can follow has a `Reference` or a tag in its `meta`.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING, Any
from urllib.parse import unquote

from assistant_site.core.text.tappable import tappable

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.rules_core import StateCore
    from markdown_it.rules_inline import StateInline
    from markdown_it.token import Token

# A table's short rows are filled up, so a few kilobytes can describe millions of cells.
_MOST_CELLS = 20_000
_MOST_BRACKETS = 10_000  # At each, the parser searches for the end of a link.
_BLANK_LINE = re.compile(r"\n[ \t]*\n")
_MARKS = re.compile(r"_+|[*~`]+")
# One word in single stars that follows a colon or has a digit; in double marks, a mixed one.
_PASSWORD = re.compile(
    r"(?:(?<=[:=] )|(?=\*[^\s*]{0,64}\d))\*[^\s*]{1,64}\*(?!\*)"
    r"|(\*\*|~~)(?=[^\s*~]{0,64}[^\W\d]\d)[^\s*~`]{1,64}\1"
)
_AROUND_A_WORD = re.compile(r"""[\s()\[\]"'“”‘’«».,:;!?—–*~`\u3000-\u9fff\uff00-\uffef]|\Z""")
_WIKI_LINK = re.compile(r"(!?)\[\[(?! *[|\]])([^\[\]|\n]{1,300}?)(?:\\?\|([^\[\]\n]{0,300}))?\]\]")
_ELSEWHERE = re.compile(r"[a-z][a-z0-9+.-]*:|/|\?|$", re.IGNORECASE)
_LONE_CHECKBOX = re.compile(r"\s*[-*+] \[[ xX]\] ")
CALLOUT = re.compile(r"^\[!(\w+)\][+-]? *")


@dataclass(frozen=True)
class Reference:
    """A link to a note or a file by its name. With no `target`, it stays within the note."""

    target: str
    heading: str = ""
    is_embedded: bool = False


def parse(text: str, *, as_typed: bool = False) -> list["Token"]:
    """Return the text's tokens. `as_typed` finds links but keeps every character."""
    text = "\n".join(text.splitlines())
    if as_typed or is_too_intricate(text):
        return _typed_parser().parseInline(text, {"as_typed": True})
    # Alone, a line that begins with "-", "+", "#" or ">" is no list, heading or quotation.
    if "\n" not in text and not _LONE_CHECKBOX.match(text):
        return parser().parseInline(text)
    return parser().parse(text)


def is_too_intricate(text: str) -> bool:
    """Return True if formatting the text would take too long."""
    paragraphs = (paragraph.split("\n") for paragraph in _BLANK_LINE.split(text))
    cells = (len(lines) * max(line.count("|") for line in lines) for lines in paragraphs)
    return sum(cells) > _MOST_CELLS or text.count("[") > _MOST_BRACKETS


def plain_text(tokens: list["Token"]) -> str:
    """Return the words as one line, with no marks and no embedded files."""
    line = ""
    for token in tokens:
        words = CALLOUT.sub("", "".join(_words(token.children or []))) or (
            token.content if token.type in {"fence", "code_block"} else ""
        )
        if line and words.strip():
            line += " " if line[-1] in ".,:;!?…。" else " · "
        line += " ".join(words.split())
    return line


def references(tokens: list["Token"]) -> list[Reference]:
    return _of_links(tokens, "reference")


def tags(tokens: list["Token"]) -> list[str]:
    return _of_links(tokens, "tag")


def _of_links(tokens: list["Token"], name: str) -> list[Any]:
    inline = (child for token in tokens for child in token.children or [])
    return list(dict.fromkeys(child.meta[name] for child in inline if name in child.meta))


def _words(inline: list["Token"]) -> Iterator[str]:
    for before, token in zip([None, *inline], inline, strict=False):
        if token.type.endswith("break"):
            yield " "
        elif not (before and before.meta.get("is_embedded")):
            yield token.content


def _link(words: str, href: str = "", title: str = "", **meta: Any) -> list["Token"]:
    from markdown_it.token import Token

    attrs: dict[str, Any] = {"href": href, "title": title} if title else {"href": href}
    return [
        Token("link_open", "a", 1, attrs=attrs, meta=meta),
        Token("text", "", 0, content=words),
        Token("link_close", "a", -1),
    ]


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


def _wiki_link(state: "StateInline", silent: bool) -> bool:
    """An inline rule for `[[Note#Heading|alias]]` and `![[photo.jpg]]`."""
    found = _WIKI_LINK.match(state.src, state.pos, state.posMax)
    if not found or state.src.startswith("(", found.end()):  # As in [[1]](https://example.org).
        return False
    if not silent:
        token = state.push("wiki_link", "", 0)
        token.content, token.meta = found[0], {"parts": found.groups("")}
    state.pos = found.end()
    return True


def _from_wiki_link(token: "Token", *, as_typed: bool) -> list["Token"]:
    mark, address, alias = token.meta["parts"]
    target, *headings = (part.strip() for part in address.split("#"))
    is_embedded = bool(mark) and not as_typed
    reference = Reference(target, "".join(headings[-1:]), is_embedded)
    name = " › ".join(filter(None, [target.rpartition("/")[2], *headings]))
    is_a_size = is_embedded and alias.replace("x", "").isdecimal()
    words = token.content if as_typed else name if is_a_size else alias.strip() or name
    typed = token.content
    return _link(words, title=typed, typed=typed, reference=reference, is_embedded=is_embedded)


def _note_relative_address(link: "Token") -> None:
    """Give a reference to a Markdown link that names a neighbouring file."""
    address = str(link.attrs["href"])
    if not _ELSEWHERE.match(address):
        target, _, heading = address.partition("#")
        is_embedded = link.meta.get("is_embedded", False)
        link.meta["reference"] = Reference(unquote(target), unquote(heading), is_embedded)
        link.attrs["title"] = f"{unquote(address)} {link.attrs.get('title', '')}".strip()


def _from_text(token: "Token", *, with_tags: bool) -> Iterator["Token"]:
    done = 0
    for found in tappable(token.content):
        if found.href or with_tags:
            words = token.content[found.start : found.end]
            yield token.copy(content=token.content[done : found.start])
            yield from _link(words, found.href) if found.href else _link(words, tag=found.tag)
            done = found.end
    yield token.copy(content=token.content[done:]) if done else token


def _links(state: "StateCore") -> None:
    """A core rule that makes links of images, wiki links and whatever can be tapped."""
    for before, block in zip([None, *state.tokens], state.tokens, strict=False):
        is_heading = before is not None and before.type == "heading_open"
        children, depth = [], 0
        for token in block.children or []:
            depth += {"link_open": 1, "link_close": -1}.get(token.type, 0)
            if token.type == "wiki_link":
                made = _from_wiki_link(token, as_typed="as_typed" in state.env)
            elif token.type == "image":
                source, title = str(token.attrs["src"]), str(token.attrs.get("title", ""))
                made = _link(token.content or unquote(source), source, title, is_embedded=True)
            elif token.type == "text" and not depth:
                made = list(_from_text(token, with_tags=not is_heading))
            else:
                made = [token]
            if token.type in {"image", "link_open"}:
                _note_relative_address(made[0])
            children += made
        block.children = children or block.children


def _with_links(markdown: "MarkdownIt") -> "MarkdownIt":
    markdown.inline.ruler.before("link", "wiki_link", _wiki_link)
    markdown.core.ruler.push("links", _links)
    return markdown


@cache
def parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt

    # Raw HTML stays text. The parser itself refuses script links.
    options = {"html": False, "breaks": True, "tasklists": True}
    markdown = MarkdownIt("commonmark", options).enable(["table", "strikethrough"])
    markdown.inline.ruler.after("text", "literal_marks", _literal_marks)
    # A long address that is defined once and referred to often would make a page of gigabytes.
    return _with_links(markdown.disable(["reference", "escape", "entity"]))


@cache
def _typed_parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt

    return _with_links(MarkdownIt("zero"))
