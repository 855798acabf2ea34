"""Turn the calendar feed on and off."""

from django.utils.translation import gettext as _

from assistant_site.core.errors import Stale
from assistant_site.core.history import Outcome
from assistant_site.core.models import User
from assistant_site.transfer.models import Feed
from assistant_site.transfer.queries import visible_feeds


def open_feed(*, user: User) -> Outcome[Feed]:
    feed, is_new = Feed.objects.get_or_create(owner=user)
    if not is_new:
        raise Stale
    return Outcome(feed, _("Made a calendar address"))


def revoke_feed(*, user: User, feed_id: int) -> Outcome[None]:
    count, _by_model = visible_feeds(user).filter(pk=feed_id).delete()
    if not count:
        raise Stale
    return Outcome(None, _("Revoked the calendar address"))
