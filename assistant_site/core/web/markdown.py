"""Notes as HTML that can neither run nor load anything."""

from functools import cache
from typing import TYPE_CHECKING

from django.utils.safestring import SafeString

if TYPE_CHECKING:
    from markdown_it import MarkdownIt


@cache
def _parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt

    # Raw HTML stays text, and an image stays a link. The parser itself refuses script links.
    options = {"html": False, "breaks": True}
    parser = MarkdownIt("commonmark", options).enable(["table", "strikethrough"])
    # A long address that is defined once and referred to often would make a page of gigabytes.
    return parser.disable(["image", "reference"])


def render_markdown(text: str) -> SafeString:
    parser = _parser()
    tokens = parser.parse(text)
    for token in tokens:
        if token.type.startswith("heading_"):
            token.tag = "h3"  # The page has its own first two levels.
        token.attrs.pop("style", None)  # A table's alignment, which the CSP would block.
    return SafeString(parser.renderer.render(tokens, parser.options, {}))
