"""Lists, and who they are shared with."""

from collections.abc import Iterable

from django.utils.translation import gettext_lazy as _

from assistant_site.core.history import Outcome, recording
from assistant_site.core.models import User
from assistant_site.core.queries import find
from tasks_app import sharing
from tasks_app.models import Membership, Plan, TaskList


def check_plan(*, user: User, plan: Plan) -> None:
    """Validate a task or series that this person is about to save, its list included."""
    if plan.task_list_id is not None:
        find(sharing.visible_lists(user), plan.task_list_id)
    plan.settle_owner(mover_id=user.pk)
    plan.full_clean()


def list_named(*, user: User, name: str) -> TaskList:
    """The list of that name, a person's own before one shared with them; made if there is none."""
    with recording(user) as log:
        task_list = sharing.list_called(user, name) or add_list(user=user, name=name).subject
        log.say(_("Added the list “%(name)s”"), name=task_list.name)
    return task_list


def add_list(*, user: User, name: str, members: Iterable[User] = ()) -> Outcome[TaskList]:
    with recording(user) as log:
        task_list = TaskList(owner=user, name=name)
        task_list.full_clean()
        share_list(user=user, list_id=log.save(task_list).pk, members=members)
        log.say(_("Added the list “%(name)s”"), name=task_list.name)
    return log.outcome(task_list)


def edit_list(*, user: User, list_id: int, name: str, members: Iterable[User]) -> Outcome[TaskList]:
    with recording(user) as log:
        task_list = find(sharing.own_lists(user), list_id)
        task_list.name = name
        task_list.full_clean()
        share_list(user=user, list_id=log.save(task_list).pk, members=members)
        log.say(_("Saved the list “%(name)s”"), name=task_list.name)
    return log.outcome(task_list)


def share_list(*, user: User, list_id: int, members: Iterable[User]) -> Outcome[TaskList]:
    """Share a list with exactly these people."""
    with recording(user) as log:
        task_list = find(sharing.own_lists(user), list_id)
        wanted = {member.pk for member in members} - {user.pk}
        shares = list(task_list.memberships.all())
        log.delete([share for share in shares if share.member_id not in wanted])
        for member_id in sorted(wanted - {share.member_id for share in shares}):
            log.save(Membership(task_list=task_list, member_id=member_id))
        log.say(_("Changed who shares “%(name)s”"), name=task_list.name)
    return log.outcome(task_list)


def delete_list(*, user: User, list_id: int) -> Outcome[TaskList]:
    """Its tasks and series stay with their owner, on no list."""
    with recording(user) as log:
        task_list = find(sharing.own_lists(user), list_id)
        log.delete([task_list])
        log.say(_("Deleted the list “%(name)s”. Its tasks are kept."), name=task_list.name)
    return log.outcome(task_list)
