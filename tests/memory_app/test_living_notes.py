"""Titles, links, tags and pictures, as a note's page and the rows show them."""

from importlib import import_module

import lxml.html
import pytest
from django.apps import apps
from django.core.files.base import ContentFile
from django.urls import reverse

from memory_app import actions
from memory_app.files import memory_files
from memory_app.models import Memory
from memory_app.outline import outline
from memory_app.search.mentions import Mention
from tests.support.memory import episode, note
from tests.support.pages import undo_last

INDEX = reverse("memory:index")
GIF = b"GIF89a" + bytes(20)


def page(client, memory):
    return lxml.html.fromstring(client.get(memory.get_absolute_url()).text)


def links(client, memory):
    anchors = page(client, memory).xpath("//*[@id='memory-body']//a | //h1/a")
    return {anchor.text_content(): anchor.get("href") for anchor in anchors}


def backlinks(client, memory):
    return page(client, memory).xpath("//*[@id='backlinks']//a[@class='row-title']/text()")


def in_vault(user, path, text):
    return Memory.objects.create(owner=user, path=path, text=text)


@pytest.mark.parametrize(
    ("text", "path", "title", "body"),
    [
        ("# The **boiler**\nOld", "", "The boiler", "\nOld"),
        ("Boiler\n======\nOld", "", "Boiler", "\nOld"),
        ("Boiler\n- [ ] Bleed", "", "Boiler", "\n- [ ] Bleed"),
        ("# 4 *is* ours", "", "# 4 *is* ours", ""),
        ("- [ ] Milk\n- [ ] Eggs", "", "Milk", "- [ ] Milk\n- [ ] Eggs"),
        ("Boiler is old.\n\nVery", "V/Boiler.md", "Boiler", "Boiler is old.\n\nVery"),
        ("Boiler is old", "V/Boiler.md", "Boiler", "Boiler is old"),
        ("Heating\n\nOld", "V/Boiler.md", "Heating", "\n\nOld"),
    ],
)
def test_the_title_is_the_first_line_or_the_files_name(text, path, title, body):
    read = outline(text, path)
    assert (read.title, read.body) == (title, body)


@pytest.mark.parametrize(
    "line",
    [
        "# Wifi: *a*_b_#c<d>&amp;`e`  \\f",
        "- [ ] [[x|y]] ![a](b) #home www.a.example/%41",
        "a " * 60 + "*b*",
    ],
)
def test_one_line_is_shown_exactly_as_typed(nadia, as_nadia, line):
    assert page(as_nadia, note(nadia, line)).find_class("as-typed")[0].text_content() == line
    assert lxml.html.fromstring(as_nadia.get(INDEX).text).find_class("row-title")[0].text == line


@pytest.mark.parametrize("asked", [{}, {"q": "bleed"}])
def test_a_row_has_the_title_and_a_passage_without_marks(nadia, as_nadia, asked):
    note(nadia, "# Boiler\n## Winter\n- [x] **Bleed** [[House/Radiators|them]] ![[a.jpg]]\n> `Now`")
    (row,) = lxml.html.fromstring(as_nadia.get(INDEX, asked).text).find_class("row-main")
    assert [part.text_content() for part in row[:2]] == ["Boiler", "Winter · Bleed them · Now"]


@pytest.mark.parametrize(
    ("written", "words", "anchor"),
    [
        ("[[stopCOCK]]", "stopCOCK", ""),
        ("[[Stopcock|the tap]]", "the tap", ""),
        ("[[House/Stopcock.md#Where it is|there]]", "there", "#at-where-it-is"),
        ("![[Stopcock]]", "Stopcock", ""),
        ("[tap](../House/Stopcock.md)", "tap", ""),
        ("| a |\n|---|\n| [[Stopcock\\|tap]] |", "tap", ""),
    ],
)
def test_a_link_leads_to_its_note_which_links_back(nadia, as_nadia, written, words, anchor):
    target = in_vault(nadia, "V/House/Stopcock.md", "Stopcock\n\n## Where it is\nBelow")
    source = in_vault(nadia, "V/Jobs/Boiler.md", f"Boiler\n\n{written}")
    assert links(as_nadia, source) == {words: target.get_absolute_url() + anchor}
    assert backlinks(as_nadia, target) == ["Boiler"]
    assert page(as_nadia, target).get_element_by_id("at-where-it-is").text == "Where it is"


