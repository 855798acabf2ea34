"""What every template can rely on."""

import secrets
from typing import Any

from django.http import HttpRequest


def page(request: HttpRequest) -> dict[str, Any]:
    return {"here": request.get_full_path(), "once": secrets.token_urlsafe(12)}
