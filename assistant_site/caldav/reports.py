"""The properties of each resource, and the answers to PROPFIND and to the three REPORTs."""

from collections.abc import Callable, Iterator
from datetime import datetime, time, timedelta
from functools import cache
from http import HTTPStatus
from urllib.parse import quote, unquote, urlsplit

from django.http import HttpResponse
from django.urls import reverse

from assistant_site.caldav import blocks, edits, items, todos
from assistant_site.caldav.davxml import (
    APPLE,
    CALDAV,
    DAV,
    SERVER,
    Element,
    Fault,
    Properties,
    described,
    element,
    href,
    missing,
    multistatus,
)
from assistant_site.caldav.items import Item, Place
from assistant_site.caldav.syncing import State, UnknownToken, states
from assistant_site.core.models import User
from assistant_site.core.text.clipping import is_storable

LARGEST_TODO_BYTES = 1024 * 1024
MEDIA_TYPE = "text/calendar; charset=utf-8; component=VTODO"

_REPORTS = (f"{CALDAV}calendar-query", f"{CALDAV}calendar-multiget", f"{DAV}sync-collection")
_PRIVILEGES = ("read", "write", "write-content", "bind", "unbind")
_COLOURS = {
    "green": "#2F8061",
    "amber": "#9E6A12",
    "violet": "#8061BD",
    "blue": "#3575BB",
    "red": "#C4483B",
    "teal": "#1B7F8C",
    "pink": "#BB4A85",
    "grey": "#6D7672",
}
_MOST_FILTERS = 50


def home_path(user: User) -> str:
    return f"{reverse('dav:root')}{user.pk}/"


def place_path(place: Place) -> str:
    return f"{home_path(place.user)}{place.slug}/"


def name_in(place: Place, address: str) -> str:
    """Return the name of the item at an address, or "" if it is not in this collection."""
    try:
        folder, _slash, name = unquote(urlsplit(address.strip()).path).rpartition("/")
    except ValueError:
        return ""
    return name if f"{folder}/" == unquote(place_path(place)) and is_storable(name) else ""


def of_root(user: User) -> Properties:
    return {
        f"{DAV}resourcetype": lambda: [element(f"{DAV}collection")],
        f"{DAV}current-user-principal": lambda: [href(home_path(user))],
        f"{DAV}principal-URL": lambda: [href(home_path(user))],
        f"{CALDAV}calendar-home-set": lambda: [href(home_path(user))],
        f"{DAV}current-user-privilege-set": lambda: _privileges("read"),
    }


def of_home(user: User) -> Properties:
    """The member's principal is also the home of their collections."""
    return {
        **of_root(user),
        f"{DAV}resourcetype": lambda: [element(f"{DAV}collection"), element(f"{DAV}principal")],
        f"{DAV}displayname": lambda: blocks.sendable(str(user)),
        f"{CALDAV}calendar-user-address-set": lambda: [href(home_path(user))],
    }


def of_place(state: State) -> Properties:
    place = state.place
    colour = place.task_list.colour if place.task_list else "grey"
    return {
        f"{DAV}resourcetype": lambda: [element(f"{DAV}collection"), element(f"{CALDAV}calendar")],
        f"{DAV}displayname": lambda: blocks.sendable(place.name),
        f"{DAV}current-user-principal": lambda: [href(home_path(place.user))],
        f"{DAV}owner": lambda: [href(home_path(place.user))],
        f"{DAV}current-user-privilege-set": lambda: _privileges(*_PRIVILEGES),
        f"{DAV}supported-report-set": lambda: [
            element(f"{DAV}supported-report", [element(f"{DAV}report", [element(tag)])])
            for tag in _REPORTS
        ],
        f"{CALDAV}supported-calendar-component-set": lambda: [
            element(f"{CALDAV}comp", name="VTODO")
        ],
        f"{CALDAV}max-resource-size": lambda: str(LARGEST_TODO_BYTES),
        f"{APPLE}calendar-color": lambda: f"{_COLOURS[colour]}FF",
        f"{SERVER}getctag": lambda: state.change_tag,
        f"{DAV}sync-token": lambda: state.token,
    }


