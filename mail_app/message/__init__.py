"""Turn the bytes of one mail into a `Message`, whatever state they are in. Imports no Django."""

from mail_app.message.body import MAX_TEXT_BYTES
from mail_app.message.html import read_html
from mail_app.message.junk import is_junk, is_junk_folder
from mail_app.message.message import Address, Invitation, Limit, Link, Message
from mail_app.message.mime import MAX_BYTES, MAX_DEPTH, parse

__all__ = [
    "MAX_BYTES",
    "MAX_DEPTH",
    "MAX_TEXT_BYTES",
    "Address",
    "Invitation",
    "Limit",
    "Link",
    "Message",
    "is_junk",
    "is_junk_folder",
    "parse",
    "read_html",
]
