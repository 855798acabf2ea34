"""What a person wants to be told of, and when not."""

from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from assistant_site.core.history import Outcome, recording
from assistant_site.core.models import User
from assistant_site.core.web.forms import TimeInput, VersionedForm
from tasks_app.reminding import lead_choices


class PreferencesForm(VersionedForm[User]):
    remind_before = forms.TypedChoiceField(
        label=_("Remind me of tasks that have a time"),
        help_text=_("A task’s own choice comes first."),
        choices=lambda: [("", _("Only when the task asks")), *lead_choices()],
        coerce=int,
        empty_value=None,
        required=False,
    )

    class Meta:
        model = User
        fields = ("remind_before", "hears_of_assignments", "quiet_from", "quiet_until")
        widgets = {"quiet_from": TimeInput, "quiet_until": TimeInput}
        labels = {"hears_of_assignments": _("Tell me when someone assigns me something")}

    def clean(self) -> dict[str, Any]:
        cleaned = super().clean()
        if (cleaned.get("quiet_from") is None) != (cleaned.get("quiet_until") is None):
            self.add_error("quiet_until", _("Give both ends of the quiet hours, or neither."))
        return cleaned


def set_preferences(*, user: User, **changes: object) -> Outcome[User]:
    """Save the fields of PreferencesForm."""
    with recording(user) as log:
        log.watch(User, [user.pk])
        User.objects.filter(pk=user.pk).update(**changes)
        log.say(_("Saved your reminder settings"))
    return log.outcome(user)
