"""A note on a shared list reaches the list's members, and nothing else of its writer's does."""

from contextlib import suppress

import pytest
from django.core.exceptions import ValidationError
from django.db import transaction
from django.urls import reverse
from hypothesis import given, settings
from hypothesis import strategies as st

from assistant_site.core.errors import Missing, Refused
from assistant_site.core.models import User
from assistant_site.dashboard.actions import undo_entry
from assistant_site.dashboard.queries import visible_history
from memory_app import actions, queries
from memory_app.models import Memory
from tasks_app import actions as lists
from tasks_app.models import TaskList
from tests.support.api import Program
from tests.support.files import BILL, own_store, upload  # noqa: F401
from tests.support.memory import assert_index_equals_a_rebuild, episode, found, note
from tests.support.pages import run, run_json, toast, undo_last

STOPCOCK = "The stopcock is behind the zinnias"


@pytest.fixture
def home(nadia, tom):
    return lists.add_list(user=nadia, name="Home", members=[tom]).subject


def shared(user, text, task_list):
    return actions.share_note(
        user=user, memory_id=note(user, text).pk, list_id=task_list.pk
    ).subject


def surfaces(user, client, memory, task_list):
    """By surface, whether it tells this person the note's last word."""
    program, query = Program.of(user), {"q": "stopcock"}
    answers = {
        "page": client.get(memory.get_absolute_url()).text,
        "editor": client.get(reverse("memory:edit", args=[memory.pk])).text,
        "front": client.get(reverse("memory:index")).text,
        "search": client.get(reverse("memory:index"), query).text,
        "typing": found(user, "stopc", typing=True),
        "spelling": queries.nearest_spelling(user, "zinias"),
        "everywhere": client.get(reverse("today:search"), query).text,
        "related": [hit.memory.text for hit in queries.related(user, "Oil the stopcock")],
        "list": client.get(task_list.get_absolute_url()).text,
        "block": client.post(reverse("memory:block"), query_params=query).text,
        "command": run("memory", "recall", "stopcock", "--user", user.username),
        "api one": program.send("GET", f"/memories/{memory.pk}").text,
        "api all": program.get("/memories"),
        "api recall": program.get("/memories/recall", **query),
        "mcp": program.tool("recall", query="stopcock"),
        "mcp block": program.tool("recall_block", query="stopcock"),
        "admin": client.get(reverse("admin:memory_app_memory_changelist"), query).text,
        "admin one": client.get(reverse("admin:memory_app_memory_change", args=[memory.pk])).text,
    }
    return {surface: "zinnias" in str(answer) for surface, answer in answers.items()}


def test_a_note_reaches_a_member_everywhere_once_it_is_shared(nadia, tom, as_nadia, as_tom, home):
    stopcock = note(nadia, STOPCOCK)
    upload(as_nadia, stopcock, {"plan.pdf": BILL})
    file = stopcock.files.get().get_absolute_url()
    assert as_tom.get(file).status_code == 404
    assert not any(surfaces(tom, as_tom, stopcock, home).values())
    share = reverse("memory:share", args=[stopcock.pk, home.pk])
    assert share in as_nadia.get(reverse("memory:choose_list", args=[stopcock.pk])).text
    assert toast(as_nadia.post(share)) == f"Put “{STOPCOCK}” on Home"
    reached = surfaces(tom, as_tom, stopcock, home)
    assert all(reached.values()), reached
    assert b"".join(as_tom.get(file).streaming_content) == BILL


@pytest.mark.parametrize("writer", ["nadia", "tom"])
@pytest.mark.parametrize("end", ["take off", "stop sharing", "delete the list"])
def test_when_sharing_ends_only_the_writer_has_it_until_that_is_undone(
    nadia, tom, home, writer, end
):
    writer, other = (nadia, tom) if writer == "nadia" else (tom, nadia)
    stopcock = shared(writer, STOPCOCK, home)
    actions.edit_memory(user=other, memory_id=stopcock.pk, tags=["water"])
    ending = {
        "take off": lambda: actions.unshare_note(user=nadia, memory_id=stopcock.pk),
        "stop sharing": lambda: lists.share_list(user=nadia, list_id=home.pk, members=[]),
        "delete the list": lambda: lists.delete_list(user=nadia, list_id=home.pk),
    }[end]()
    assert (found(writer, "water"), found(other, "water")) == ([STOPCOCK], [])
    assert not queries.visible_memories(other).exists()
    undo_entry(user=nadia, entry_id=ending.entry.pk)
    assert found(other, "zinn", typing=True) == [STOPCOCK]


def test_undo_takes_a_shared_note_back(nadia, tom, home):
    shared(nadia, STOPCOCK, home)
    undo_last(nadia)
    assert (found(nadia, "stopcock"), found(tom, "stopcock")) == ([STOPCOCK], [])


def test_a_writer_who_left_the_list_edits_in_private(nadia, tom, home):
    stopcock = shared(tom, STOPCOCK, home)
    edit = actions.edit_memory(user=nadia, memory_id=stopcock.pk, tags=["water"]).entry
    lists.share_list(user=nadia, list_id=home.pk, members=[])
    with pytest.raises(Refused):
        undo_entry(user=nadia, entry_id=edit.pk)
    actions.edit_memory(user=tom, memory_id=stopcock.pk, text="The stopcock hides a present")
    lists.share_list(user=nadia, list_id=home.pk, members=[tom])
    assert found(nadia, "stopcock") == []


