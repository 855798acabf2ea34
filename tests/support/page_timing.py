"""The cost of pages, in two ways: inside the application alone, and from a client over HTTP.

This module is also the site's URLs with an empty view added, which is what pages are compared with.
"""

import time
from statistics import median
from threading import Thread

import httpx2
from django.conf import settings
from django.db import connection
from django.http import HttpResponse
from django.test import Client, RequestFactory
from django.urls import path
from waitress.server import create_server

from assistant_site import urls
from assistant_site.wsgi import application

EMPTY = "/empty/"
urlpatterns = [path("empty/", lambda request: HttpResponse()), *urls.urlpatterns]


def costs(user, pages, rounds):
    """For each page its queries, and each way its median milliseconds and the empty view's."""
    settings.ROOT_URLCONF = __name__
    client = Client()
    client.force_login(user)
    client.cookies[settings.CSRF_COOKIE_NAME] = "a" * 32
    inside, over_http = _inside(client.cookies), _over_http(client.cookies)
    return {
        name: {
            "queries": _queries(inside, url),
            "inside": _medians(inside, url, rounds),
            "http": _medians(over_http, url, rounds),
        }
        for name, url in pages.items()
    }


def _inside(cookies):
    """By processor time, with no server or test client around the WSGI application."""
    requests = RequestFactory(headers={"host": "localhost"})
    requests.cookies = cookies

    def load(url):
        environ = requests.get(url).environ
        began = time.process_time()
        response = application(environ, lambda status, headers: None)
        response.close()
        assert response.status_code == 200, url
        return 1000 * (time.process_time() - began)

    return load


def _over_http(cookies):
    """By the clock, through waitress on loopback and one kept connection."""
    server = create_server(application, host="127.0.0.1", port=0)
    Thread(target=server.run, daemon=True).start()
    client = httpx2.Client(
        base_url=f"http://127.0.0.1:{server.effective_port}",
        cookies={name: cookie.value for name, cookie in cookies.items()},
        trust_env=False,
    )

    def load(url):
        began = time.perf_counter()
        client.get(url).raise_for_status()
        return 1000 * (time.perf_counter() - began)

    return load


def _queries(load, url):
    seen = []

    def note(execute, sql, *more):
        seen.append(sql)
        return execute(sql, *more)

    load(url)
    with connection.execute_wrapper(note):
        load(url)
    return len(seen)


def _medians(load, url, rounds):
    """The empty view is timed on its third run in a row, when it is at its quickest."""
    times = [[load(each) for each in (url, EMPTY, EMPTY, EMPTY)] for _ in range(rounds)]
    page, *_, empty = map(median, zip(*times, strict=True))
    return page, empty
