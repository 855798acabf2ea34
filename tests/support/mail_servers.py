"""Real IMAP servers on loopback: pymap, which pip installs, and Dovecot where there is one."""

import grp
import os
import pwd
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from imapclient import IMAPClient

from mail_app.actions import save_account
from mail_app.models import Account
from mail_app.sources.imap.login import Login, Security
from tests.support.outside import free_port, program

PASSWORD = "tin-whistle-42"
# Left to itself, it would spend most of each test hashing the password.
_PYMAP = """
from functools import partial
from pymap import config, main
config.BuiltinHash = partial(config.BuiltinHash, rounds=1)
main.main()
"""
_DOVECOT = """
base_dir = {folder}/run
state_dir = {folder}/state
log_path = {folder}/log
protocols = imap
listen = 127.0.0.1
ssl_cert = <{folder}/certificate.pem
ssl_key = <{folder}/key.pem
auth_failure_delay = 0
mail_location = maildir:~/Maildir
mail_fsync = never
default_internal_user = {user}
default_internal_group = {group}
default_login_user = {user}
first_valid_uid = 1
passdb {{
  driver = static
  args = password={password} nodelay=y
}}
userdb {{
  driver = static
  args = uid={user} gid={group} home={folder}/home/%u
}}
service anvil {{
  chroot =
  # Or each refused login would make the next wait longer.
  unix_listener anvil-auth-penalty {{
    mode = 0
  }}
}}
service imap-login {{
  chroot =
  inet_listener imap {{
    port = {port}
  }}
  inet_listener imaps {{
    port = {tls_port}
  }}
}}
namespace inbox {{
  inbox = yes
  separator = /
  mailbox Werbung {{
    auto = create
    special_use = \\Junk
  }}
  mailbox Everything {{
    auto = create
    special_use = \\All
  }}
}}
"""
_DOVECOT_OAUTH = """
auth_mechanisms = plain xoauth2
passdb {{
  driver = oauth2
  mechanisms = xoauth2
  args = {folder}/oauth2.conf
  result_failure = return-fail
  result_internalfail = return-fail
}}
"""
_INTROSPECTION = """
introspection_mode = auth
introspection_url = {url}/userinfo
username_attribute = email
"""


@dataclass
class MailServer:
    """The provider's side of a mailbox: what arrives, moves and is flagged there."""

    port: int
    junk_folder: str
    tls_port: int | None = None
    certificate: Path | None = None
    username: str = "anna"

    @property
    def login(self):
        return Login("127.0.0.1", self.port, Security.NONE, self.username, PASSWORD)

    def add_to(self, user, **fields):
        account = Account(
            name="Home", host="127.0.0.1", port=self.port, security="none", username=self.username
        )
        for name, value in fields.items():
            setattr(account, name, value)
        return save_account(user=user, account=account, password=PASSWORD).subject

    @contextmanager
    def client(self, folder="INBOX"):
        with IMAPClient("127.0.0.1", self.port, ssl=False, timeout=20) as client:
            # imaplib sends a mail's last line end apart, which would wait 40 ms for an ACK.
            client.socket().setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            client.login(self.username, PASSWORD)
            if not client.folder_exists(folder):
                client.create_folder(folder)
            client.select_folder(folder)
            yield client

    def deliver(self, *mails, folder="INBOX", flags=(), at=None):
        with self.client(folder) as client:
            for raw in mails:
                client.append(folder, raw, flags, at or datetime.now(UTC))

    def move_all(self, source, target):
        self.deliver(folder=target)
        with self.client(source) as client:
            client.move(client.search(), target)

    def recreate(self, folder, *mails):
        """Gives the folder a new UIDVALIDITY, and counts its UIDs from the start again."""
        with self.client() as client:
            client.delete_folder(folder)
        self.deliver(*mails, folder=folder)

    def flags(self, folder="INBOX"):
        with self.client(folder) as client:
            found = client.get_flags(client.search())
        return [set(flags) - {rb"\Recent"} for flags in found.values()]

    def empty(self):
        with self.client() as client:
            if uids := client.search():
                client.delete_messages(uids)
                client.expunge()
            for *_, name in client.list_folders():
                if name != "INBOX":
                    client.delete_folder(name)
            client.create_folder(self.junk_folder)


@contextmanager
def pymap():
    port = free_port()
    command = [sys.executable, "-c", _PYMAP]
    command += ["--host", "127.0.0.1", "--port", str(port), "--no-tls"]
    for service in ("admin", "managesieve", "swim"):
        command += ["--no-service", service]
    with _running([*command, "dict", "--demo-user", "anna", "--demo-password", PASSWORD], port):
        yield MailServer(port, "Junk")


@contextmanager
def dovecot(issuer_url=None):
    """Run Dovecot, which also takes the tokens of an issuer if one is given."""
    command = program("dovecot")
    account = pwd.getpwuid(os.getuid()) if os.getuid() else pwd.getpwnam("nobody")
    port, tls_port = free_port(), free_port()
    with tempfile.TemporaryDirectory(prefix="dovecot-", ignore_cleanup_errors=True) as name:
        folder = Path(name)
        folder.chmod(0o755)
        (folder / "home").mkdir()
        os.chown(folder / "home", account.pw_uid, account.pw_gid)
        _make_certificate(folder)
        if issuer_url:
            (folder / "oauth2.conf").write_text(_INTROSPECTION.format(url=issuer_url))
        (folder / "conf").write_text(
            ((_DOVECOT_OAUTH if issuer_url else "") + _DOVECOT).format(
                folder=folder,
                port=port,
                tls_port=tls_port,
                user=account.pw_name,
                group=grp.getgrgid(account.pw_gid).gr_name,
                password=PASSWORD,
            )
        )
        with _running([command, "-F", "-c", folder / "conf"], port):
            yield MailServer(port, "Werbung", tls_port, folder / "certificate.pem")


def _make_certificate(folder):
    command = [program("openssl"), "req", "-x509", "-noenc", "-subj", "/CN=localhost"]
    command += ["-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:prime256v1"]
    command += ["-addext", "subjectAltName=DNS:localhost"]
    command += ["-keyout", "key.pem", "-out", "certificate.pem"]
    subprocess.run(command, cwd=folder, check=True, capture_output=True)


@contextmanager
def _running(command, port):
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as process:
        try:
            deadline = time.monotonic() + 60
            while not _is_listening(port):
                assert process.poll() is None, f"{command[0]} stopped"
                assert time.monotonic() < deadline, f"{command[0]} did not start"
                time.sleep(0.05)
            yield
        finally:
            process.terminate()


def _is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0
