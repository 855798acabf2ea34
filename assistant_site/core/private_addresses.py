"""A manager's permission ("leave") for a member to make the server contact its own network.

`network.watching` enforces it. A request for it is listed on the Household page.
"""

from collections.abc import Iterator
from contextlib import contextmanager

from django.db.models import QuerySet
from django.utils.translation import gettext as _

from assistant_site.core import network
from assistant_site.core.errors import Missing, Refused, Stale
from assistant_site.core.history import Outcome
from assistant_site.core.models import PrivateAddress, User
from assistant_site.core.models.private_address import address_key
from assistant_site.core.queries import find
from assistant_site.core.transactions import exclusive


class NeedsLeave(Refused):
    """The address is private, and no manager has allowed it. Nothing was sent to it."""

    def __init__(self) -> None:
        super().__init__(
            _(
                "This address is on the server’s own network. Whoever manages the household can "
                "allow it under Settings → Household."
            )
        )


def visible_addresses(user: User) -> QuerySet[PrivateAddress]:
    """Return the addresses known to be private: a member's own, or everyone's for a manager."""
    addresses = PrivateAddress.objects.exclude(peer="").order_by("is_allowed", "pk")
    return addresses if user.is_superuser else addresses.filter(member=user)


def awaits_leave(member: User, address: str) -> bool:
    """Return True if the address was found to be private and is not allowed."""
    return not member.is_superuser and _rows(member, address).filter(is_allowed=False).exists()


@contextmanager
def contacting(member: User, address: str, *, label: str = "") -> Iterator[None]:
    """Guard a block that connects to an address which the member gave.

    Without leave its private connections fail, and the error that the block then raises becomes
    NeedsLeave. The Household page lists the request under the label, by default the address.
    Use it outside a transaction, and around nothing but the work on that address.
    """
    if member.is_superuser:
        yield
        return
    known = _rows(member, address).first()
    try:
        with network.watching(allow_private=bool(known and known.is_allowed)) as watch:
            yield
    except Exception:
        if watch.private_peer and not watch.allows_private:
            raise NeedsLeave from None
        raise
    else:
        if known and not watch.private_peer and not known.peer:
            known.delete()  # It is public, so it keeps no leave for a day when it is not.
    finally:
        if watch.private_peer and not (known and known.peer):
            note_private(member, address, label=label, peer=watch.private_peer)


def note_private(member: User, address: str, *, label: str, peer: str) -> None:
    """List an address on the Household page. Leave that was given for it stays."""
    if not member.is_superuser:
        PrivateAddress.objects.update_or_create(
            member=member,
            key=address_key(address),
            defaults={"label": label or address, "peer": peer},
        )


def set_allowed(*, user: User, address_id: int, allowed: bool) -> Outcome[PrivateAddress]:
    """Allow a member to use a private address, or withdraw that. Only a manager may."""
    if not user.is_superuser:
        raise Missing
    with exclusive():
        address = find(visible_addresses(user), address_id)
        if address.is_allowed == allowed:
            raise Stale
        address.is_allowed = allowed
        address.save(update_fields=["is_allowed"])
    if allowed:
        words = _("%(name)s may use %(address)s")
    else:
        words = _("%(name)s may no longer use %(address)s")
    return Outcome(address, words % {"name": address.member, "address": address})


def dismiss(*, user: User, address_id: int) -> Outcome[PrivateAddress]:
    """Take a request off the list. It comes back if the address is tried again."""
    with exclusive():
        address = find(visible_addresses(user).filter(is_allowed=False), address_id)
        address.delete()
    return Outcome(address, _("Dismissed the request for %(address)s") % {"address": address})


def _rows(member: User, address: str) -> QuerySet[PrivateAddress]:
    return PrivateAddress.objects.filter(member=member, key=address_key(address))
