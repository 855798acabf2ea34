import io
from ipaddress import ip_network

import lxml.html
import pytest
from django.core.management import CommandError
from django.test import Client
from django.urls import reverse

from assistant_site.api.models import Token
from assistant_site.api.tokens import add_token
from assistant_site.core.models import User
from assistant_site.notifications.models import Digest
from assistant_site.transfer.models import Feed
from tests.support.pages import run, toast, undo_last

OLD, NEW = "the old long one 1", "ferns need water 7"
CHANGE = {"old_password": OLD, "new_password1": NEW, "new_password2": NEW}


@pytest.fixture
def tom(tom):
    tom.set_password(OLD)
    tom.save()
    return tom


@pytest.fixture
def keys(nadia, tom):
    for member in (nadia, tom):
        add_token(user=member, name="Phone", scope="read")
        Feed.objects.create(owner=member)


def key_holders():
    return [sorted(row.owner.username for row in model.objects.all()) for model in (Token, Feed)]


def log_in(name, password):
    return Client().post(reverse("login"), {"username": name, "password": password})


def form_on(client, url, field):
    """Return what the form that has this field would send."""
    [form] = lxml.html.fromstring(client.get(url).text).xpath(f"//form[.//*[@name='{field}']]")
    return dict(form.form_values())


def edit_in_admin(client, member, **changes):
    url = reverse("admin:core_user_change", args=[member.pk])
    assert client.post(url, form_on(client, url, "time_zone") | changes).status_code == 302


def test_each_new_member_starts_with_the_managers_time_zone(as_nadia):
    for name in ("ida", "jon"):
        typed = {"username": name, "password1": NEW, "password2": NEW}
        url = reverse("household")
        as_nadia.post(url, form_on(as_nadia, url, "username") | typed)
        assert User.objects.get(username=name).time_zone == "Europe/Berlin"


@pytest.mark.parametrize(("name", "typed"), [("tom", "Tom"), ("Надя", "НАДЯ"), ("Ida", "ida")])
def test_a_name_logs_in_in_any_case(db, name, typed):
    User.objects.create_user(name, password=OLD)
    assert log_in(typed, OLD).status_code == 302


def test_guesses_count_together_in_any_case_and_a_reset_lifts_the_lockout(db, monkeypatch):
    User.objects.create_user("Ida", password=OLD)
    for spelling in ("ida", "IDA", "iDa", "idA", "IDa"):
        log_in(spelling, "wrong")
    assert log_in("Ida", OLD).status_code == 429
    monkeypatch.setattr("sys.stdin", io.StringIO(NEW))
    run("user", "password", "ida")
    assert log_in("Ida", NEW).status_code == 302


@pytest.mark.parametrize("url", ["/settings/password/", "/admin/password_change/"])
def test_guesses_at_the_old_password_are_limited(as_tom, tom, url):
    for _ in range(5):
        as_tom.post("/settings/password/", CHANGE | {"old_password": "wrong"})
    as_tom.post(url, CHANGE)
    assert User.objects.get(pk=tom.pk).check_password(OLD)
    assert as_tom.post("/settings/password/", CHANGE).status_code == 429


@pytest.mark.parametrize("url", ["/settings/password/", "/admin/password_change/"])
def test_changing_a_password_offers_to_revoke_the_members_keys(as_tom, keys, url):
    assert "Also revoke: 1 token, the calendar address" in as_tom.get(url, follow=True).text
    assert "Revoked: 1 token" in toast(
        as_tom.post(reverse("password"), CHANGE | {"revoke_keys": 1})
    )
    assert key_holders() == [["nadia"]] * 2
    assert as_tom.get("/").status_code == 200


def test_keys_that_are_kept_are_named(as_tom, keys):
    assert "Still working: 1 token" in toast(as_tom.post(reverse("password"), CHANGE))
    assert key_holders() == [["nadia", "tom"]] * 2


