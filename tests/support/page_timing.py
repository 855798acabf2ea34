"""What a page costs the application, with no server or test client around it."""

import time
from statistics import median

from django.conf import settings
from django.db import connection
from django.test import Client, RequestFactory

from assistant_site.wsgi import application


def costs(user, pages, rounds):
    """Return for each page its queries, and its median milliseconds of processor time."""
    client = Client()
    client.force_login(user)
    client.cookies[settings.CSRF_COOKIE_NAME] = "a" * 32
    requests = RequestFactory(headers={"host": "localhost"})
    requests.cookies = client.cookies

    def load(url):
        environ = requests.get(url).environ
        began = time.process_time()
        response = application(environ, lambda status, headers: None)
        response.close()
        assert response.status_code == 200, url
        return 1000 * (time.process_time() - began)

    return {
        name: {"queries": _queries(load, url), "ms": median(load(url) for _ in range(rounds))}
        for name, url in pages.items()
    }


def _queries(load, url):
    seen = []

    def note(execute, sql, *more):
        seen.append(sql)
        return execute(sql, *more)

    load(url)
    with connection.execute_wrapper(note):
        load(url)
    return len(seen)