def test_a_member_edits_but_cannot_move_or_delete(nadia, tom, as_tom, home):
    stopcock, own = shared(nadia, STOPCOCK, home), lists.add_list(user=tom, name="Mine").subject
    fields = {"text": "The stopcock is stiff", "kind": "note", "category": "fact"}
    change = reverse("admin:memory_app_memory_change", args=[stopcock.pk])
    as_tom.post(change, {**fields, "task_list": own.pk})
    as_tom.post(reverse("admin:memory_app_memory_delete", args=[stopcock.pk]), {"post": "yes"})
    for name, *more in (("delete",), ("unshare",), ("share", own.pk)):
        assert "Only its writer" in toast(
            as_tom.post(reverse(f"memory:{name}", args=[stopcock.pk, *more]))
        )
    assert list(Memory.objects.values_list("text", "owner", "task_list")) == [
        (fields["text"], nadia.pk, home.pk)
    ]


def test_only_a_note_goes_on_a_list_and_only_on_one_in_sight(nadia, tom, home):
    with pytest.raises(ValidationError, match="not an episode"):
        actions.share_note(user=nadia, memory_id=episode(nadia, "Rain").pk, list_id=home.pk)
    with pytest.raises(Missing):
        shared(tom, STOPCOCK, lists.add_list(user=nadia, name="Secret").subject)


def test_a_chain_shows_only_what_was_shared_and_stays_with_its_writer(nadia, tom, as_tom, home):
    second = actions.revise_note(user=nadia, old_id=note(nadia, "Code quince").pk, text="Code fig")
    actions.share_note(user=nadia, memory_id=second.subject.pk, list_id=home.pk)
    third = actions.revise_note(user=tom, old_id=second.subject.pk, text="Code plum").subject
    assert found(nadia, "code") == found(tom, "code") == ["Code plum"]
    pages = (third.get_absolute_url(), reverse("memory:put_away"), reverse("today:history"))
    for page in (as_tom.get(url).text for url in pages):
        assert ("Code fig" in page, "quince" in page) == (True, False)
    for user in (nadia, tom):
        with pytest.raises(ValidationError):
            actions.supersede_note(user=user, old_id=third.pk, new_id=note(user, "Private").pk)
    actions.unshare_note(user=nadia, memory_id=third.pk)
    assert (found(nadia, "code"), list(queries.put_away_memories(tom))) == (["Code plum"], [])


def test_links_lead_to_and_from_no_private_note(nadia, tom, as_nadia, as_tom, home):
    boiler = shared(nadia, "Boiler\n\nSee [[Savings]] and [[Radiators]]", home)
    radiators = shared(nadia, "Radiators\n\nFed by the [[Boiler]]", home)
    savings = note(nadia, "Savings\n\nFor a new [[Boiler]]")
    diary = note(tom, "Diary\n\nI broke the [[Boiler]]")
    for client, own, foreign in ((as_nadia, savings, diary), (as_tom, diary, savings)):
        page = client.get(boiler.get_absolute_url()).text
        linked = [f'"{one.get_absolute_url()}"' in page for one in (radiators, own, foreign)]
        assert linked == [True, True, False]


def test_neither_learns_what_the_other_recalls(nadia, tom, as_tom, home):
    stopcock, later = shared(nadia, STOPCOCK, home), note(tom, "Bins go out on Monday")
    actions.recall(user=tom, text="stopcock")
    actions.recall(user=nadia, text="stopcock")
    counts = [
        Program.of(one).get(f"/memories/{stopcock.pk}")["recall_count"] for one in (nadia, tom)
    ]
    assert counts == [1, 0]
    assert "Frequency" not in as_tom.get(stopcock.get_absolute_url()).text
    assert found(tom, None) == [later.text, STOPCOCK]


def test_a_proposal_never_offers_to_replace_a_shared_note(nadia, tom, home):
    shared(nadia, "The wifi password is quince", home)
    episode(tom, "The wifi password is fig")
    assert actions.consolidate(user=nadia).subject == []
    (offer,) = queries.offers(tom, actions.consolidate(user=tom).subject)
    assert offer.overlap is None


def test_each_export_holds_its_writers_notes_and_brings_their_list_back(nadia, tom, home, tmp_path):
    shared(nadia, STOPCOCK, home)
    shared(tom, "The fuse box is in the porch", home)
    for name in ("nadia", "tom"):
        run("export", tmp_path / f"{name}.json", "--user", name)
    assert "zinnias" not in (tmp_path / "tom.json").read_text()
    Memory.objects.all().delete()
    TaskList.objects.all().delete()
    run("import", tmp_path / "nadia.json", "--user", "nadia")
    report = run_json("import", tmp_path / "tom.json", "--user", "tom")
    assert "Notes that go on the shared list “Home”: 1." in str(report["remarks"])
    for user in (nadia, tom):
        assert len(found(user, "stopcock fus", typing=True)) == 2
        assert_index_equals_a_rebuild(user)


