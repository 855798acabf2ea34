"""Promises that hold for every page, checked on all that can be reached in the demo household."""

import re

import lxml.html
import pytest
from django.apps import apps
from django.db import connection, models
from django.db.models import F, Value
from django.db.models.functions import Concat

from assistant_site.core.models import HistoryEntry, Recorded, User
from tests.support.crawl import crawl, demo_household, every_route, needs_login, targets_of_forms
from tests.support.pages import HTMX, everything

MARKUP = "<x-y z=\"'>"
WORDS = {"text", "name", "notes", "subject", "summary", "why", "label", "sender_name", "project"}


@pytest.fixture
def nadia(db):
    return demo_household()


def append_to_all_words(suffix):
    for model in (model for model in apps.get_models() if model._meta.app_label.endswith("_app")):
        for field in model._meta.concrete_fields:
            if field.name in WORDS and isinstance(field, models.CharField | models.TextField):
                model.objects.update(**{field.name: Concat(F(field.name), Value(suffix))})
    HistoryEntry.objects.update(summaries={"en": suffix})


def refuse_writes(execute, sql, *rest):
    if re.match(r"\s*(INSERT|UPDATE|DELETE)", sql):
        pytest.fail(f"A page wrote: {sql}")  # Not an Exception, which a section would outlive.
    return execute(sql, *rest)


def controls_that_need_a_script_or_a_mouse(page):
    """Return those that a browser alone would not obey, and are shown to it all the same."""
    is_hidden = "@hidden or @class = 'unseen' or contains(@class, 'needs-script')"
    shown = f"[not(ancestor::template | ancestor-or-self::*[{is_hidden}])]"
    stranded = page.xpath(f"(//a[not(@href)] | (//a | //button | //summary)[@tabindex < 0]){shown}")
    for button in page.xpath(f"//button{shown}"):
        forms = page.xpath("//form[@id = $id]", id=button.get("form", ""))
        form = next(iter(forms or button.iterancestors("form")), None)
        is_sent = form is not None and button.get("type") != "button"
        if not is_sent or (form.method == "POST" and "csrfmiddlewaretoken" not in form.fields):
            stranded.append(button)
    return [lxml.html.tostring(control) for control in stranded]


def test_no_page_writes_runs_markup_needs_a_script_loads_from_elsewhere_or_repeats_an_id(as_nadia):
    """One crawl serves all five promises, since it is among the slowest things in the suite."""
    append_to_all_words(MARKUP)
    as_nadia.get("/")  # The day's first visit renews the login.
    with connection.execute_wrapper(refuse_writes):
        pages = crawl(as_nadia, of_each=2, of_each_in_admin=1)
        for url in (url for url in pages if not url.startswith("/admin/")):
            assert as_nadia.get(url, headers=HTMX, follow=True).status_code == 200
    assert any("closed=" in url for url in pages)
    assert MARKUP in pages["/"].text_content()
    for url, page in pages.items():
        loaded, ids = page.xpath("//@src | //link/@href"), page.xpath("//@id")
        assert not page.xpath("//x-y | //*[@z]"), url
        assert all(re.match("/[^/]", source) for source in loaded), url
        assert len(ids) == len(set(ids)), url
        assert url.startswith("/admin/") or not controls_that_need_a_script_or_a_mouse(page), url


def test_only_doors_with_a_key_of_their_own_skip_the_login():
    open_doors = {name for name, route in every_route() if not needs_login(route)}
    assert {name for name in open_doors if not name.startswith("api")} == {
        *("login", "admin:login", "server:manifest", "server:service_worker"),
        *("setup", "server:demo", "caldav:calendar"),
        "notifications:press",
        *("dav:well_known", "dav:root", "dav:resource"),
    }


def test_every_address_needs_a_login_and_gives_a_stranger_nothing(as_nadia, client, client_of):
    append_to_all_words(" hushhush")
    stranger = client_of(User.objects.create_user("ida", is_superuser=True))
    pages, before = crawl(as_nadia, of_each=2), everything(recorded_only=True)
    for url in pages:
        assert "/login/" in client.get(url).url, url
    for url in targets_of_forms(pages):
        assert "/login/" in client.post(url).url, url
    for url in (url for url in pages if "hushhush" not in url):
        assert b"hushhush" not in stranger.get(url, follow=True).getvalue(), url
    answer = {"when": "today", "mark": "neither", "text": "x", "name": "x", "post": "yes"}
    about_a_row = [url for url in targets_of_forms(pages) if re.search(r"/\d", url)]
    for url in about_a_row:
        if "/household/" not in url:  # Whoever manages the household may disable a member.
            assert b"hushhush" not in stranger.post(url, answer, follow=True).getvalue(), url
    assert len(about_a_row) > 50
    assert everything(recorded_only=True) == before


def test_the_admin_has_every_model_of_a_persons_data(as_nadia):
    index = lxml.html.fromstring(as_nadia.get("/admin/").content).xpath("//a/@href")
    for model in apps.get_models():
        if issubclass(model, Recorded):
            url = f"/admin/{model._meta.app_label}/{model._meta.model_name}/"
            assert url in index
            assert as_nadia.get(url, {"q": "a"}).status_code == 200
