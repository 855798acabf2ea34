"""Find the product's pages as a person would, by following links, so that none can be forgotten."""

from collections import Counter
from urllib.parse import parse_qs, urljoin, urlsplit

import lxml.html
from django.urls import URLResolver, get_resolver, resolve

from assistant_site.core.models import User
from assistant_site.server import demo

_UNLINKED = ["/search/?q=boiler", "/memory/?q=boiler", "/upcoming/day/"]


def demo_household():
    demo.fill()
    return User.objects.get(username=demo.VISITOR)


def crawl(client, *, of_each=1, of_each_in_admin=None, by_query=True):
    """Each HTML page by its address: a few of each view, for each set of query names."""
    pages, seen, waiting = {}, Counter(), ["/", *_UNLINKED]
    for url in waiting:
        parts = urlsplit(url)
        view = resolve(parts.path).view_name
        names = parse_qs(parts.query).keys() - {"next"}
        in_admin = view.startswith("admin:")
        kind = (view, *(sorted(names) if by_query and not in_admin else ()))
        if url in pages or seen[kind] >= ((in_admin and of_each_in_admin) or of_each):
            continue
        seen[kind] += 1
        response = client.get(url, follow=True)
        assert response.status_code == 200, url
        if response["Content-Type"].startswith("text/html"):
            pages[url] = lxml.html.fromstring(response.text)
            waiting += _local(url, pages[url].xpath("//a/@href"))
    return pages


def targets_of_forms(pages):
    """Every address that a form or a button on those pages posts to."""
    found = "//form[@method='post']/@action | //@formaction | //@hx-post"
    return {target for url, page in pages.items() for target in _local(url, page.xpath(found))}


def every_route(resolver=None, namespace=""):
    """Each URL pattern with its full name."""
    for entry in (resolver or get_resolver()).url_patterns:
        if isinstance(entry, URLResolver):
            inner = f"{namespace}{entry.namespace}:" if entry.namespace else namespace
            yield from every_route(entry, inner)
        else:
            yield f"{namespace}{entry.name}", entry


def needs_login(route):
    return getattr(route.callback, "login_required", True)


def _local(base, links):
    joined = (urljoin(base, link).partition("#")[0] for link in links)
    return [url for url in joined if url.startswith("/") and not url.startswith("/static/")]
