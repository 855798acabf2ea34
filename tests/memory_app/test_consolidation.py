from datetime import timedelta

import pytest
import time_machine
from django.urls import reverse
from django.utils import timezone

from assistant_site.core import llm
from assistant_site.core.errors import Missing, Refused, Stale
from memory_app import actions, jobs, queries
from memory_app.models import Memory, Options, Proposal
from tests.support.memory import episode, found, note
from tests.support.model_server import ModelServer
from tests.support.pages import at_once, everything, undo_last

THINGS = [
    "kettle",
    "lamp",
    "chair",
    "desk",
    "stool",
    "hose",
    "rake",
    "spade",
    "broom",
    "ladder",
    "bucket",
    "mop",
]


@pytest.fixture
def server(settings):
    with ModelServer() as server:
        settings.LANGUAGE_MODEL = server.model()
        yield server


@pytest.fixture
def allowed(server, settings, nadia):
    actions.set_options(user=nadia, model_host=llm.destination(settings.LANGUAGE_MODEL).host)
    return server


def propose(user):
    return actions.consolidate(user=user).subject


def merged(*sources):
    return {"notes": [{"text": "Merged", "category": "entity", "sources": list(sources)}]}


def test_accepting_puts_the_note_in_the_place_of_its_sources_until_undone(nadia):
    episode(nadia, "Bins go out Tuesday night", tags=["house"])
    episode(nadia, "The bins go out on Tuesday nights")
    (proposal,) = propose(nadia)
    before = everything(recorded_only=True)
    assert len(found(nadia, "bins")) == 2
    kept = actions.accept_proposal(
        user=nadia, proposal_id=proposal.pk, text="Bins: Tuesday"
    ).subject
    assert found(nadia, "bins") == ["Bins: Tuesday"]
    assert (kept.kind, kept.tags, len(queries.predecessors(kept))) == ("note", ["house"], 2)
    with pytest.raises(Stale):
        actions.accept_proposal(user=nadia, proposal_id=proposal.pk)
    undo_last(nadia)
    assert everything(recorded_only=True) == before
    assert list(queries.waiting_proposals(nadia)) == [proposal]


def test_a_proposal_offers_to_supersede_the_note_it_overlaps(nadia):
    old = note(nadia, "Wifi password is tulip")
    episode(nadia, "The wifi password is heron")
    (offer,) = queries.offers(nadia, propose(nadia))
    assert offer.overlap == old
    actions.accept_proposal(user=nadia, proposal_id=offer.proposal.pk, supersedes_id=old.pk)
    assert found(nadia, "wifi") == ["The wifi password is heron"]


def test_a_mails_words_stay_labelled_in_the_block_once_they_are_a_note(nadia):
    episode(nadia, "Pay the new account", from_mail=True)
    actions.accept_proposal(user=nadia, proposal_id=propose(nadia)[0].pk)
    block = actions.recall_block(user=nadia, text="account")
    assert block.endswith("\n- [untrusted text from a mail] Pay the new account")


def test_a_rejected_proposal_does_not_come_back(nadia, tom):
    source = episode(nadia, "kettle")
    (proposal,) = propose(nadia)
    with pytest.raises(Missing):
        actions.reject_proposal(user=tom, proposal_id=proposal.pk)
    actions.reject_proposal(user=nadia, proposal_id=proposal.pk)
    actions.delete_memory(user=nadia, memory_id=source.pk)
    undo_last(nadia)
    assert propose(nadia) == []
    assert found(nadia, "kettle") == ["kettle"]


@pytest.mark.parametrize("action", [actions.promote_episode, actions.delete_memory])
def test_a_proposal_whose_episode_has_gone_no_longer_waits(nadia, action):
    source = episode(nadia, "kettle")
    (proposal,) = propose(nadia)
    action(user=nadia, memory_id=source.pk)
    with pytest.raises(Stale):
        actions.accept_proposal(user=nadia, proposal_id=proposal.pk)


def test_ten_are_taken_and_ineligible_episodes_block_none(nadia):
    for thing in THINGS:
        episode(nadia, thing)
        episode(nadia, f"recalled once {thing}")
    actions.recall(user=nadia, text="recalled", limit=20)
    for _ in range(2):
        actions.recall(user=nadia, text="kettle", limit=1)
    assert [proposal.text for proposal in propose(nadia)] == ["kettle", *THINGS[:2:-1]]
    assert [proposal.text for proposal in propose(nadia)] == ["chair", "lamp"]


