"""An OAuth issuer on loopback, at Microsoft's paths, which also tells Dovecot whose a token is."""

import base64
import hashlib
import json
import secrets
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlencode, urlsplit

APP_ID = "0a1b2c3d-1111-2222-3333-444455556666"
DEVICE_GRANT = "urn:ietf:params:oauth:grant-type:device_code"


class Issuer(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.reset()

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.005,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    def reset(self):
        self.grants = []  # The type of each request for tokens.
        self.access_tokens, self.refresh_tokens = {}, {}  # Whose each is.
        self.lifetime = 3600
        self.outage = None  # A status and a body, to answer every POST with.
        self._devices, self._codes = {}, {}

    def type_code(self, user_code, username):
        """The person types the code on the issuer's page. Without a name they decline."""
        assert f"device-{user_code}" in self._devices
        self._devices[f"device-{user_code}"] = username or "declined"

    def follow(self, link, username):
        """The person follows the link and signs in. Returns where the browser is sent."""
        asked = dict(parse_qsl(urlsplit(link).query))
        assert (asked["client_id"], asked["code_challenge_method"]) == (APP_ID, "S256")
        code = secrets.token_urlsafe()
        self._codes[code] = (username, asked["code_challenge"], asked["redirect_uri"])
        return f"{asked['redirect_uri']}?{urlencode({'code': code, 'state': asked['state']})}"

    def answer(self, path, form):
        if form["client_id"] != APP_ID:
            words = "AADSTS700016: No such application.\r\nTrace ID: 7"
            return 400, {"error": "unauthorized_client", "error_description": words}
        if path.endswith("/oauth2/v2.0/devicecode"):
            assert "IMAP.AccessAsUser.All" in form["scope"]
            code = secrets.token_hex(4).upper()
            self._devices[f"device-{code}"] = "pending"
            page = {"verification_uri": f"{self.url}/devicelogin", "expires_in": 900}
            return 200, {"device_code": f"device-{code}", "user_code": code, **page}
        self.grants.append(form["grant_type"])
        username = self._whose(form)
        errors = {"pending": "authorization_pending", "declined": "authorization_declined"}
        if username is None or username in errors:
            return 400, {"error": errors.get(username, "invalid_grant")}
        access, refresh = secrets.token_urlsafe(), secrets.token_urlsafe()
        self.access_tokens[access] = self.refresh_tokens[refresh] = username
        return 200, {"access_token": access, "refresh_token": refresh, "expires_in": self.lifetime}

    def _whose(self, form):
        if form["grant_type"] == DEVICE_GRANT:
            return self._devices.get(form["device_code"])
        if form["grant_type"] == "refresh_token":  # Stricter than Microsoft: each works once.
            return self.refresh_tokens.pop(form["refresh_token"], None)
        username, *promised = self._codes.pop(form["code"], (None,))
        digest = hashlib.sha256(form["code_verifier"].encode()).digest()
        challenge = base64.urlsafe_b64encode(digest).decode().rstrip("=")
        return username if promised == [challenge, form["redirect_uri"]] else None


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        form = dict(parse_qsl(self.rfile.read(int(self.headers["Content-Length"])).decode()))
        self._reply(*self.server.outage or self.server.answer(self.path, form))

    def do_GET(self):
        token = self.headers["Authorization"].removeprefix("Bearer ")
        username = self.server.access_tokens.get(token)
        self._reply(200 if username else 401, {"email": username} if username else {})

    def _reply(self, status, answer):
        body = answer if isinstance(answer, bytes) else json.dumps(answer).encode()
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass
