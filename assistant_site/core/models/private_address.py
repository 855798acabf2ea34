"""A manager's permission for the server to contact a private address on a member's behalf."""

from django.conf import settings
from django.db import models
from django.utils.crypto import salted_hmac


def address_key(address: str) -> str:
    """Return what stands for an address in the database, since an address can hold a password."""
    return salted_hmac("forenoon.private_address", address, algorithm="sha256").hexdigest()


class PrivateAddress(models.Model):
    """Not kept in the history: an undo must never hand back a right that was taken away."""

    member = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    key = models.CharField(max_length=64)
    label = models.TextField()
    # Where the address led. Empty for one that is allowed and has not been seen to be private.
    peer = models.TextField(blank=True)
    is_allowed = models.BooleanField(default=False)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["member", "key"], name="private_address_once")
        ]

    def __str__(self) -> str:
        return self.label
