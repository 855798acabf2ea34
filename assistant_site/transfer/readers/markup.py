"""A description that may be HTML, as text."""

import re

from assistant_site.transfer.readers.values import clean
from mail_app.parsing.html import read_html

_MARKUP = re.compile(r"</?(?:p|br|ul|ol|li|div|h\d|a|b|i|em|strong|pre|table)[\s/>]")
_CHECKLIST_ITEM = re.compile(r'data-checked="(true|false)".{0,300}?<p>')


def without_markup(text: str) -> str:
    """Links and a checklist's ticks are kept. Markdown and plain text stay as they are."""
    if not _MARKUP.search(text):
        return text
    ticked = _CHECKLIST_ITEM.sub(lambda i: i[0] + ("[x] " if i[1] == "true" else "[ ] "), text)
    words, links = read_html(ticked)
    return clean("\n".join([words, *(link.target for link in links if link.target != link.text)]))
