import io
from datetime import timedelta

import pytest
import time_machine
from django.core.management import CommandError
from django.urls import reverse
from django.utils import timezone
from pytest_django.asserts import assertContains

from assistant_site.core.models import HistoryEntry, User
from tests.support.pages import run, undo_last

NEW_MEMBER = {
    "username": "ida",
    "password1": "ferns need water 7",
    "password2": "ferns need water 7",
    "time_zone": "Asia/Tokyo",
    "language": "en",
    "date_order": "mdy",
}


def test_a_login_lasts_as_long_as_it_is_used(as_nadia, settings):
    nearly_expired = timedelta(seconds=settings.SESSION_COOKIE_AGE) * 0.9
    start = timezone.now()
    for visit, status in [(1, 200), (2, 200), (4, 302)]:
        with time_machine.travel(start + nearly_expired * visit):
            assert as_nadia.get(reverse("settings")).status_code == status


def test_logging_out_ends_the_login(as_nadia):
    assert as_nadia.post(reverse("logout")).url == reverse("login")
    assert as_nadia.get("/").status_code == 302


def test_settings_are_saved_and_can_be_undone_without_the_password_being_kept(as_nadia, nadia):
    as_nadia.post(reverse("settings"), {**NEW_MEMBER, "is_superuser": ""})
    assert User.objects.values_list("username", "time_zone", "is_superuser").get() == (
        ("nadia", "Asia/Tokyo", True)
    )
    assert nadia.password not in str(HistoryEntry.objects.get().changes)
    undo_last(nadia)
    assert User.objects.get().time_zone == "Europe/Berlin"


def test_changing_the_password_logs_out_other_devices_only(client_of, nadia):
    nadia.set_password("old one")
    nadia.save()
    here, elsewhere = client_of(nadia), client_of(nadia)
    new = dict.fromkeys(["new_password1", "new_password2"], "ferns need water 7")
    assertContains(here.post(reverse("password"), {"old_password": "wrong", **new}), "incorrect")
    here.post(reverse("password"), {"old_password": "old one", **new})
    assert [client.get("/").status_code for client in (here, elsewhere)] == [200, 302]


def test_only_someone_who_manages_the_household_adds_or_disables_members(as_nadia, as_tom, tom):
    assert as_tom.post(reverse("household"), NEW_MEMBER).status_code == 403
    as_nadia.post(reverse("household"), NEW_MEMBER)
    ida = User.objects.get(username="ida", is_superuser=False)
    assert ida.check_password(NEW_MEMBER["password1"])
    assert as_tom.post(reverse("disable_member", args=[ida.pk])).status_code == 404
    as_nadia.post(reverse("disable_member", args=[tom.pk]))
    assert as_tom.get("/").status_code == 302


def test_a_member_cannot_raise_their_own_rights_in_the_admin(as_tom, tom):
    url = reverse("admin:core_user_change", args=[tom.pk])
    assert as_tom.post(url, {**NEW_MEMBER, "is_superuser": "on"}).status_code == 302
    assert not User.objects.get().is_superuser


@pytest.mark.django_db
def test_the_first_account_from_the_command_line_manages_the_household(monkeypatch):
    run("user", "add", "ida", "--no-password", "--time-zone", "Asia/Tokyo", "--language", "ru")
    monkeypatch.setattr("sys.stdin", io.StringIO("ferns need water 7\nanother long one 8\n"))
    run("user", "add", "jon")
    run("user", "password", "IDA")
    ida, jon = User.objects.order_by("pk")
    assert (ida.is_superuser, ida.time_zone, jon.is_superuser) == (True, "Asia/Tokyo", False)
    assert jon.check_password("ferns need water 7")
    assert ida.check_password("another long one 8")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [(["Nadia"], "already has that name"), (["ida", "--time-zone", "Mars"], "Mars.*Europe.Berlin")],
)
def test_a_bad_account_is_refused_with_its_cause(nadia, arguments, cause):
    with pytest.raises(CommandError, match=cause):
        run("user", "add", *arguments, "--no-password")
    assert User.objects.count() == 1


def test_two_names_cannot_differ_in_case_alone_in_any_alphabet(db):
    run("user", "add", "Надя", "--no-password")
    with pytest.raises(CommandError, match="already has that name"):
        run("user", "add", "надя", "--no-password")


def test_time_zones_that_name_no_place_are_not_offered(as_nadia):
    page = as_nadia.get("/settings/").text
    assert 'value="Asia/Tokyo"' in page
    assert 'value="Factory"' not in page
    assert 'value="localtime"' not in page
