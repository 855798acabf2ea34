import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from memory_app import actions, demo, queries
from memory_app.models import Memory
from tests.support.memory import episode, found, note
from tests.support.pages import HTMX, everything, toast

INDEX = reverse("memory:index")
SCRIPT = "<script>alert(1)</script>"


def url(name, *rows):
    return reverse(f"memory:{name}", args=[row.pk for row in rows])


def search(client, text, target="memory-results", **more):
    return client.get(INDEX, {"q": text, **more}, headers={**HTMX, "HX-Target": target}).text


@pytest.mark.parametrize("target", ["memory-results", "memory-found"])
def test_typing_highlights_matches_and_records_no_recall(nadia, as_nadia, target):
    kept = note(nadia, "The boiler engineer is Sam")
    before = everything()
    for typed in ("b", "boi", "boiler"):
        assert "The <mark>boiler</mark> engineer" in search(as_nadia, typed, target)
    assert "is in 1 memory" in as_nadia.get(url("why", kept), {"q": "boiler"}).text
    as_nadia.get(url("detail", kept), {"q": "boiler"})
    assert everything() == before


@pytest.mark.parametrize("name", ["open", "copied"])
def test_opening_or_copying_a_hit_records_it_once(nadia, as_nadia, name):
    kept, other = note(nadia, "boiler"), note(nadia, "boiler room")
    for once in ("a", "a", "b"):
        as_nadia.post(url(name, kept) + "?q=boil", {"once": once})
    assert [Memory.objects.get(pk=memory.pk).recall_count for memory in (kept, other)] == [2, 0]


def test_the_three_empty_states_differ(nadia, as_nadia):
    assert "No memories yet" in search(as_nadia, "")
    note(nadia, "boiler")
    assert "Clear the filter" in search(as_nadia, "", kind="episode")
    unmatched = search(as_nadia, "bolier")
    assert "No memory matches “bolier”" in unmatched
    assert "Did you mean “boiler”?" in unmatched


@pytest.mark.parametrize("junk", ["\x00", "gossip", "9" * 30, "a " * 20_000])
def test_nonsense_in_the_address_is_no_error(nadia, as_nadia, junk):
    note(nadia, "boiler")
    asked = dict.fromkeys(["q", "kind", "category", "project", "tag", "page"], junk)
    for name in ("index", "put_away", "proposals"):
        assert as_nadia.get(url(name), asked).status_code == 200


def test_a_plain_form_adds_once_and_an_empty_one_explains(nadia, as_nadia):
    for _ in range(2):
        as_nadia.post(url("add"), "text=kettle&once=a", "application/x-www-form-urlencoded")
    assert Memory.objects.values_list("text", "kind", "category").get() == (
        "kettle",
        "note",
        "fact",
    )
    refused = as_nadia.post(url("add"), {"text": " ", "project": "Garden"})
    assert refused.status_code == 422
    assert "Write something to remember." in refused.text
    assert 'value="Garden"' in refused.text


def test_adding_something_close_keeps_it_and_offers_to_replace(nadia, as_nadia):
    old = note(nadia, "Wifi password is tulip")
    assert as_nadia.post(url("add"), {"text": "Tom hates olives"}).url == INDEX
    page = as_nadia.post(url("add"), {"text": "Wifi password is heron"}, follow=True)
    replace = url("replace", Memory.objects.latest("pk"), old)
    assert replace in page.text
    assert len(found(nadia, "wifi")) == 2
    as_nadia.post(replace)
    assert found(nadia, "wifi") == ["Wifi password is heron"]
    assert "Already handled" in toast(as_nadia.post(replace))


def test_the_chain_is_visible_from_both_ends(nadia, as_nadia):
    old = note(nadia, "wifi tulip")
    page = as_nadia.post(
        url("supersede", old), {"text": "wifi heron", "category": "fact"}, follow=True
    )
    assert "wifi tulip" in page.text.partition('id="predecessors"')[2]
    assert "wifi heron" in as_nadia.get(url("detail", old)).text.partition('id="successors"')[2]
    assert url("restore", old) in as_nadia.get(url("put_away"), {"q": "Tulip"}).text