@pytest.mark.parametrize("command", [("user", "password"), ("changepassword",)])
def test_a_reset_names_the_keys_and_revokes_them_if_told(keys, monkeypatch, command):
    monkeypatch.setattr("sys.stdin", io.StringIO(f"{NEW}\n{NEW}\n"))
    assert "Still working: 1 token, the calendar address" in run(*command, "tom")
    run(*command, "tom", "--revoke")
    assert key_holders() == [["nadia"]] * 2


def test_a_reset_at_a_terminal_asks_about_the_keys(keys, monkeypatch):
    terminal = io.StringIO("y\n")
    terminal.isatty = lambda: True
    monkeypatch.setattr("sys.stdin", terminal)
    monkeypatch.setattr("assistant_site.accounts.management.commands.user.getpass", lambda _: NEW)
    run("user", "password", "tom")
    assert key_holders() == [["nadia"]] * 2


@pytest.mark.parametrize("where", ["page", "admin"])
def test_enabling_a_member_brings_no_old_login_back(as_nadia, as_tom, tom, where):
    User.objects.filter(pk=tom.pk).update(is_active=False)
    if where == "page":
        as_nadia.post(reverse("enable_member", args=[tom.pk]))
    else:
        edit_in_admin(as_nadia, tom, is_active="on")
    assert [client.get("/").status_code for client in (as_nadia, as_tom)] == [200, 302]
    assert log_in("tom", OLD).status_code == 302


class TestNamesUnderLoginByAProxy:
    def switch_on(self, settings):
        settings.TRUSTED_PROXIES, settings.USER_HEADER = [ip_network("127.0.0.1")], "Remote-User"

    def known_as(self, name):
        return Client().get("/", headers={"Remote-User": name}).wsgi_request.user

    def test_a_second_manager_cannot_swap_two_members(self, settings, client_of, nadia, tom):
        self.switch_on(settings)
        manager = client_of(User.objects.create_user("ida", is_superuser=True))
        for member, name in [(tom, "spare"), (nadia, "tom"), (tom, "nadia")]:
            edit_in_admin(manager, member, username=name)
        assert (self.known_as("nadia"), self.known_as("tom")) == (nadia, tom)

    def test_no_undo_hands_a_name_back(self, settings, as_nadia, nadia, tom):
        edit_in_admin(as_nadia, tom, username="thomas", first_name="Thomas")
        self.switch_on(settings)
        undo_last(nadia)
        assert self.known_as("thomas") == tom

    def test_the_command_still_renames(self, settings, nadia, tom):
        self.switch_on(settings)
        with pytest.raises(CommandError, match="already has that name"):
            run("user", "rename", "tom", "Nadia")
        run("user", "rename", "tom", "thomas")
        assert self.known_as("thomas") == tom


def test_a_stale_settings_form_does_not_write_old_values_back(as_nadia):
    url = reverse("settings")
    opened = form_on(as_nadia, url, "time_zone")
    as_nadia.post(url, opened | {"time_zone": "Asia/Tokyo"})
    assert "changed while you were editing" in as_nadia.post(url, opened | {"first_name": "N"}).text
    assert User.objects.get().time_zone == "Asia/Tokyo"


def test_a_stale_digest_form_does_not_write_old_values_back(as_nadia, nadia):
    Digest.objects.create(owner=nadia)
    url = reverse("notifications:digest")
    opened = form_on(as_nadia, url, "send_at")
    as_nadia.post(url, opened | {"send_at": "09:00"})
    assert "changed while you were editing" in as_nadia.post(url, opened).text
    assert Digest.objects.get().send_at.hour == 9


def test_a_form_sent_without_a_script_after_the_login_ended_shows_what_was_typed(db):
    sent = {"text": "Ferns <b>", "notes": "Rain water only", "next": "/tasks/"}
    response = Client().post("/tasks/1/edit/", sent)
    assert response.status_code == 403
    for part in ("Ferns &lt;b&gt;", "Rain water only", 'href="/login/?next=/tasks/"'):
        assert part in response.text
