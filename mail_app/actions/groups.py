from django.utils.translation import gettext, gettext_lazy

from assistant_site.core.errors import Refused, Stale
from assistant_site.core.history import Outcome, recording
from assistant_site.core.models import User
from assistant_site.core.queries import find
from assistant_site.core.text.clipping import one_line
from mail_app.models import Group
from mail_app.queries import current_groups, visible_groups


def rename_group(*, user: User, group_id: int, label: str) -> Outcome[Group]:
    with recording(user) as log:
        group = find(current_groups(user), group_id)
        old, group.label = group.label, one_line(label)
        if group.label == old:
            raise Stale
        group.full_clean()
        log.save(group)
        log.say(gettext_lazy("Renamed “%(old)s” to “%(new)s”"), old=old, new=group.label)
    return log.outcome(group)


def merge_group(*, user: User, group_id: int, into_id: int) -> Outcome[Group]:
    """Its mails, past and future, count as the other group's."""
    with recording(user) as log:
        group, into = find(visible_groups(user), group_id), find(current_groups(user), into_id)
        if group.merged_into:
            raise Stale
        if group == into:
            raise Refused(gettext("A group can’t be merged into itself."))
        for each in [group, *visible_groups(user).filter(merged_into=group)]:
            each.merged_into = into
            log.save(each)
        log.say(gettext_lazy("Merged “%(old)s” into “%(new)s”"), old=group.label, new=into.label)
    return log.outcome(into)