def test_of_namesakes_a_link_means_the_one_in_its_folder_unless_it_names_another(nadia, as_nadia):
    mia, leo = (in_vault(nadia, f"V/{child}/School.md", "School\n\n-") for child in ("Mia", "Leo"))
    source = in_vault(nadia, "V/Leo/Term.md", "Term\n\n[[School|his]]")
    other = in_vault(nadia, "V/Leo/Lifts.md", "Lifts\n\n[[Mia/School|hers]]")
    assert links(as_nadia, source) == {"his": leo.get_absolute_url()}
    assert links(as_nadia, other) == {"hers": mia.get_absolute_url()}
    assert (backlinks(as_nadia, leo), backlinks(as_nadia, mia)) == (["Term"], ["Lifts"])


def test_a_missing_note_can_be_written_from_its_link(nadia, as_nadia):
    source = note(nadia, "Boiler\n\nSee [[Fuse box]], not `[[code]]` or ![[lost.jpg]]")
    (address,) = links(as_nadia, source).values()
    assert "<h1>Fuse box</h1>" in as_nadia.get(address).text
    as_nadia.post(address, {"text": "Hall", "kind": "note", "category": "fact"})
    assert links(as_nadia, source) == {"Fuse box": Memory.objects.latest("pk").get_absolute_url()}


def test_a_renamed_or_superseded_note_keeps_its_links(nadia, as_nadia):
    target, source = note(nadia, "Tap\n\nBelow"), note(nadia, "Boiler\n\n[[Tap]]")
    for title in ("Stopcock", "Main valve"):
        actions.edit_memory(user=nadia, memory_id=target.pk, text=f"{title}\n\nBelow")
    assert links(as_nadia, source) == {"Tap": target.get_absolute_url()}
    new = actions.revise_note(user=nadia, old_id=target.pk, text="Water\n\nOutside").subject
    assert links(as_nadia, source) == {"Tap": new.get_absolute_url()}
    assert backlinks(as_nadia, new) == ["Boiler"]


def test_links_hold_through_an_edit_an_undo_and_an_upgrade(nadia, as_nadia):
    target, source = note(nadia, "Tap\n\nBelow"), note(nadia, "Boiler\n\n[[Tap]]")
    actions.edit_memory(user=nadia, memory_id=source.pk, text="Boiler\n\nNo link")
    assert backlinks(as_nadia, target) == []
    undo_last(nadia)
    actions.delete_memory(user=nadia, memory_id=source.pk)
    undo_last(nadia)
    assert backlinks(as_nadia, target) == ["Boiler"]
    Mention.objects.all().delete()
    import_module("memory_app.migrations.0010_index_stored_links").index_stored_links(apps, None)
    assert backlinks(as_nadia, target) == ["Boiler"]
    assert links(as_nadia, source) == {"Tap": target.get_absolute_url()}


def test_names_that_end_alike_are_told_apart(nadia, as_nadia):
    gas, water = note(nadia, "Gas/meter\n\nHall"), note(nadia, "Water/meter\n\nCellar")
    source = note(nadia, "Readings\n\n[[Gas/meter]]")
    assert links(as_nadia, source) == {"meter": gas.get_absolute_url()}
    assert (backlinks(as_nadia, gas), backlinks(as_nadia, water)) == (["Readings"], [])


def test_another_persons_note_shows_through_no_link(nadia, tom, as_nadia):
    source = note(nadia, "Boiler\n\n[[Surprise]]")
    before = links(as_nadia, source)
    note(tom, "Surprise\n\nFor her [[Boiler]]")
    assert (links(as_nadia, source), backlinks(as_nadia, source)) == (before, [])


def test_tags_in_the_text_are_shown_and_filter_the_list(nadia, as_nadia):
    tagged = note(
        nadia,
        "Hall\n\n#Paint and #дом/холл, not `#code`, #ff8800, #fff, #4, https://a.example/#top,"
        " a#b or #Tr0ub4dor. Password: #swordfish\n## On #headings\n```\n#include\n```",
    )
    note(nadia, "Paint is in the shed")
    assert tagged.all_tags == ["paint", "дом/холл"]
    for address in (links(as_nadia, tagged)["#Paint"], f"{INDEX}?tag=дом"):
        titles = lxml.html.fromstring(as_nadia.get(address).text).find_class("row-title")
        assert [title.text for title in titles] == ["Hall"]


