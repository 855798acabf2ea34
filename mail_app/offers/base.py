"""What every kind of offer says and does, and how an offer is made."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Any, ClassVar

from django.utils.translation import gettext as _

from assistant_site.core.history import Log
from assistant_site.core.models import User
from mail_app.models import Mail, Offer


@dataclass(frozen=True)
class OfferKind(ABC):
    """One offer, as its row shows it. Today asks these of every offer, so they run no query."""

    name: ClassVar[str]  # What `Offer.kind` holds.
    answers_mail: ClassVar[bool] = False  # True if either answer handles the mail.

    icon: ClassVar[str] = "mail"

    offer: Offer

    @property
    @abstractmethod
    def applies(self) -> bool:
        """Return False once there is nothing left to do, as when the task was changed by hand."""

    @property
    def stands_for_mail(self) -> bool:
        """Return True if it is listed in place of the mail's own row."""
        return self.answers_mail

    @property
    @abstractmethod
    def title(self) -> str: ...

    @property
    def note(self) -> str:
        """Return a few words to show in colour under the title."""
        return ""

    @property
    def evidence(self) -> str:
        return self.offer.mail.summary

    @property
    @abstractmethod
    def take_label(self) -> str: ...

    @property
    def decline_label(self) -> str:
        return _("Keep it as it is")

    @abstractmethod
    def take(self, user: User, log: Log) -> None:
        """Make the change. The caller saves the offer afterwards."""

    def after_declining(self, user: User, log: Log) -> None:  # noqa: B027  Most kinds do nothing.
        """Do what the mail would have done without this offer."""


def make_offer(
    kind: type[OfferKind], mail: Mail, log: Log, *, key: str = "", **fields: Any
) -> None:
    """Store an offer, unless the mail has already made this one, whatever the answer was."""
    if not mail.offers.filter(kind=kind.name, key=key).exists():
        log.save(Offer(owner_id=mail.owner_id, mail=mail, kind=kind.name, key=key, **fields))
