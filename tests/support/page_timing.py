"""The cost of pages, through the WSGI application with no server or test client around it.

This module is also the site's URLs with an empty view added, which is what pages are compared with.
"""

import time
from functools import partial
from statistics import median

from django.conf import settings
from django.db import connection
from django.http import HttpResponse
from django.test import Client, RequestFactory
from django.urls import path

from assistant_site import urls
from assistant_site.wsgi import application

EMPTY = "/empty/"
urlpatterns = [path("empty/", lambda request: HttpResponse()), *urls.urlpatterns]


def loader(user):
    """A function that loads a page as this person."""
    settings.ROOT_URLCONF = __name__
    client, requests = Client(), RequestFactory(headers={"host": "localhost"})
    client.force_login(user)
    requests.cookies = client.cookies
    requests.cookies[settings.CSRF_COOKIE_NAME] = "a" * 32
    return partial(_load, requests)


def _load(requests, url):
    environ = requests.get(url).environ
    began = time.process_time()
    response = application(environ, lambda status, headers: None)
    response.close()
    assert response.status_code == 200, url
    return 1000 * (time.process_time() - began)


def costs(user, pages, rounds):
    """For each page its queries, and its median CPU milliseconds beside the empty view's.

    The empty view is timed on its third run in a row, when it is at its quickest.
    """
    load = loader(user)
    return {name: _cost(load, url, rounds) for name, url in pages.items()}


def _cost(load, url, rounds):
    queries = []

    def count(execute, sql, *more):
        queries.append(sql)
        return execute(sql, *more)

    load(url)
    with connection.execute_wrapper(count):
        load(url)
    times = [[load(each) for each in (url, EMPTY, EMPTY, EMPTY)] for _ in range(rounds)]
    page, *_, empty = map(median, zip(*times, strict=True))
    return {"queries": len(queries), "page": page, "empty": empty}
