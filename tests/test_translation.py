"""The Russian catalogue is whole, and the pages use it."""

import re
import shutil

import polib
import pytest
from django.core.management import call_command

from mail_app.actions import judge_again
from mail_app.judge.batches import judge_all
from mail_app.models import Mail
from tests.support.crawl import crawl, demo_household
from tests.support.outside import ROOT, program

_PLACEHOLDER_OR_TAG = re.compile(r"%(?:\(\w+\))?[sd]|</?\w+")
_SHOWN_OR_READ_ALOUD = """
    (//text() | //@aria-label | //@title | //@placeholder | //input[@type='submit']/@value)
    [not(ancestor::code or ancestor::pre or ancestor::*[@lang='en'])]
"""


@pytest.fixture(scope="module")
def catalogue():
    return polib.pofile(ROOT / "assistant_site/locale/ru/LC_MESSAGES/django.po")


def named(entries):
    return {(entry.msgctxt, entry.msgid, entry.msgid_plural) for entry in entries}


def forms_of(entry):
    if entry.msgid_plural:
        return [entry.msgstr_plural.get(form, "") for form in range(4)]
    return [entry.msgstr]


def placeholders(text):
    return sorted(_PLACEHOLDER_OR_TAG.findall(text))


def texts_of(page):
    return {" ".join(text.split()) for text in page.xpath(_SHOWN_OR_READ_ALOUD)}


def test_the_catalogue_holds_exactly_the_messages_in_the_source(
    catalogue, tmp_path, settings, monkeypatch
):
    program("xgettext")
    # From a copy, because makemessages writes its drafts beside the templates.
    for folder in [ROOT / "assistant_site", ROOT / "templates", *ROOT.glob("*_app")]:
        left_out = shutil.ignore_patterns("locale", "static", "__pycache__")
        shutil.copytree(folder, tmp_path / folder.name, ignore=left_out)
    settings.LOCALE_PATHS = [tmp_path / "locale"]
    monkeypatch.chdir(tmp_path)
    call_command("makemessages", locale=["ru"], verbosity=0)
    in_source = named(polib.pofile(tmp_path / "locale/ru/LC_MESSAGES/django.po"))
    missing, unused = in_source - named(catalogue), named(catalogue) - in_source
    assert not missing | unused, f"See docs/translating.md.\n{missing=}\n{unused=}"


def test_every_message_is_translated_in_every_form_and_none_is_fuzzy_or_obsolete(catalogue):
    unfinished = [
        entry.msgid
        for entry in catalogue
        if entry.fuzzy or entry.obsolete or not all(forms_of(entry))
    ]
    assert unfinished == []


def test_every_form_keeps_the_placeholders_and_tags_of_its_message(catalogue):
    differing = [
        (entry.msgid, form)
        for entry in catalogue
        for form in forms_of(entry)
        if placeholders(form) != placeholders(entry.msgid_plural or entry.msgid)
    ]
    assert differing == []


def test_every_page_opens_in_russian_with_none_of_our_messages_in_english(db, client_of, catalogue):
    nadia = demo_household()
    nadia.language = "ru"
    nadia.save()
    judge_again(mails=Mail.objects.all())  # A reason is stored in the language of its judging.
    judge_all(nadia)
    pages = crawl(client_of(nadia))
    # A group's label is stored when its first mail is judged, and is the owner's from then on.
    messages = [entry for entry in catalogue if entry.msgctxt != "mail group"]
    english = {text for entry in messages for text in (entry.msgid, entry.msgid_plural) if text}
    assert {page.get("lang") for page in pages.values()} == {"ru"}
    assert "Сегодня" in texts_of(pages["/"])
    assert {url: left for url, page in pages.items() if (left := texts_of(page) & english)} == {}
