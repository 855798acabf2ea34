"""WebDAV's XML: reading a request, and writing a reply of many statuses."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from http import HTTPStatus
from typing import Any, TypeAlias

from django.http import HttpResponse
from lxml import etree

DAV = "{DAV:}"
CALDAV = "{urn:ietf:params:xml:ns:caldav}"
SERVER = "{http://calendarserver.org/ns/}"
APPLE = "{http://apple.com/ns/ical/}"

Element: TypeAlias = Any
Properties = Mapping[str, Callable[[], str | Sequence[Element]]]
"""By tag, how to work out each property of a resource: its text, or its children."""

_PREFIXES = {"d": DAV[1:-1], "c": CALDAV[1:-1], "cs": SERVER[1:-1], "a": APPLE[1:-1]}
_MOST_PROPERTIES = 200


class Fault(Exception):
    """A refusal, with the precondition that failed if the protocol names one."""

    def __init__(self, status: HTTPStatus, reason: str = "", *, condition: str = "") -> None:
        super().__init__(reason or status.phrase)
        self.status, self.condition = status, condition

    def response(self) -> HttpResponse:
        if self.condition:
            return reply(f"{DAV}error", [element(self.condition)], self.status)
        return HttpResponse(f"{self}\n", "text/plain; charset=utf-8", self.status)


def parse(body: bytes) -> Element:
    """Return a request's root. No body asks for every property, and a DOCTYPE is refused."""
    if not body.strip():
        return element(f"{DAV}propfind")
    parser = etree.XMLParser(
        resolve_entities=False, no_network=True, remove_comments=True, remove_pis=True
    )
    try:
        root = etree.fromstring(body.lstrip(), parser)
    except etree.XMLSyntaxError as error:
        raise Fault(HTTPStatus.BAD_REQUEST, f"The body is not XML: {error}") from error
    if root.getroottree().docinfo.doctype:
        raise Fault(HTTPStatus.BAD_REQUEST, "The body may have no DOCTYPE.")
    if len(root.findall(f".//{DAV}prop/*")) > _MOST_PROPERTIES:
        raise Fault(HTTPStatus.BAD_REQUEST, f"Ask for at most {_MOST_PROPERTIES} properties.")
    return root


def element(tag: str, content: str | Iterable[Element] = (), **attributes: str) -> Element:
    made = etree.Element(tag, attributes)
    if isinstance(content, str):
        made.text = content
    else:
        made.extend(content)
    return made


def href(path: str) -> Element:
    return element(f"{DAV}href", path)


def described(path: str, properties: Properties, request: Element) -> Element:
    """Return the properties that a request asks for. Those that the resource lacks are 404."""
    if request.find(f"{DAV}propname") is not None:
        return with_statuses(path, {HTTPStatus.OK: [element(tag) for tag in properties]})
    asked = [one.tag for one in request.iterfind(f"{DAV}prop/*")]
    tags = dict.fromkeys(asked or (tag for tag in properties if tag != f"{CALDAV}calendar-data"))
    found = [element(tag, properties[tag]()) for tag in tags if tag in properties]
    lacking = [element(tag) for tag in tags if tag not in properties]
    return with_statuses(path, {HTTPStatus.OK: found, HTTPStatus.NOT_FOUND: lacking})


def with_statuses(path: str, groups: Mapping[HTTPStatus, list[Element]]) -> Element:
    stats = [
        element(f"{DAV}propstat", [element(f"{DAV}prop", group), _status(status)])
        for status, group in groups.items()
        if group
    ]
    return element(f"{DAV}response", [href(path), *stats])


def missing(path: str) -> Element:
    return element(f"{DAV}response", [href(path), _status(HTTPStatus.NOT_FOUND)])


def multistatus(responses: Iterable[Element]) -> HttpResponse:
    return reply(f"{DAV}multistatus", responses, HTTPStatus.MULTI_STATUS)


def reply(tag: str, children: Iterable[Element], status: HTTPStatus) -> HttpResponse:
    root = etree.Element(tag, nsmap=_PREFIXES)
    root.extend(children)
    body = etree.tostring(root, encoding="utf-8", xml_declaration=True)
    return HttpResponse(body, "application/xml; charset=utf-8", status)


def _status(status: HTTPStatus) -> Element:
    return element(f"{DAV}status", f"HTTP/1.1 {status.value} {status.phrase}")