def answers(user):
    asked = [("kettle lamp", False), ("kett", True), ("ettle", False), ("lamp 钥匙", False)]
    hits = [queries.search(user, text, typing=typing, limit=99) for text, typing in asked]
    scores = [sorted((hit.memory.text, hit.score) for hit in each) for each in hits]
    return scores, queries.nearest_spelling(user, "kettlo")


WORDS = ["kettle", "kettles", "kettled", "kettly", "lamp", "钥匙", "the"]
texts = st.lists(st.sampled_from(WORDS), min_size=1, max_size=4).map(" ".join)


def test_after_any_sharing_a_search_is_as_if_one_owned_just_what_one_sees(nadia, tom, home):
    def first_list():
        return TaskList.objects.first() or lists.add_list(user=nadia, name="Home").subject

    changes = [
        lambda user, pk, text: note(user, text),
        lambda user, pk, text: shared(user, text, first_list()),
        lambda user, pk, text: actions.share_note(user=user, memory_id=pk, list_id=first_list().pk),
        lambda user, pk, text: actions.unshare_note(user=user, memory_id=pk),
        lambda user, pk, text: actions.edit_memory(user=user, memory_id=pk, text=text),
        lambda user, pk, text: actions.revise_note(user=user, old_id=pk, text=text),
        lambda user, pk, text: actions.archive_memory(user=user, memory_id=pk),
        lambda user, pk, text: actions.restore_memory(user=user, memory_id=pk),
        lambda user, pk, text: actions.delete_memory(user=user, memory_id=pk),
        lambda user, pk, text: lists.share_list(
            user=nadia, list_id=first_list().pk, members=[user]
        ),
        lambda user, pk, text: lists.delete_list(user=user, list_id=first_list().pk),
        *[lambda user, pk, text: visible_history(user).filter(undone_at=None) and undo_last(user)]
        * 2,
    ]
    step = st.tuples(
        st.sampled_from(changes), st.sampled_from([nadia, tom]), st.integers(0, 5), texts
    )

    @settings(max_examples=12)
    @given(st.lists(step, min_size=3, max_size=8))
    def check(steps):
        with transaction.atomic():
            for user in (nadia, tom):
                shared(user, "kettles lamp", home)
                note(user, f"kettly kettle {user.username}")
            for change, user, number, text in steps:
                ids = list(Memory.objects.order_by("pk").values_list("pk", flat=True)) or [0]
                with suppress(Refused, Missing):
                    change(user, ids[number % len(ids)], text)
            for user in (nadia, tom):
                twin = User.objects.create_user(f"twin-{user.username}")
                for memory in queries.active_memories(user):
                    Memory.objects.create(owner=twin, text=memory.text)
                assert answers(user) == answers(twin)
                assert_index_equals_a_rebuild(user)
            transaction.set_rollback(True)

    check()


def test_a_writer_who_is_added_again_shares_nothing_unasked(nadia, tom, home):
    shared(tom, STOPCOCK, home)
    lists.share_list(user=nadia, list_id=home.pk, members=[])
    lists.share_list(user=nadia, list_id=home.pk, members=[tom])
    assert (found(tom, "stopcock"), found(nadia, "stopcock")) == ([STOPCOCK], [])
    assert_index_equals_a_rebuild(tom)


def test_a_task_that_a_shared_note_bears_on_shows_it_with_its_list(nadia, tom, as_tom, home):
    shared(nadia, STOPCOCK, home)
    task = lists.add_task(user=tom, text="Oil the stopcock").subject
    beside = as_tom.get(task.get_absolute_url()).text.partition("related-memories")[2]
    assert "zinnias" in beside
    assert "Home" in beside


def test_a_folder_says_nothing_of_where_another_keeps_a_shared_note(nadia, as_tom, home):
    Memory.objects.create(owner=nadia, text=STOPCOCK, path="V/Secrets/Tap.md", task_list=home)
    front = as_tom.get(reverse("memory:index")).text
    assert "zinnias" in front
    assert "Secrets" not in front
    assert "zinnias" not in as_tom.get(reverse("memory:index"), {"folder": "V/Secrets"}).text


def test_undoing_a_removal_shares_no_file_that_was_added_meanwhile(nadia, tom, as_tom, home):
    stopcock = shared(tom, STOPCOCK, home)
    removal = lists.share_list(user=nadia, list_id=home.pk, members=[]).entry
    upload(as_tom, stopcock, {"plan.pdf": BILL})
    undo_entry(user=nadia, entry_id=removal.pk)
    assert (found(tom, "stopcock"), found(nadia, "stopcock")) == ([STOPCOCK], [])


def test_superseding_a_private_note_does_not_share_its_files(nadia, as_nadia, home):
    private = note(nadia, "The stopcock is under the sink")
    upload(as_nadia, private, {"plan.pdf": BILL})
    new = shared(nadia, STOPCOCK, home)
    actions.supersede_note(user=nadia, old_id=private.pk, new_id=new.pk)
    assert (private.files.count(), new.files.count()) == (1, 0)
