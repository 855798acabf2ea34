"""The names that a line can hold: whom "+sam" means, where that goes, and what the box offers."""

from collections import Counter

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from assistant_site.capture.grammar import is_mark
from assistant_site.core.models import User
from assistant_site.core.queries import household
from tasks_app import sharing
from tasks_app.models import TaskList
from tasks_app.models.lists import name_key
from tasks_app.queries import tags_in_use


def members_by_name() -> dict[str, User]:
    """Return the members by the key of their user name, and of a first name that is unique."""
    members = list(household())
    bearers = Counter(name_key(str(member)) for member in members)
    named = {name_key(str(one)): one for one in members if bearers[name_key(str(one))] == 1}
    return named | {name_key(member.username): member for member in members}


def member_called(name: str) -> User:
    member = members_by_name().get(name_key(name))
    if member is None:
        raise ValidationError(_("Nobody here is called “%(name)s”."), params={"name": name})
    return member


def why_unassignable(
    user: User, member: User, task_list: TaskList | None, *, may_choose_list: bool
) -> str:
    """Return why something on that list, or on none, cannot go to the member. "" if it can."""
    if member == user or (task_list and task_list.is_visible_to(member.pk)):
        return ""
    if task_list:
        words = _("Not assigned: %(list)s is not shared with %(name)s.")
        return words % {"list": task_list.label_for(user), "name": member}
    if may_choose_list and sharing.lists_in_common(user, member).exists():
        return ""
    return _("Not assigned: first put it on a list that %(name)s shares.") % {"name": member}


def near_list(user: User, name: str) -> TaskList | None:
    """Return the list from which a new name is one letter off, if there is one."""
    from rapidfuzz.distance import OSA

    if sharing.list_called(user, name):
        return None
    lists = sorted(sharing.visible_lists(user), key=lambda each: each.owner_id != user.pk)
    key = name_key(name)
    return next((each for each in lists if OSA.distance(key, name_key(each.name)) <= 1), None)


def completions(user: User) -> list[str]:
    """Return the "#list", "@tag" and "+name" words that this person may want to type."""
    lists = list(sharing.visible_lists(user))
    bearers = Counter(name_key(each.name) for each in lists)
    words = []
    for each in lists:
        is_plain = each.owner_id == user.pk or bearers[name_key(each.name)] == 1
        words.append(f"#{each.name if is_plain else sharing.name_with_owner(each)}")
    words += [f"@{tag}" for tag in tags_in_use(user)]
    members = members_by_name()
    for one in sharing.possible_assignees(user):
        words.append(f"+{one if members.get(name_key(str(one))) == one else one.username}")
    return list(filter(is_mark, ("-".join(word.split()) for word in words)))
