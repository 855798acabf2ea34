"""The product's addresses, and three that rename every member and never commit it."""

from contextlib import contextmanager

from django.db import connection, transaction
from django.http import StreamingHttpResponse
from django.urls import path

from assistant_site import urls
from assistant_site.core.models import User


@contextmanager
def half_done():
    with transaction.atomic():
        User.objects.update(first_name="Half")
        yield


def failing(request):
    with half_done():
        connection.cursor().execute("SELECT 1 FROM nowhere")


def failing_stream(request):
    def parts():
        yield b"begun"
        failing(request)

    return StreamingHttpResponse(parts())


def endless_stream(request):
    def parts():
        with half_done():
            while True:
                yield b"x" * 65_536

    return StreamingHttpResponse(parts())


urlpatterns = [
    *urls.urlpatterns,
    *(path(view.__name__, view) for view in (failing, failing_stream, endless_stream)),
]
