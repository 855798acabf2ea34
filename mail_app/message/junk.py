"""Whether the provider filed a mail as junk. That is evidence for a judge, never a verdict."""

import re
from collections.abc import Iterable

_JUNK_NAME = re.compile(
    r"spam|junk|junk[ -]?(?:e-?)?mail|bulk|bulk mail|spamverdacht|unerwünscht|спам"
    r"|нежелательная почта|垃圾邮件|垃圾郵件|垃圾箱|courrier indésirable|correo no deseado"
)
# Some servers keep every folder below one of these.
_ROOT = re.compile(r"^(?:inbox|\[gmail\]|\[google mail\])?[./|]")
_JUNK_FLAGS = frozenset({"\\junk", "$junk", "junk"})
_NOT_JUNK_FLAGS = frozenset({"$notjunk", "notjunk", "nonjunk", "$nonjunk"})


def is_junk_folder(name: str, attributes: Iterable[str] = ()) -> bool:
    r"""True for a folder with the `\Junk` attribute, or with a provider's exact name for one."""
    if any(attribute.casefold() == "\\junk" for attribute in attributes):
        return True
    return bool(_JUNK_NAME.fullmatch(_ROOT.sub("", name.strip().casefold())))


def is_junk(folder: str, flags: Iterable[str] = (), attributes: Iterable[str] = ()) -> bool:
    """True in a junk folder or with a junk flag, unless a not-junk flag overrules them."""
    folded = {flag.casefold() for flag in flags}
    if folded & _NOT_JUNK_FLAGS:
        return False
    return bool(folded & _JUNK_FLAGS) or is_junk_folder(folder, attributes)
