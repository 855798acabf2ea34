"""The WSGI application, for `serve` and for any other server."""

import os

from django.core.wsgi import get_wsgi_application

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "assistant_site.settings")

application = get_wsgi_application()
