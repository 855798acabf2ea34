"""Get and renew the tokens with which Microsoft lets a program read a mailbox.

A person signs in by typing a code on Microsoft's page (RFC 8628), or by following a link that
leads back here (RFC 7636). Every failure is a MailboxError.
"""

import base64
import hashlib
import json
import secrets
import time
from dataclasses import dataclass, field
from http import HTTPStatus
from typing import Any
from urllib.parse import parse_qsl, urlencode, urlsplit

from mail_app.sources.imap.login import MailboxError, Problem, is_loopback

SCOPE = "offline_access https://outlook.office.com/IMAP.AccessAsUser.All"

_PATIENCE_SECONDS = 15
_MARGIN_SECONDS = 60  # A token with less time left might expire before the login.
_PROBLEMS = {
    "authorization_pending": Problem.CODE_NOT_TYPED,
    "slow_down": Problem.CODE_NOT_TYPED,
    "authorization_declined": Problem.DECLINED,
    "access_denied": Problem.DECLINED,
    "expired_token": Problem.SIGN_IN,
    "bad_verification_code": Problem.SIGN_IN,
    "invalid_grant": Problem.SIGN_IN,
    "interaction_required": Problem.SIGN_IN,
    "consent_required": Problem.SIGN_IN,
    "temporarily_unavailable": Problem.NO_ISSUER,
    "server_error": Problem.NO_ISSUER,
}


@dataclass(frozen=True)
class Registration:
    """The household's own app, as it is registered with the issuer."""

    issuer_url: str
    tenant: str
    app_id: str

    def endpoint(self, name: str) -> str:
        return f"{self.issuer_url}/{self.tenant}/oauth2/v2.0/{name}"


@dataclass(frozen=True)
class Tokens:
    access: str = field(repr=False)
    refresh: str = field(repr=False)
    expires_at: float  # Of the access token, in seconds since 1970.

    @property
    def have_expired(self) -> bool:
        return self.expires_at - _MARGIN_SECONDS < time.time()


@dataclass(frozen=True)
class SignIn:
    """A sign-in that has begun, and can be finished by its code or by its link."""

    user_code: str
    code_page_url: str
    device_code: str = field(repr=False)
    expires_at: float
    link: str
    redirect_uri: str
    state: str
    verifier: str = field(repr=False)

    @property
    def has_expired(self) -> bool:
        return self.expires_at < time.time()


def begin(registration: Registration, *, address: str, redirect_uri: str) -> SignIn:
    answer = _ask(registration, "devicecode", scope=SCOPE)
    state, verifier = secrets.token_urlsafe(16), secrets.token_urlsafe(48)
    challenge = base64.urlsafe_b64encode(hashlib.sha256(verifier.encode()).digest())
    query = {
        "client_id": registration.app_id,
        "response_type": "code",
        "redirect_uri": redirect_uri,
        "scope": SCOPE,
        "login_hint": address,
        "state": state,
        "code_challenge": challenge.decode().rstrip("="),
        "code_challenge_method": "S256",
    }
    return SignIn(
        user_code=_text(answer, "user_code"),
        code_page_url=_text(answer, "verification_uri"),
        device_code=_text(answer, "device_code"),
        expires_at=_expiry(answer),
        link=f"{registration.endpoint('authorize')}?{urlencode(query)}",
        redirect_uri=redirect_uri,
        state=state,
        verifier=verifier,
    )


def finish_by_code(registration: Registration, sign_in: SignIn) -> Tokens:
    grant_type = "urn:ietf:params:oauth:grant-type:device_code"
    return _tokens(registration, grant_type=grant_type, device_code=sign_in.device_code)


def finish_by_link(registration: Registration, sign_in: SignIn, *, returned_to: str) -> Tokens:
    """Redeem the code in the address to which the issuer sent the browser back."""
    answer = dict(parse_qsl(returned_to.strip().partition("?")[2].partition("#")[0]))
    if answer.get("state") != sign_in.state:
        raise MailboxError(Problem.OTHER_SIGN_IN)
    if "code" not in answer:
        raise _refusal(answer)
    return _tokens(
        registration,
        grant_type="authorization_code",
        code=answer["code"],
        redirect_uri=sign_in.redirect_uri,
        code_verifier=sign_in.verifier,
    )


def renew(registration: Registration, tokens: Tokens) -> Tokens:
    return _tokens(
        registration, grant_type="refresh_token", refresh_token=tokens.refresh, scope=SCOPE
    )


def _tokens(registration: Registration, **fields: str) -> Tokens:
    """Ask for tokens. A renewal that brings no new refresh token leaves the old one good."""
    answer = {"refresh_token": fields.get("refresh_token")} | _ask(registration, "token", **fields)
    return Tokens(_text(answer, "access_token"), _text(answer, "refresh_token"), _expiry(answer))


def _ask(registration: Registration, endpoint: str, **fields: str) -> dict[str, Any]:
    from assistant_site.core import posting  # httpx2 is heavy.

    url = registration.endpoint(endpoint)
    try:
        reply = posting.post(
            url,
            urlencode({"client_id": registration.app_id, **fields}).encode(),
            {"Content-Type": "application/x-www-form-urlencoded"},
            seconds=_PATIENCE_SECONDS,
            through_proxy=not is_loopback(urlsplit(url).hostname or ""),
        )
        answer = json.loads(reply.text)
    except (posting.NoReply, ValueError):
        raise MailboxError(Problem.NO_ISSUER) from None
    is_busy = reply.status == HTTPStatus.TOO_MANY_REQUESTS
    if is_busy or reply.status >= HTTPStatus.INTERNAL_SERVER_ERROR or not isinstance(answer, dict):
        raise MailboxError(Problem.NO_ISSUER)
    if reply.status != HTTPStatus.OK:
        raise _refusal(answer)
    return answer


def _refusal(answer: dict[str, Any]) -> MailboxError:
    """Name the problem. Only a faulty registration needs the issuer's own words."""
    problem = _PROBLEMS.get(str(answer.get("error")))
    if problem:
        return MailboxError(problem)
    words = str(answer.get("error_description") or answer.get("error") or "")
    return MailboxError(Problem.REGISTRATION, words.partition("Trace ID")[0].strip())


def _text(answer: dict[str, Any], name: str) -> str:
    value = answer.get(name)
    if not (isinstance(value, str) and value):
        raise MailboxError(Problem.REGISTRATION, name)
    return value


def _expiry(answer: dict[str, Any]) -> float:
    seconds = str(answer.get("expires_in"))
    return time.time() + (int(seconds) if seconds.isdecimal() else 0)
