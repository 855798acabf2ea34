"""Tell what a folder is for, and whether a provider filed a mail as junk. Imports no Django."""

import re
from collections.abc import Iterable

_JUNK_NAME = re.compile(
    r"spam|junk|junk[ -]?(?:e-?)?mail|bulk|bulk mail|spamverdacht|unerwünscht|спам"
    r"|нежелательная почта|垃圾邮件|垃圾郵件|垃圾箱|courrier indésirable|correo no deseado"
)
_SENT_NAME = re.compile(
    r"sent(?: items| mail| messages)?|отправленные|gesendet|gesendete (?:objekte|elemente)"
    r"|已发送(?:邮件)?|已傳送|寄件備份|(?:elementos |itens |mensajes )?enviad[oa]s"
    r"|(?:éléments |messages )?envoyés|verzonden(?: items| berichten)?|(?:posta )?inviata|inviati"
)
# Some servers keep every folder below one of these.
_FOLDER_ROOT = re.compile(r"^(?:inbox|\[gmail\]|\[google mail\])?[./|]")
_JUNK_FLAGS = frozenset({"\\junk", "$junk", "junk"})
_NOT_JUNK_FLAGS = frozenset({"$notjunk", "notjunk", "nonjunk", "$nonjunk"})


def is_junk_folder(name: str, attributes: Iterable[str] = ()) -> bool:
    r"""Return True for a folder with the `\Junk` attribute, or with a usual name for one."""
    if any(attribute.casefold() == "\\junk" for attribute in attributes):
        return True
    return bool(_JUNK_NAME.fullmatch(_FOLDER_ROOT.sub("", name.strip().casefold())))


def is_sent_folder(name: str) -> bool:
    """Return True for a usual name of the folder that holds the owner's own mail."""
    return bool(_SENT_NAME.fullmatch(_FOLDER_ROOT.sub("", name.strip().casefold())))


def is_junk(folder: str, flags: Iterable[str] = (), attributes: Iterable[str] = ()) -> bool:
    """Return True in a junk folder or with a junk flag, unless a not-junk flag overrules them."""
    folded = {flag.casefold() for flag in flags}
    if folded & _NOT_JUNK_FLAGS:
        return False
    return bool(folded & _JUNK_FLAGS) or is_junk_folder(folder, attributes)
