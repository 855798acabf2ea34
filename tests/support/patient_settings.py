"""The product's settings, for a server that waits on mail servers for longer than any test."""

from assistant_site.settings import *  # noqa: F403
from mail_app.sources.imap import client
from mail_app.sources.imap.connection import Patience

client.IN_BACKGROUND = client.FOR_A_PERSON = Patience(step_seconds=3600, visit_seconds=3600)
