import json
from typing import Any

from assistant_site.core.commands import PlainCommand


class Command(PlainCommand):
    help = "Print the OpenAPI description of the JSON API."

    def handle(self, *args: Any, **options: Any) -> str:
        from assistant_site.api.v1.description import description  # django-ninja is heavy.

        return json.dumps(description())
