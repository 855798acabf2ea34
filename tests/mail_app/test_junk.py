import pytest

from mail_app.folders import is_junk


@pytest.mark.parametrize(
    "folder",
    ["junk", "SPAM", "Junk Email", "Junk E-mail", "[Gmail]/Spam", "Bulk", "INBOX.Junk", "Спам"],
)
def test_a_providers_junk_folder_is_known_by_name(folder):
    assert is_junk(folder)


@pytest.mark.parametrize("folder", ["INBOX", "", "Junkyard", "Not spam", "Recipes/Spam"])
def test_a_name_that_only_resembles_one_is_not(folder):
    assert not is_junk(folder)


def test_the_junk_attribute_marks_a_folder_of_any_name():
    assert is_junk("Roskaposti", attributes=["\\HasNoChildren", "\\Junk"])


@pytest.mark.parametrize("flag", ["\\Junk", "$Junk", "junk"])
def test_a_flag_marks_a_mail_in_any_folder(flag):
    assert is_junk("INBOX", ["\\Seen", flag])


@pytest.mark.parametrize("flag", ["$NotJunk", "nonjunk"])
def test_a_not_junk_flag_overrules_folder_and_flag(flag):
    assert not is_junk("Junk", ["$Junk", flag], ["\\Junk"])