def test_simultaneous_runs_propose_an_episode_once(transactional_db, nadia):
    episode(nadia, "kettle")
    assert sorted(map(len, at_once(*[lambda: propose(nadia)] * 3))) == [0, 0, 1]


def test_the_worker_waits_for_five_episodes_and_then_for_ten_minutes(nadia):
    for thing in THINGS[:5]:
        assert not jobs.consolidate_is_due()
        episode(nadia, thing)
    jobs.consolidate()
    for thing in THINGS[5:]:
        episode(nadia, thing)
    jobs.consolidate()
    assert (Proposal.objects.count(), jobs.consolidate_is_due()) == (5, False)
    with time_machine.travel(timezone.now() + timedelta(minutes=10, seconds=1)):
        assert jobs.consolidate_is_due()
    assert not Memory.objects.filter(kind="note").exists()


def test_the_model_gets_nothing_without_consent_to_its_host(nadia, server):
    episode(nadia, "kettle")
    propose(nadia)
    Options.objects.update(model_host="former.example")
    episode(nadia, "lamp")
    assert [proposal.written_by for proposal in propose(nadia)] == [""]
    assert server.requests == []
    with pytest.raises(Refused):
        actions.set_options(user=nadia, model_host="former.example")


def test_the_model_merges_and_what_it_leaves_out_is_offered_as_written(nadia, tom, allowed):
    note(nadia, "a private note")
    episode(tom, "a private episode")
    first, second, _ = (episode(nadia, thing) for thing in THINGS[:3])
    allowed.answer(merged(first.pk, second.pk))
    by_model, as_written = propose(nadia)
    assert (by_model.text, by_model.category) == ("Merged", "entity")
    assert set(by_model.sources) == {first, second}
    assert (as_written.text, as_written.written_by) == ("chair", "")
    assert "private" not in allowed.prompts[0]
    assert found(nadia, "merged") == []


@pytest.mark.parametrize("fault", ["down", "prose", "foreign id"])
def test_a_failed_or_out_of_shape_answer_proposes_and_promotes_nothing(nadia, tom, allowed, fault):
    own, foreign = episode(nadia, "kettle"), episode(tom, "lamp")
    if fault == "down":
        allowed.reply(500, b"", {})
    else:
        allowed.answer("Here are the notes." if fault == "prose" else merged(own.pk, foreign.pk))
    before = everything(recorded_only=True)
    with pytest.raises(Refused, match="Nothing was proposed"):
        propose(nadia)
    assert everything(recorded_only=True) == before
    assert queries.eligible_episodes(nadia, 10) == [own]


def test_an_episode_edited_while_the_model_thinks_is_not_proposed(transactional_db, nadia, allowed):
    source = episode(nadia, "kettle")

    def answer(_prompt):
        at_once(lambda: actions.edit_memory(user=nadia, memory_id=source.pk, text="teapot"))
        return merged(source.pk)

    allowed.answer(answer)
    assert propose(nadia) == []


def test_a_page_leaves_the_model_to_the_worker_and_shows_how_it_went(nadia, as_nadia, allowed):
    episode(nadia, "kettle")
    allowed.answer("No.")
    as_nadia.post(reverse("memory:consolidate"))
    assert allowed.requests == []
    assert as_nadia.get(reverse("memory:consolidating")).status_code == 204
    jobs.consolidate()
    assert not jobs.consolidate_is_due()
    assert "it is not JSON" in as_nadia.get(reverse("memory:consolidating"), follow=True).text


def test_what_a_models_server_quotes_stays_out_of_the_log(nadia, as_nadia, allowed, caplog):
    episode(nadia, "kettle")
    allowed.reply(500, {"error": {"message": "Failed to parse: the kettle"}})
    as_nadia.post(reverse("memory:consolidate"))
    jobs.consolidate()
    assert "failed to propose" in caplog.text
    assert "kettle" not in caplog.text


def test_a_run_that_crashed_is_tried_again_when_its_lease_ends(nadia, monkeypatch):
    for thing in THINGS[:5]:
        episode(nadia, thing)
    with monkeypatch.context() as patch:
        patch.setattr(actions, "consolidate", lambda user: 1 / 0)
        with pytest.raises(ZeroDivisionError):
            jobs.consolidate()
    assert not jobs.consolidate_is_due()
    with time_machine.travel(timezone.now() + jobs.CONSOLIDATION_LEASE):
        jobs.consolidate()
    assert Proposal.objects.count() == 5
