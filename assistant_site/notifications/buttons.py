"""Done and Snooze in a notification: a signed address for each, which does that one thing."""

from datetime import timedelta

from django.core import signing
from django.urls import reverse
from django.utils import timezone
from django.utils.crypto import salted_hmac
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, pgettext

from assistant_site.core.errors import Missing, Refused, Stale
from assistant_site.core.history import Outcome, acting, recording
from assistant_site.core.models import User
from assistant_site.notifications.message import Button
from assistant_site.notifications.models import Channel, Notice, Snooze
from assistant_site.notifications.subjects import Subject, creation_of, find_subjects, is_in_sight
from series_app.actions import finish_occurrence
from series_app.queries import standing_of
from tasks_app.actions import finish_task
from tasks_app.models import Task

LIFETIME = timedelta(days=3)
SNOOZE = timedelta(minutes=30)
_SALT = "forenoon.buttons"


def done(notice: Notice) -> Button:
    return Button(pgettext("button", "Done"), _path("done", notice))


def snooze(notice: Notice) -> Button:
    return Button(_("Snooze"), _path("snooze", notice))


def press(token: str) -> Outcome[object]:
    """Do what the token's button says, as the person whom it was sent to.

    Raise Missing if the token is forged or expired, or its channel or subject is gone or unshared.
    Raise Stale if the subject has been dealt with.
    """
    try:
        signed = signing.loads(token, salt=_SALT, max_age=LIFETIME)
        verb, channel_id, about, stamp, snoozes, identity = signed
        channel = Channel.objects.get(pk=channel_id, owner__is_active=True)
    except (signing.BadSignature, Channel.DoesNotExist):
        raise _dead() from None
    user = channel.owner
    with user.localised(), acting(via=channel.name), recording(user) as log:
        if identity != _identity(channel, about):
            raise _dead()
        subject = find_subjects(user, [about]).get(about)
        if subject is None:
            raise Stale if is_in_sight(user, about) else _dead()
        if verb == "done":
            outcome = _finish(user, subject)
        else:
            outcome = _snooze(user, subject, stamp, snoozes + 1)
    return Outcome(outcome.subject, outcome.message, log.outcome(None).entry)


def _dead() -> Missing:
    return Missing(_("This button no longer works. Open Forenoon instead."))


def _path(verb: str, notice: Notice) -> str:
    signed = [verb, notice.channel_id, notice.about, notice.stamp, notice.snoozes]
    signed.append(_identity(notice.channel, notice.about))
    return reverse("notifications:press", args=[signing.dumps(signed, salt=_SALT)])


def _identity(channel: Channel, about: str) -> str:
    """Return a digest of who and what a button is for. A restored backup gives out ids again."""
    return salted_hmac(_SALT, f"{channel.owner_id} {creation_of(about)}").hexdigest()[:12]


def _finish(user: User, subject: Subject) -> Outcome[object]:
    if isinstance(subject.plan, Task):
        return finish_task(user=user, task_id=subject.plan.pk)
    key = standing_of(user, subject.plan.pk).key
    if key is None or not subject.can_finish:
        raise Refused(_("An earlier date of this series needs an answer first."))
    return finish_occurrence(user=user, key=key, catch_up=key.day != subject.day)


def _snooze(user: User, subject: Subject, stamp: str, count: int) -> Outcome[object]:
    which = {"owner": user, "about": subject.key, "stamp": stamp, "count": count}
    with recording(user) as log:
        if subject.stamp != stamp or Snooze.objects.filter(**which).exists():
            raise Stale
        row = log.save(Snooze(**which, until=timezone.now() + SNOOZE))
        # Its subject is not quoted, since erasing that would not reach this entry.
        log.say(gettext_lazy("Snoozed a reminder for half an hour"))
    return log.outcome(row)
