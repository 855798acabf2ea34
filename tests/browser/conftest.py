"""A real Chromium. `page` is logged in as Nadia on a live server with the test's database."""

import pytest
from django.conf import settings
from playwright.sync_api import Locator, expect, sync_playwright

from tests.support.outside import program

_QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking"]

expect.set_options(timeout=20_000)


def _click_and_await_scripts(locator, *, _click=Locator.click, **options):
    """A click returns once the next page has begun, where the next step could beat its scripts."""
    _click(locator, **options)
    locator.page.wait_for_load_state()


@pytest.fixture(scope="package")
def launch():
    """One for this folder: Playwright's event loop must be gone before other tests start theirs."""

    def launched(*names):
        chromium = program(*names, "chromium", "chromium-browser", "google-chrome")
        return playwright.chromium.launch(executable_path=chromium, args=_QUIET)

    with pytest.MonkeyPatch.context() as patch, sync_playwright() as playwright:
        patch.setenv("DJANGO_ALLOW_ASYNC_UNSAFE", "1")
        patch.setattr(Locator, "click", _click_and_await_scripts)
        yield launched


@pytest.fixture(scope="package")
def browser(launch):
    """The shell is Chromium without its window, which takes half of a test's time."""
    return launch("chromium-headless-shell")


@pytest.fixture
def new_page(browser):
    """Takes Playwright's context options. A script error or CSP report fails the test."""
    contexts, faults = [], []

    def note_csp(message):
        if "Content Security Policy" in message.text:
            faults.append(message.text)

    def open_page(**options):
        # Playwright cannot hold or drop the requests of a page that has a service worker.
        usual = {"viewport": {"width": 1280, "height": 800}, "service_workers": "block"}
        contexts.append(browser.new_context(**usual | options))
        page = contexts[-1].new_page()
        page.on("pageerror", faults.append)
        page.on("console", note_csp)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert not faults


@pytest.fixture
def page_of(transactional_db, live_server, new_page, client_of):
    def logged_in(user, **options):
        page = new_page(base_url=live_server.url, **options)
        name = settings.SESSION_COOKIE_NAME
        session = client_of(user).cookies[name].value
        page.context.add_cookies([{"name": name, "value": session, "url": live_server.url}])
        return page

    return logged_in


@pytest.fixture
def page(page_of, nadia):
    return page_of(nadia)
