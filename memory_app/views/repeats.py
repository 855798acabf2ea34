"""Recalls are not in the history, which is what stops other requests from being obeyed twice."""

import hashlib

from assistant_site.core.web import Request


def is_first_time(request: Request) -> bool:
    """False for a double click or a reload: the same button of the same page, again."""
    if not (once := request.POST.get("once")):
        return True
    key = hashlib.sha256(f"{once} {request.get_full_path()}".encode()).hexdigest()
    repeated = request.session.get("last_recall") == key
    request.session["last_recall"] = key
    return not repeated