def test_a_proposal_is_shown_with_its_sources_and_can_be_edited(nadia, as_nadia):
    source = episode(nadia, "library shuts at one")
    as_nadia.post(url("consolidate"))
    assert "1 proposed note" in as_nadia.get(INDEX).text
    page = as_nadia.get(url("proposals")).text
    (proposal,) = queries.waiting_proposals(nadia)
    assert url("accept", proposal) in page
    assert f'{source.get_absolute_url()}">library shuts at one</a> · retention 0.35' in page
    as_nadia.post(url("edit_proposal", proposal), {"text": "Library: 13:00", "category": "entity"})
    assert found(nadia, "library", category="entity") == ["Library: 13:00"]


def test_copy_for_a_prompt_gives_the_block_of_the_search(nadia, as_nadia):
    note(nadia, "boiler", category="correction")
    note(nadia, "kettle")
    assert "## Corrections\n- boiler</textarea>" in as_nadia.post(url("block") + "?q=boil").text


def test_text_stays_text_on_every_page(nadia, as_nadia):
    fields = {"project": SCRIPT, "tags": [SCRIPT], "source": SCRIPT}
    old = note(nadia, f"</textarea>{SCRIPT} kettle", **fields)
    episode(nadia, old.text, **fields)
    (proposal,) = actions.consolidate(user=nadia).subject
    pages = [url(name, old) for name in ("detail", "why", "edit", "supersede")]
    for page in [INDEX, url("proposals"), url("edit_proposal", proposal), *pages]:
        assert "<script>alert" not in as_nadia.get(page, {"q": SCRIPT}).text
    assert "<script>alert" not in as_nadia.post(url("block")).text


def test_another_persons_memory_is_not_there(nadia, tom, as_tom):
    kept, own = episode(nadia, "kettle"), note(tom, "lamp")
    (proposal,) = actions.consolidate(user=nadia).subject
    before = everything()
    for page in [url(name, kept) for name in ("detail", "why", "edit", "supersede")]:
        assert as_tom.get(page).status_code == 404
    buttons = [
        *(
            url(name, kept)
            for name in ("open", "copied", "promote", "archive", "restore", "delete")
        ),
        *(url(name, proposal) for name in ("accept", "reject")),
        *(url("replace", own, kept), url("replace", kept, own)),
    ]
    for button in buttons:
        assert (as_tom.post(button).status_code, as_tom.get(button).status_code) == (404, 405)
    assert everything() == before


def test_more_memories_cost_no_more_queries(nadia, as_nadia):
    def cost():
        with CaptureQueriesContext(connection) as made:
            for asked in ({}, {"q": "kettle"}):
                as_nadia.get(INDEX, asked)
        return len(made)

    for _ in range(2):
        note(nadia, "kettle")
    cost()
    few = cost()
    for number in range(40):
        note(nadia, f"kettle {number}")
    assert cost() == few


def test_what_is_entered_in_the_admin_is_found_at_once(nadia, as_nadia, as_tom):
    entered = {"text": "Гречку варить", "kind": "note", "category": "fact"}
    as_nadia.post(reverse("admin:memory_app_memory_add"), entered)
    assert found(nadia, "гречка") == ["Гречку варить"]
    listing = reverse("admin:memory_app_memory_changelist")
    assert "Гречку варить" in as_nadia.get(listing, {"q": "гречка"}).text
    assert "Гречку варить" not in as_tom.get(listing).text
    as_nadia.post(listing, {"action": "archive", "_selected_action": Memory.objects.get().pk})
    assert found(nadia, "гречка") == []
    assert "Гречку варить" in as_nadia.get(listing, {"q": "гречку"}).text


def test_the_admin_asks_about_deleting_a_memory_without_listing_its_index(nadia, as_nadia):
    memory = actions.add_memory(user=nadia, text="Tea is in the tin").subject
    ticked = {"action": "delete_selected", "_selected_action": memory.pk}
    for page in (
        as_nadia.get(reverse("admin:memory_app_memory_delete", args=[memory.pk])),
        as_nadia.post(reverse("admin:memory_app_memory_changelist"), ticked),
    ):
        assert "Tea is in the tin" in page.text
        assert "posting" not in page.text.lower()


def test_the_demo_has_something_to_recall_and_to_answer(nadia, as_nadia):
    demo.fill(nadia)
    assert "Sam Okafor" in queries.related(nadia, "Book the boiler service")[0].memory.text
    proposal = queries.waiting_proposals(nadia).first()
    page = as_nadia.get(reverse("admin:memory_app_proposal_change", args=[proposal.pk]))
    assert proposal.text in page.text