def of_item(item: Item) -> Properties:
    return {
        f"{DAV}resourcetype": list,
        f"{DAV}getetag": lambda: item.etag,
        f"{DAV}getcontenttype": lambda: MEDIA_TYPE,
        f"{CALDAV}calendar-data": lambda: edits.served(item).folded(),
    }


def listing(place: Place, found: dict[str, Item | None], asked: Element) -> Iterator[Element]:
    folder = place_path(place)
    for name, item in found.items():
        path = folder + quote(name, safe="@")
        yield described(path, of_item(item), asked) if item else missing(path)


def report(place: Place, asked: Element) -> HttpResponse:
    if asked.tag == f"{CALDAV}calendar-multiget":
        paths = {(one.text or "").strip() for one in asked.iterfind(f"{DAV}href")}
        names = {path: name_in(place, path) for path in sorted(paths)}
        found = items.items_named(place, set(names.values()) - {""})
        return multistatus(
            described(path, of_item(found[name]), asked) if name in found else missing(path)
            for path, name in names.items()
        )
    if asked.tag == f"{CALDAV}calendar-query":
        return multistatus(listing(place, dict(_queried(place, asked)), asked))
    if asked.tag == f"{DAV}sync-collection":
        (state,) = states(place.user, [place])
        try:
            changed = state.since(asked.findtext(f"{DAV}sync-token", "").strip())
        except UnknownToken:
            raise Fault(HTTPStatus.FORBIDDEN, condition=f"{DAV}valid-sync-token") from None
        token = element(f"{DAV}sync-token", state.token)
        return multistatus([*listing(place, changed, asked), token])
    raise Fault(HTTPStatus.FORBIDDEN, condition=f"{DAV}supported-report")


def _privileges(*names: str) -> list[Element]:
    return [element(f"{DAV}privilege", [element(f"{DAV}{name}")]) for name in names]


def _queried(place: Place, asked: Element) -> Iterator[tuple[str, Item]]:
    filters = asked.findall(f"{CALDAV}filter/{CALDAV}comp-filter/{CALDAV}comp-filter")
    tests = [test for one in filters for test in one]
    if len(tests) > _MOST_FILTERS:
        raise Fault(HTTPStatus.FORBIDDEN, condition=f"{CALDAV}supported-filter")
    if any(one.get("name", "").upper() != "VTODO" for one in filters):
        return
    for name, item in items.all_items(place).items():
        sheet = cache(lambda item=item: todos.write(item))
        if all(_passes(item, sheet, test) for test in tests):
            yield name, item


def _passes(item: Item, sheet: Callable[[], blocks.Sheet], test: Element) -> bool:
    """Return True if the to-do passes one test of a query. An unknown test excludes nothing."""
    if test.tag == f"{CALDAV}time-range":
        return _is_in_range(item, test.get("start"), test.get("end"))
    if test.tag not in {f"{CALDAV}prop-filter", f"{CALDAV}comp-filter"}:
        return True
    found = blocks.only(sheet().todo, {test.get("name", "").upper()})
    if test.find(f"{CALDAV}is-not-defined") is not None:
        return not found
    match = test.find(f"{CALDAV}text-match")
    if match is None:
        return bool(found)
    fold = str if match.get("collation") == "i;octet" else str.casefold
    sought = fold(todos.escaped(match.text or ""))
    is_in = any(sought in fold(block.partition(":")[2]) for block in found)
    return not is_in if match.get("negate-condition") == "yes" else is_in


def _is_in_range(item: Item, start: str | None, end: str | None) -> bool:
    """Return True unless the to-do's days lie wholly outside the range."""
    fields, zone = item.fields, item.user.zone
    if fields.due_on is None:
        return True
    first = datetime.combine(min(fields.hidden_until or fields.due_on, fields.due_on), time(), zone)
    last = datetime.combine(fields.due_on + timedelta(days=1), time(), zone)
    has_begun = end is None or todos.in_utc(first) < end
    is_over = start is not None and todos.in_utc(last) <= start
    return has_begun and (item.is_repeat or not is_over)
