"""Answer each HTTP method of CalDAV, for a member whose token has been recognised."""

from dataclasses import replace
from http import HTTPStatus

from django.core.exceptions import RequestDataTooBig, ValidationError
from django.http import HttpRequest, HttpResponse
from django.utils.encoding import escape_uri_path
from django.utils.http import parse_etags

from assistant_site.api.models import Token
from assistant_site.caldav import davxml, edits, items, reports, todos, writes
from assistant_site.caldav.blocks import Malformed, NoTodo, Sheet
from assistant_site.caldav.davxml import CALDAV, DAV, Fault, described, multistatus
from assistant_site.caldav.items import Item, Place
from assistant_site.caldav.syncing import states
from assistant_site.core.errors import Refused, explain
from assistant_site.core.lateness import as_of
from assistant_site.core.models import User
from assistant_site.core.text.clipping import printable
from assistant_site.core.transactions import exclusive

_ALLOWED = "OPTIONS, GET, HEAD, PUT, DELETE, MOVE, PROPFIND, PROPPATCH, REPORT"
_LONGEST_UID = 1000
_NOT_ALLOWED = f"{DAV}need-privileges"


def answer(request: HttpRequest, token: Token, path: str) -> HttpResponse:
    try:
        response = _route(request, token, path.removesuffix("/").split("/") if path else [])
    except Fault as fault:
        response = fault.response()
    except RequestDataTooBig:
        response = Fault(HTTPStatus.REQUEST_ENTITY_TOO_LARGE).response()
    except (Refused, ValidationError) as error:
        response = Fault(HTTPStatus.CONFLICT, explain(error)).response()
    response["DAV"], response["Allow"] = "1, 3, calendar-access", _ALLOWED
    return response


def _route(request: HttpRequest, token: Token, steps: list[str]) -> HttpResponse:
    """The steps of a path are a member's id, a collection and an item."""
    user, method = token.owner, request.method
    if method == "OPTIONS":
        return HttpResponse()
    is_own = steps[:1] in ([], [str(user.pk)]) and len(steps) <= 3
    is_own = is_own and all(step and step == printable(step) for step in steps)
    place = items.place_at(user, steps[1]) if is_own and len(steps) > 1 else None
    if method in {"MKCALENDAR", "MKCOL"} or (method == "PUT" and not (place and len(steps) == 3)):
        raise Fault(HTTPStatus.FORBIDDEN, condition=_NOT_ALLOWED)
    if not is_own or (len(steps) > 1 and place is None):
        raise Fault(HTTPStatus.NOT_FOUND)
    if method == "PROPPATCH":
        return _refuse_properties(request)
    if place and len(steps) == 3:
        return _on_item(request, token, place, steps[2])
    if method == "PROPFIND":
        return _describe(request, user, place, is_root=not steps)
    if method == "REPORT" and place:
        return reports.report(place, davxml.parse(request.body))
    if method in {"GET", "HEAD"}:
        return HttpResponse("This is Forenoon's CalDAV address. Give it to an app.\n", "text/plain")
    condition = f"{DAV}supported-report" if method == "REPORT" else _NOT_ALLOWED
    raise Fault(HTTPStatus.FORBIDDEN, condition=condition)


def _describe(
    request: HttpRequest, user: User, place: Place | None, *, is_root: bool
) -> HttpResponse:
    asked, is_deep = davxml.parse(request.body), request.headers.get("Depth") != "0"
    if place:
        (state,) = states(user, [place])
        own = described(_own_path(request), reports.of_place(state), asked)
        found = items.all_items(place) if is_deep else {}
        return multistatus([own, *reports.listing(place, dict(found), asked)])
    properties = reports.of_root(user) if is_root else reports.of_home(user)
    inside = states(user, items.places(user)) if is_deep and not is_root else []
    return multistatus(
        [
            described(_own_path(request), properties, asked),
            *(
                described(reports.place_path(one.place), reports.of_place(one), asked)
                for one in inside
            ),
        ]
    )


def _refuse_properties(request: HttpRequest) -> HttpResponse:
    """Lists are named and coloured on their pages. Apps expect to be told so with a 207."""
    asked = davxml.parse(request.body).iterfind(f"*/{DAV}prop/*")
    refused = {HTTPStatus.FORBIDDEN: [davxml.element(one.tag) for one in asked]}
    return multistatus([davxml.with_statuses(_own_path(request), refused)])


