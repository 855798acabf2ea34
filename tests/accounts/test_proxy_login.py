from ipaddress import ip_network

import pytest
from django.test import Client

from assistant_site.core.models import User
from tasks_app import actions
from tasks_app.models import Task
from tests.support.pages import HTMX

pytestmark = pytest.mark.django_db


@pytest.fixture
def proxy(settings):
    """Django's test client comes from this address."""
    settings.TRUSTED_PROXIES = [ip_network("127.0.0.1")]


def test_the_user_header_is_ignored_when_off(client, nadia, proxy):
    assert client.get("/", headers={"Remote-User": "nadia"}).status_code == 302


class TestLoginByTheProxy:
    @pytest.fixture(autouse=True)
    def _switched_on(self, settings, proxy, nadia):
        settings.USER_HEADER = "Remote-User"

    def test_two_actions_in_a_row_work_from_one_page(self, nadia):
        client = Client(enforce_csrf_checks=True, headers={"Remote-User": "nadia"})
        token = client.get("/").context["csrf_token"]
        for text in ("One", "Two"):
            task = actions.add_task(user=nadia, text=text).subject
            client.post(f"/tasks/{task.pk}/done/", {"csrfmiddlewaretoken": token}, headers=HTMX)
        assert Task.objects.filter(status="done").count() == 2

    def test_the_header_is_ignored_from_any_other_address(self, client):
        claims = {"Remote-User": "nadia", "X-Forwarded-For": "127.0.0.1"}
        assert client.get("/", headers=claims, REMOTE_ADDR="192.168.1.9").status_code == 302

    def test_an_unknown_or_disabled_name_gets_no_account_and_not_the_last_persons(
        self, client, tom
    ):
        User.objects.filter(pk=tom.pk).update(is_active=False)
        for name in ("guest", "tom"):
            assert client.get("/", headers={"Remote-User": "nadia"}).status_code == 200
            assert client.get("/", headers={"Remote-User": name}).status_code == 302
        assert User.objects.count() == 2

    def test_a_password_login_still_works(self, as_tom):
        assert as_tom.get("/").status_code == 200
