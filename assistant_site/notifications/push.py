"""Sending a Web Push message to one browser."""

import base64
import json
from http import HTTPStatus
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

from django.templatetags.static import static
from django.utils.crypto import salted_hmac
from django.utils.translation import gettext as _

from assistant_site.core.addresses import is_plainly_private
from assistant_site.core.errors import Refused
from assistant_site.core.models import User
from assistant_site.core.private_addresses import contacting
from assistant_site.notifications.message import Message, Unanswered

if TYPE_CHECKING:
    from cryptography.hazmat.primitives.asymmetric.ec import EllipticCurvePrivateKey
    from webpush.types import WebPushMessage

_KEPT_SECONDS = 24 * 60 * 60  # By the push service, for a phone that is off.
_DEADLINE_SECONDS = 20
_LONGEST_BODY_BYTES = 2400  # A whole message may have 4 kB.
_BROWSERS = {
    "googleapis.com": "Chrome",
    "mozilla.com": "Firefox",
    "apple.com": "Safari",
    "windows.com": "Edge",
}


class Gone(Refused):
    """The browser has ended its subscription."""


def public_key() -> str:
    """Return the site's VAPID key, as a browser takes it when it subscribes."""
    from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat

    point = _key().public_key().public_bytes(Encoding.X962, PublicFormat.UncompressedPoint)
    return base64.urlsafe_b64encode(point).decode().rstrip("=")


def endpoint_of(subscription: str) -> str:
    """Return where a subscription's messages go. Raise Refused if it cannot be used."""
    try:
        _encrypted(subscription, b"", origin="")
        endpoint: str = json.loads(subscription)["endpoint"]
        parts = urlsplit(endpoint)
    except ValueError:
        raise Refused(_("The browser gave a subscription that cannot be read.")) from None
    if parts.scheme != "https" and not is_plainly_private(parts.hostname or ""):
        raise Refused(_("A push service on the internet must use https."))
    return endpoint


def browser_name(endpoint: str) -> str:
    """Return the browser that uses this push service, or else the service's host."""
    host = urlsplit(endpoint).hostname or ""
    return _BROWSERS.get(".".join(host.split(".")[-2:]), host)


def send(member: User, subscription: str, message: Message, *, origin: str) -> None:
    """Send a message on the member's behalf. Raise Refused if the service does not take it."""
    from assistant_site.core import posting  # httpx2 is heavy.

    endpoint = json.loads(subscription)["endpoint"]
    encrypted = _encrypted(subscription, _payload(message), origin=origin)
    headers = {name: str(value) for name, value in encrypted.headers.items()} | {"urgency": "high"}
    try:
        with contacting(member, endpoint, label=browser_name(endpoint)):
            reply = posting.post(
                endpoint,
                encrypted.encrypted,
                headers,
                seconds=_DEADLINE_SECONDS,
                through_proxy=False,
            )
    except (posting.TooSlow, posting.TooLong):
        raise Unanswered(_("The browser’s push service did not answer.")) from None
    except posting.NoReply:
        raise Refused(_("The browser’s push service could not be reached.")) from None
    if reply.status in (HTTPStatus.NOT_FOUND, HTTPStatus.GONE):
        raise Gone(_("That browser has stopped taking notifications, and was removed."))
    if reply.status >= HTTPStatus.MULTIPLE_CHOICES:
        words = _("The browser’s push service refused the message (%(status)d).")
        raise Refused(words % {"status": reply.status})


def _payload(message: Message) -> bytes:
    """Return what `notifying.js` shows. A button's action is the path that it posts to."""
    shown = {
        "title": message.title,
        "body": message.text().encode()[:_LONGEST_BODY_BYTES].decode(errors="ignore"),
        "icon": static("icons/icon-192.png"),
        "tag": message.tag,
        "renotify": bool(message.tag) and not message.is_repeat,
        "data": message.path,
        "actions": [{"title": button.label, "action": button.path} for button in message.buttons],
    }
    return json.dumps(shown, ensure_ascii=False).encode()


def _encrypted(subscription: str, payload: bytes, *, origin: str) -> "WebPushMessage":
    from cryptography.hazmat.primitives import serialization as forms
    from webpush import WebPush
    from webpush.types import WebPushSubscription

    key, pem = _key(), forms.Encoding.PEM
    sender = WebPush(
        key.private_bytes(pem, forms.PrivateFormat.PKCS8, forms.NoEncryption()),
        key.public_key().public_bytes(pem, forms.PublicFormat.SubjectPublicKeyInfo),
        subscriber=f"forenoon@{urlsplit(origin).hostname}",
        ttl=_KEPT_SECONDS,
    )
    return sender.get(payload, WebPushSubscription.model_validate_json(subscription))


def _key() -> "EllipticCurvePrivateKey":
    """Derive the VAPID key from the secret key, so that every backup holds it."""
    from cryptography.hazmat.primitives.asymmetric import ec

    secret = salted_hmac("forenoon.push", "vapid", algorithm="sha256").digest()
    below_its_order = int.from_bytes(secret) // 2 + 1
    return ec.derive_private_key(below_its_order, ec.SECP256R1())
