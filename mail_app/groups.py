"""Find the group that a label means, making it if it is new."""

from assistant_site.core.models import User
from assistant_site.core.text.clipping import one_line
from assistant_site.core.text.folding import fold
from mail_app.judge.llm import MAX_GROUP_LENGTH
from mail_app.models import Group


class Groups:
    """One person's groups, for the length of a transaction.

    A new group is not in the history: a judge may use it at once, and no undo should hang on that.
    """

    def __init__(self, user: User) -> None:
        self._user = user
        groups = list(Group.objects.filter(owner=user))
        self._by_label = {fold(group.label): group for group in groups}
        self._by_key = {group.key: group for group in groups if group.key}

    def named(self, label: str, key: str = "") -> Group | None:
        """The built-in judge's key finds its group under whatever label it has now."""
        if key in self._by_key:
            return self._by_key[key]
        if not (label := one_line(label, MAX_GROUP_LENGTH)):
            return None
        group = self._by_label.get(fold(label))
        if group is None:
            group = Group.objects.create(owner=self._user, label=label, key=key)
            self._by_label[fold(label)] = group
        elif key and not group.key:
            group.key = key
            group.save(update_fields=["key"])
        return group
