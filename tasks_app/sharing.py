"""Who sees what is on a list. Tasks and series both go by these conditions."""

from django.db.models import Exists, F, OuterRef, Q, QuerySet

from assistant_site.core.models import User
from assistant_site.core.queries import household
from tasks_app.models import Membership, TaskList
from tasks_app.models.lists import name_key


def _shared_with(user: User) -> QuerySet[Membership, int]:
    return Membership.objects.filter(member=user).values_list("task_list", flat=True)


def shared_list_ids(user: User) -> list[int]:
    """The lists that other people share with this person."""
    return list(_shared_with(user))


def visible_lists(user: User) -> QuerySet[TaskList]:
    return TaskList.objects.filter(Q(owner=user) | Q(pk__in=_shared_with(user)))


def own_lists(user: User) -> QuerySet[TaskList]:
    return TaskList.objects.filter(owner=user)


def list_called(user: User, name: str) -> TaskList | None:
    """The list that a typed name means: a person's own, before one that is shared with them."""
    alike = [found for found in visible_lists(user) if name_key(found.name) == name_key(name)]
    return min(alike, key=lambda found: found.owner_id != user.pk, default=None)


def visible_memberships(user: User) -> QuerySet[Membership]:
    return Membership.objects.filter(task_list__in=visible_lists(user))


def visible_to(user: User, *, through: str = "") -> Q:
    """A task or series that is this person's own, or on a list that is shared with them.

    For a row that links to one, `through` is the lookup's prefix, such as "task__".
    """
    return Q((f"{through}owner", user)) | Q((f"{through}task_list__in", _shared_with(user)))


def not_left_to_others(user: User) -> Q:
    """A task or series that is not assigned to someone else who can still see it."""
    still_shared = Membership.objects.filter(
        task_list=OuterRef("task_list"), member=OuterRef("assignee"), member__is_active=True
    )
    lapsed = ~Q(assignee=F("owner")) & Q(~Exists(still_shared))
    return Q(assignee=None) | Q(assignee=user) | lapsed


def possible_assignees(user: User) -> QuerySet[User]:
    """Everyone with whom this person has a list in common; nobody if they share none."""
    shares = visible_memberships(user)
    return household().filter(
        Q(pk__in=shares.values("member")) | Q(pk__in=shares.values("task_list__owner"))
    )
