"""The few things that every view does alike, with and without HTMX."""

from assistant_site.core.web.paging import Page, paged
from assistant_site.core.web.responses import (
    Request,
    go_back,
    posted,
    render_form,
    render_page,
    respond,
    return_url,
)

__all__ = [
    "Page",
    "Request",
    "go_back",
    "paged",
    "posted",
    "render_form",
    "render_page",
    "respond",
    "return_url",
]
