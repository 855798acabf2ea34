"""Who sees a list and what is on it. Tasks and series both go by these conditions."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from django.core.exceptions import ValidationError
from django.db.models import F, Q, QuerySet, prefetch_related_objects
from django.utils.translation import gettext as _

from assistant_site.core.models import User
from assistant_site.core.queries import household, people_by_id
from assistant_site.core.snapshot import read_once
from tasks_app.models import Membership, Plan, TaskList
from tasks_app.models.lists import name_key


@read_once
def shares() -> Mapping[tuple[int, int], bool]:
    """Return the household's pairs of list and member, and whether that member can log in.

    They are few. As subqueries, they would take longer to build than most queries take to run.
    """
    rows = Membership.objects.order_by("pk").values_list("task_list", "member", "member__is_active")
    return {(list_id, member_id): is_active for list_id, member_id, is_active in rows}


def shared_list_ids(user: User) -> list[int]:
    """Return the ids of the lists that other people share with this person."""
    return [list_id for list_id, member_id in shares() if member_id == user.pk]


def visible_to(user: User, *, through: str = "") -> Q:
    """Match the tasks or series that this person owns, or that are on a list shared with them.

    For a row that links to one, `through` is the lookup's prefix, such as "task__".
    """
    own, shared = Q((f"{through}owner", user.pk)), shared_list_ids(user)
    return own | Q((f"{through}task_list__in", shared)) if shared else own


def not_left_to_others(user: User) -> Q:
    """Match the tasks or series that are not assigned to someone else who can still see them."""
    lists_of = defaultdict(list)
    for (list_id, member_id), is_active in shares().items():
        if is_active and member_id != user.pk:
            lists_of[member_id].append(list_id)
    is_held = Q(assignee=F("owner"))
    for member_id, list_ids in lists_of.items():
        is_held |= Q(assignee=member_id, task_list__in=list_ids)
    return Q(assignee=None) | Q(assignee=user.pk) | ~is_held


def visible_lists(user: User) -> QuerySet[TaskList]:
    lists = TaskList.objects.filter(Q(owner=user.pk) | Q(pk__in=shared_list_ids(user)))
    return lists.select_related("owner")


@read_once
def lists_by_id(user: User) -> Mapping[int, TaskList]:
    """Return the lists that this person sees, in the order of their names."""
    return {task_list.pk: task_list for task_list in visible_lists(user)}


def own_lists(user: User) -> QuerySet[TaskList]:
    return TaskList.objects.filter(owner=user)


def colours_in_use(user: User) -> list[str]:
    return list(visible_lists(user).values_list("colour", flat=True))


def visible_memberships(user: User) -> QuerySet[Membership]:
    return Membership.objects.filter(task_list__in=visible_lists(user))


def possible_assignees(user: User) -> QuerySet[User]:
    """Return everyone with whom this person has a list in common; nobody if they share none."""
    seen = visible_memberships(user)
    return household().filter(
        Q(pk__in=seen.values("member")) | Q(pk__in=seen.values("task_list__owner"))
    )


def people_on(task_list: TaskList) -> list[User]:
    """Return the list's owner, then those of its members who can log in."""
    members = [share.member for share in task_list.memberships.all()]
    return [task_list.owner, *(member for member in members if member.is_active)]


def lists_in_common(user: User, other: User) -> QuerySet[TaskList]:
    return visible_lists(user) & visible_lists(other)


def list_for_two(user: User, other: User) -> TaskList | None:
    """Return the oldest list, checklists aside, that is shared by these two and nobody else."""
    pair = (user, other)
    wider = Membership.objects.exclude(member__in=pair).values("task_list")
    lists = lists_in_common(user, other).filter(owner__in=pair, is_checklist=False)
    return lists.exclude(pk__in=wider).order_by("pk").first()


def name_with_owner(task_list: TaskList) -> str:
    """Return the name by which any member can type the list, such as "tom/Home"."""
    return f"{task_list.owner.username}/{task_list.name}"


def list_called(user: User, name: str) -> TaskList | None:
    """Return the list that a typed name means: a person's own, before one shared with them.

    "tom/Home" and "Home (tom)" mean Tom's. Raise ValidationError if the name fits several,
    or means another member's list that is not shared with this person.
    """
    key = name_key(name)
    alike = [found for found in visible_lists(user) if key in map(name_key, _spellings(found))]
    alike = [found for found in alike if found.owner_id == user.pk][:1] or alike
    if len(alike) > 1:
        raise ValidationError(
            _("Several lists are called “%(name)s”. Say whose: %(names)s."),
            params={"name": name, "names": ", ".join(map(name_with_owner, alike))},
        )
    if alike:
        return alike[0]
    for member in User.objects.exclude(pk=user.pk):
        whose = name_key(member.username)
        if key.startswith(f"{whose}/") or key.endswith(f"({whose})"):
            message = _("%(owner)s shares no list of that name with you.")
            raise ValidationError(message, params={"owner": member.username})
    return None


def prepare_to_show(plans: Sequence[Plan]) -> None:
    """Read the lists and people of tasks or series that will be shown, not saved.

    An assignee with whom the list is no longer shared is left out. The stored row keeps them,
    so the assignment holds again if the sharing comes back.
    """
    if not plans:
        return
    prefetch_related_objects(plans, "task_list")
    people, shared = people_by_id(), shares()
    for plan in plans:
        plan.owner = people[plan.owner_id]
        if plan.assignee_id:
            is_shared = (plan.task_list_id, plan.assignee_id) in shared
            holds = is_shared or plan.assignee_id == plan.owner_id
            plan.assignee = people[plan.assignee_id] if holds else None


def _spellings(task_list: TaskList) -> list[str]:
    name = task_list.name
    return [name, name_with_owner(task_list), f"{name} ({task_list.owner.username})"]
