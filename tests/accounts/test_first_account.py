import re

import pytest

from assistant_site.accounts import first_account
from assistant_site.accounts.models import SetupLink
from assistant_site.core.models import User
from assistant_site.server import demo
from tests.support.server import PASSWORD

pytestmark = pytest.mark.django_db

FORM = {
    "username": "nadia",
    "password1": PASSWORD,
    "password2": PASSWORD,
    "time_zone": "Europe/Berlin",
    "language": "en",
    "date_order": "dmy",
}


def new_link():
    return re.search(r"/setup/\S+", first_account.invitation(""))[0]


def test_looking_and_a_weak_password_leave_the_link_usable(client):
    link = new_link()
    assert client.get(link).status_code == 200
    assert "too common" in client.post(link, FORM | {"password1": "a", "password2": "a"}).text
    assert client.post(link, FORM).url == "/"
    assert User.objects.get().time_zone == "Europe/Berlin"


def test_only_the_newest_link_works_and_it_is_stored_hashed(client):
    older, newer = new_link(), new_link()
    assert newer.split("/")[2] not in str(SetupLink.objects.values().get())
    for link in (older, "/setup/guess/"):
        assert client.post(link, FORM).status_code == 404
    assert not User.objects.exists()


def test_an_account_made_another_way_ends_the_link(client):
    link = new_link()
    User.objects.create_user("tom")
    assert client.post(link, FORM).status_code == 404
    assert first_account.invitation("") == ""


def test_the_demos_door_is_shut_outside_the_demo(client, nadia, settings):
    link = re.search(r"/demo/\S+", demo.invitation(""))[0]
    assert client.get(link).status_code == 404
    settings.DEMO = True
    assert client.get(link, follow=True).context["user"] == nadia