def test_pictures_come_only_from_the_notes_own_files(nadia, as_nadia):
    text = "Plate\n\n![[My plate.gif|300]] ![](img/My%20plate.gif) ![far](https://a.example/b.gif)"
    own, other = note(nadia, text), note(nadia, text)
    added = memory_files.add(user=nadia, holder_id=own.pk, files=[ContentFile(GIF, "my plate.gif")])
    pictures = "//*[@id='memory-body']//img/@src"
    assert page(as_nadia, own).xpath(pictures) == [added.subject[0].get_absolute_url()] * 2
    assert page(as_nadia, other).xpath(pictures) == []
    assert links(as_nadia, other) == {"far": "https://a.example/b.gif"}


def test_keeping_a_note_takes_none_of_the_machinerys_words(nadia, as_nadia):
    kept = note(nadia, "Boiler\n\nOld")
    episode(nadia, "Library shuts at one")
    actions.consolidate(user=nadia)
    for address in (INDEX, kept.get_absolute_url(), reverse("memory:edit", args=[kept.pk])):
        main = lxml.html.fromstring(as_nadia.get(address).text).find(".//main")
        in_view = " ".join(main.xpath(".//text()[not(ancestor::details)]")).lower()
        assert not [
            w for w in ("episode", "categor", "retention", "proposal", "fact") if w in in_view
        ]


def test_a_note_answers_to_its_aliases_unless_another_has_that_name(nadia, as_nadia):
    boiler = in_vault(nadia, "V/Boiler.md", "Boiler\n\naliases: Combi, Heating")
    heating = in_vault(nadia, "V/Bills/Heating.md", "Heating\n\nMonthly")
    home = in_vault(nadia, "V/Home.md", "Home\n\n[[combi]] [[Heating]]")
    assert links(as_nadia, home) == {
        "combi": boiler.get_absolute_url(),
        "Heating": heating.get_absolute_url(),
    }
    assert backlinks(as_nadia, boiler) == ["Home"]


def test_a_notes_folder_opens_all_that_lies_in_it(nadia, as_nadia):
    boiler = in_vault(nadia, "V/House/Boiler.md", "Boiler")
    in_vault(nadia, "V/House/Water/Tap.md", "Tap")
    in_vault(nadia, "V/Household/Rota.md", "Rota")
    [folder] = page(as_nadia, boiler).xpath("//a[text()='V/House']/@href")
    rows = lxml.html.fromstring(as_nadia.get(folder).text)
    assert set(rows.xpath("//a[@class='row-title']/text()")) == {"Boiler", "Tap"}
    assert "Water" in rows.xpath("//*[@class='row-meta']/span/text()")


def test_an_address_opens_a_map_that_is_not_told_of_this_site(nadia, as_nadia):
    answer = as_nadia.get(note(nadia, "Dentist\n14 Mill Lane").get_absolute_url())
    assert answer.headers["Referrer-Policy"] == "same-origin"
    elsewhere = lxml.html.fromstring(answer.text).xpath("//*[@*[contains(., 'openstreetmap')]]")
    assert [element.tag for element in elsewhere] == ["a"]


def test_a_callout_is_named_and_a_heap_of_brackets_stays_as_typed(nadia, as_nadia):
    loft = page(as_nadia, note(nadia, "Loft\n\n> [!warning] Joists\n\n>"))
    assert loft.xpath("normalize-space(//blockquote)") == "warning Joists"
    heap = note(nadia, "Heap\n" + "[" * 10_001)
    assert "Shown as typed" in page(as_nadia, heap).text_content()


@pytest.mark.parametrize("name", ["tag", "folder"])
def test_a_filter_too_long_to_look_for_is_ignored(nadia, as_nadia, name):
    note(nadia, "Stopcock")
    assert "Stopcock" in as_nadia.get(INDEX, {name: "a" * 60_000}).text


def test_a_note_with_a_very_long_link_opens(nadia, as_nadia):
    assert "the tap" in links(as_nadia, note(nadia, f"Boiler\n\n[the tap]({'a' * 60_000})"))
