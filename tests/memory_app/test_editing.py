import pytest
from django.core.exceptions import ValidationError

from assistant_site.core.errors import Missing, Refused, Stale
from memory_app import actions, queries
from memory_app.actions import Imported, Tally
from memory_app.models import MAX_TEXT_LENGTH, Memory
from tests.support.memory import episode, found, note
from tests.support.pages import everything, undo_last


def chain(user, *texts):
    notes = [note(user, texts[0], project="Home", tags=["net"])]
    for text in texts[1:]:
        notes.append(actions.revise_note(user=user, old_id=notes[-1].pk, text=text).subject)
    return notes


@pytest.mark.parametrize(
    "wrong",
    [
        {"text": " \n"},
        {"text": "a\x00"},
        {"text": "a" * (MAX_TEXT_LENGTH + 1)},
        {"category": "gossip"},
        {"kind": "dream"},
        {"project": "p" * 101},
    ],
    ids=lambda wrong: next(iter(wrong)),
)
def test_a_memory_that_makes_no_sense_is_refused(nadia, wrong):
    with pytest.raises(ValidationError) as refusal:
        actions.add_memory(user=nadia, **{"text": "kettle", **wrong})
    assert refusal.value.message_dict.keys() == wrong.keys()
    assert not Memory.objects.exists()


def test_a_project_keeps_its_first_spelling(nadia):
    note(nadia, "hose", project="Дача")
    assert note(nadia, "rake", project=" дача ").project == "Дача"


def test_only_a_real_change_makes_a_memory_recent(nadia):
    kept = note(nadia, "kettle")
    same = actions.edit_memory(user=nadia, memory_id=kept.pk, text="kettle ")
    assert (same.entry, same.subject.updated_at) == (None, kept.updated_at)
    changed = actions.edit_memory(user=nadia, memory_id=kept.pk, tags=["kitchen"])
    assert changed.subject.updated_at > kept.updated_at
    assert found(nadia, "kitchen") == ["kettle"]


def test_a_superseded_note_leaves_recall_and_stays_readable_from_the_new_one(nadia):
    first, second, third = chain(nadia, "wifi tulip", "wifi heron", "wifi otter")
    assert found(nadia, "wifi tulip") == ["wifi otter"]
    assert (third.project, third.tags) == ("Home", ["net"])
    assert queries.predecessors(third) == [second, first]
    undo_last(nadia)
    assert found(nadia, "wifi") == ["wifi heron"]


def test_deleting_a_link_closes_the_chain_and_deleting_its_end_brings_one_back(nadia):
    first, second, third = chain(nadia, "wifi tulip", "wifi heron", "wifi otter")
    before = everything(recorded_only=True)
    actions.delete_memory(user=nadia, memory_id=second.pk)
    assert queries.predecessors(third) == [first]
    assert "back in recall" in actions.delete_memory(user=nadia, memory_id=third.pk).message
    assert found(nadia, "wifi") == ["wifi tulip"]
    undo_last(nadia)
    undo_last(nadia)
    assert everything(recorded_only=True) == before
    assert found(nadia, "wifi") == ["wifi otter"]


def test_a_chain_cannot_become_a_circle(nadia):
    old, new = chain(nadia, "wifi tulip", "wifi heron")
    for old_id, new_id in [(new.pk, old.pk), (new.pk, new.pk)]:
        with pytest.raises(Refused):
            actions.supersede_note(user=nadia, old_id=old_id, new_id=new_id)
    new.replaced_by = Memory.objects.get(pk=old.pk)
    with pytest.raises(ValidationError):
        new.full_clean()


@pytest.mark.parametrize("action", [actions.archive_memory, actions.promote_episode])
def test_an_action_is_its_owners_happens_once_and_can_be_undone(nadia, tom, action):
    kept = episode(nadia, "kettle")
    before = everything(recorded_only=True)
    with pytest.raises(Missing):
        action(user=tom, memory_id=kept.pk)
    action(user=nadia, memory_id=kept.pk)
    assert found(nadia, "kettle", kind="episode") == []
    with pytest.raises(Stale):
        action(user=nadia, memory_id=kept.pk)
    undo_last(nadia)
    assert everything(recorded_only=True) == before


def test_an_undo_leaves_later_recalls_counted(nadia):
    actions.edit_memory(user=nadia, memory_id=note(nadia, "kettle").pk, text="red kettle")
    actions.recall(user=nadia, text="kettle")
    undo_last(nadia)
    assert Memory.objects.values_list("text", "recall_count").get() == ("kettle", 1)


def test_an_import_adds_once_keeps_edits_and_follows_its_source(nadia):
    items = [Imported("a.md", "kettle"), Imported("b.md", "lamp")]
    assert actions.import_memories(user=nadia, items=items, dry_run=True) == Tally(added=2)
    assert actions.import_memories(user=nadia, items=items) == Tally(added=2)
    actions.edit_memory(user=nadia, memory_id=Memory.objects.get(text="lamp").pk, text="my lamp")
    assert actions.import_memories(user=nadia, items=items) == Tally(unchanged=2)
    items[0] = Imported("a.md", "teapot")
    assert actions.import_memories(user=nadia, items=items) == Tally(updated=1, unchanged=1)
    assert found(nadia, "kettle teapot lamp") == ["teapot", "my lamp"]


def test_an_edit_that_an_import_overtakes_stays_readable(nadia):
    actions.import_memories(user=nadia, items=[Imported("a.md", "old teapot\r\n", tags=["#Home"])])
    actions.import_memories(user=nadia, items=[Imported("a.md", "teapot")])
    imported = Memory.objects.get(replaced_by=None)
    actions.edit_memory(user=nadia, memory_id=imported.pk, text="my teapot")
    actions.import_memories(user=nadia, items=[Imported("a.md", "blue teapot")])
    assert found(nadia, "teapot") == ["blue teapot"]
    assert {each.text for each in queries.predecessors(imported)} == {"my teapot", "old teapot"}


def test_one_invalid_item_stores_none_of_its_batch(nadia):
    with pytest.raises(ValidationError):
        actions.import_memories(user=nadia, items=[Imported("a", "kettle"), Imported("b", "")])
    assert not Memory.objects.exists()