def _on_item(request: HttpRequest, token: Token, place: Place, name: str) -> HttpResponse:
    if request.method == "PUT":
        return _put(request, token, place, name)
    if request.method == "DELETE":
        return _delete(request, place, name)
    if request.method == "MOVE":
        with exclusive():
            item = _existing(place, name)
            _check_conditions(request, item)
            return _move(request, item)
    item = _existing(place, name)
    if request.method == "PROPFIND":
        asked = davxml.parse(request.body)
        return multistatus([described(_own_path(request), reports.of_item(item), asked)])
    if request.method not in {"GET", "HEAD"}:
        raise Fault(HTTPStatus.METHOD_NOT_ALLOWED)
    text = edits.served(item).folded()
    return HttpResponse(text, reports.MEDIA_TYPE, headers={"ETag": item.etag})


def _put(request: HttpRequest, token: Token, place: Place, name: str) -> HttpResponse:
    todo = _uploaded(request, place.user, name)
    with exclusive():
        before = _shown(place, name)
        _check_conditions(request, before)
        if before and before.uid != todo.uid:
            raise Fault(HTTPStatus.CONFLICT, condition=f"{CALDAV}no-uid-conflict")
        is_current = before is not None and before.etag in request.headers.get("If-Match", "")
        with as_of(todo.entry.closed_at):
            writes.put(place, name, todo, device=token.pk, is_current=is_current)
        after = _shown(place, name)
    response = HttpResponse(status=HTTPStatus.NO_CONTENT if before else HTTPStatus.CREATED)
    # Without an ETag the app fetches the to-do. One that sets no conditions needs its stamp.
    sets_conditions = "If-Match" in request.headers or "If-None-Match" in request.headers
    if after and sets_conditions and edits.is_stored_as_sent(after, todo.sheet):
        response["ETag"] = after.etag
    return response


def _uploaded(request: HttpRequest, user: User, name: str) -> todos.Todo:
    if int(request.META.get("CONTENT_LENGTH") or 0) > reports.LARGEST_TODO_BYTES:
        raise Fault(HTTPStatus.REQUEST_ENTITY_TOO_LARGE, condition=f"{CALDAV}max-resource-size")
    try:
        todo = todos.read(Sheet.from_bytes(request.body), user)
    except NoTodo:
        condition = f"{CALDAV}supported-calendar-component"
        raise Fault(HTTPStatus.FORBIDDEN, condition=condition) from None
    except Malformed:
        raise Fault(HTTPStatus.BAD_REQUEST, condition=f"{CALDAV}valid-calendar-data") from None
    uid = todo.uid or name.removesuffix(".ics") or name
    if len(uid) > _LONGEST_UID:
        raise Fault(HTTPStatus.BAD_REQUEST, f"A UID may have {_LONGEST_UID} characters at most.")
    return replace(todo, uid=uid)


def _delete(request: HttpRequest, place: Place, name: str) -> HttpResponse:
    """Succeed also if the item has gone: the app's own last request may have taken it.

    An upload to another list moves a task, and deleting a task deletes its subtasks. The app
    expects to find them all the same, and vdirsyncer gives up on a 404.
    """
    with exclusive():
        if item := _shown(place, name):
            _check_conditions(request, item)
            writes.delete(item)
    return HttpResponse(status=HTTPStatus.NO_CONTENT)


def _move(request: HttpRequest, item: Item) -> HttpResponse:
    for place in items.places(item.user):
        name = reports.name_in(place, request.headers.get("Destination", ""))
        if name and _shown(place, name):
            raise Fault(HTTPStatus.PRECONDITION_FAILED, "Another to-do has that address.")
        if name:
            writes.move(item, place, name)
            return HttpResponse(status=HTTPStatus.CREATED)
    raise Fault(HTTPStatus.FORBIDDEN, condition=_NOT_ALLOWED)


def _check_conditions(request: HttpRequest, item: Item | None) -> None:
    def matches(header: str) -> bool:
        # A proxy that compresses replies makes their ETags weak.
        etags = {etag.removeprefix("W/") for etag in parse_etags(request.headers[header])}
        return item is not None and bool(etags & {"*", item.etag})

    is_stale = "If-Match" in request.headers and not matches("If-Match")
    if is_stale or ("If-None-Match" in request.headers and matches("If-None-Match")):
        raise Fault(HTTPStatus.PRECONDITION_FAILED)


def _shown(place: Place, name: str) -> Item | None:
    return items.items_named(place, {name}).get(name)


def _existing(place: Place, name: str) -> Item:
    item = _shown(place, name)
    if item is None:
        raise Fault(HTTPStatus.NOT_FOUND)
    return item


def _own_path(request: HttpRequest) -> str:
    """Return the path as it was asked for, which iOS compares with its own."""
    return escape_uri_path(request.path)
