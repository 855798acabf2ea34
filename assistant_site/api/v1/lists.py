"""Routes for lists, and who shares them."""

from typing import Any

from ninja import Query, Router
from pydantic import Field

from assistant_site.api.callers import Call
from assistant_site.api.queries import member_named, page_of
from assistant_site.api.schemas import Done, Page, done
from assistant_site.api.v1.inputs import READ, Input, Window, no_default
from assistant_site.api.values import Words
from tasks_app import actions
from tasks_app.models.lists import Colour
from tasks_app.schemas import ListOut
from tasks_app.sharing import visible_lists

router = Router(tags=["Lists"])


class ListChange(Input):
    name: Words = Field(default="", json_schema_extra=no_default)
    colour: Colour = Field(default=Colour.GREY, json_schema_extra=no_default)
    is_checklist: bool = Field(default=False, alias="checklist")
    members: list[Words] = Field(
        default=[], max_length=100, description="The user names of all with whom it is shared."
    )

    def for_action(self) -> dict[str, Any]:
        fields = self.given()
        if "members" in fields:
            fields["members"] = [member_named(name, field="members") for name in self.members]
        return fields


class ListIn(ListChange):
    name: Words


@router.get("/lists", response=Page[ListOut], auth=READ)
def list_lists(request: Call, window: Query[Window]) -> Page[ListOut]:
    """Your lists, and those that are shared with you."""
    lists = visible_lists(request.caller.user).order_by("pk")
    return page_of(lists, ListOut.of_many, window.limit, window.offset)


@router.post("/lists", response={201: Done[ListOut]})
def add_list(request: Call, body: ListIn) -> Done[ListOut]:
    """Add a list. It is private unless `members` are given."""
    outcome = actions.add_list(user=request.caller.user, **body.for_action())
    return done(outcome, ListOut.of(outcome.subject))


@router.patch("/lists/{int:list_id}", response=Done[ListOut])
def edit_list(request: Call, list_id: int, body: ListChange) -> Done[ListOut]:
    """Change the fields that are given, on a list of your own."""
    outcome = actions.edit_list(user=request.caller.user, list_id=list_id, **body.for_action())
    return done(outcome, ListOut.of(outcome.subject))


@router.delete("/lists/{int:list_id}", response=Done[None])
def delete_list(request: Call, list_id: int) -> Done[None]:
    """Delete a list of your own. Its tasks and series are kept, on no list."""
    return done(actions.delete_list(user=request.caller.user, list_id=list_id), None)
