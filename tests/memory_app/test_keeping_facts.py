"""What was told stays in recall, as it was told."""

import pytest
from django.db import transaction
from django.urls import reverse
from hypothesis import HealthCheck, example, given, settings
from hypothesis import strategies as st

from memory_app import actions, queries
from memory_app.models import Memory, Proposal, ProposalSource
from tests.support.memory import episode, found, note

WORDINGS = [
    "{who} is {no}allergic to {what} in the school lunch",
    "{who} does {no}owe {other} money for the {what}",
    "Take the {what} {no}from {who} to {other}",
    "Take the {what} {no}to {who} from {other}",
    "{who} {ne}любит {what} по утрам перед школой",
]
facts = st.builds(
    lambda wording, names, what, denied: wording.format(
        who=names[0], other=names[1], what=what, no="not " * denied, ne="не " * denied
    ),
    st.sampled_from(WORDINGS),
    st.permutations(["Andrea", "Andreas", "Tom"]),
    st.sampled_from(["nuts", "2 eggs", "3 eggs"]),
    st.booleans(),
)


def in_recall(user):
    return sorted(queries.active_memories(user).values_list("text", flat=True))


def proposal_of(user, text, *sources, written_by=""):
    proposal = Proposal.objects.create(
        owner=user, text=text, category="fact", written_by=written_by
    )
    for source in sources:
        ProposalSource.objects.create(proposal=proposal, episode=source)
    return proposal


def accept(user, proposal, **changes):
    return actions.accept_proposal(user=user, proposal_id=proposal.pk, **changes).subject


@settings(
    max_examples=30,
    suppress_health_check=[HealthCheck.function_scoped_fixture, HealthCheck.too_slow],
)
@given(st.lists(facts, min_size=2, max_size=5), st.sampled_from(["grouped", "stored", "model"]))
@example(told=["Andrea likes nuts", "Andreas likes nuts"], made="model")
@example(told=["Andreas likes nuts", "Andrea likes nuts"], made="model")
def test_accepting_any_proposal_leaves_every_distinct_fact_in_recall(nadia, told, made):
    with transaction.atomic():
        episodes = [episode(nadia, text) for text in told]
        if made == "grouped":
            proposals = actions.consolidate(user=nadia).subject
        else:
            written_by = "careless" if made == "model" else ""
            proposals = [proposal_of(nadia, told[0], *episodes, written_by=written_by)]
        for proposal in proposals:
            accept(nadia, proposal)
        left = in_recall(nadia)
        transaction.set_rollback(True)
    assert set(left) == set(told)
    assert left.count(told[0]) == 1


def test_a_models_note_replaces_only_what_it_says_in_full(nadia, as_nadia):
    told = ["Mia likes peas", "Tom likes peas", "Mia likes rice", "Sam does not like peas"]
    merged = "Mia, Tom and Sam like peas. Tom likes rice."
    proposal = proposal_of(nadia, merged, *(episode(nadia, t) for t in told), written_by="tiny")
    assert as_nadia.get(reverse("memory:proposals")).text.count("stays in recall") == 2
    accept(nadia, proposal)
    assert in_recall(nadia) == sorted([merged, *told[2:]])


@pytest.mark.parametrize("written_by", ["", "tiny"])
def test_a_proposal_takes_up_a_correction_of_its_episode(nadia, as_nadia, written_by):
    source = episode(nadia, "Gate code 1234")
    proposal = proposal_of(nadia, source.text, source, written_by=written_by)
    actions.edit_memory(user=nadia, memory_id=source.pk, text="Gate code 4321")
    assert "1234" not in as_nadia.get(reverse("memory:proposals")).text
    assert accept(nadia, proposal).text == "Gate code 4321"
    assert in_recall(nadia) == ["Gate code 4321"]


def test_a_models_proposal_does_not_keep_the_words_of_a_deleted_episode(nadia, as_nadia):
    secret, other = episode(nadia, "Gate code 1234"), episode(nadia, "The gate sticks")
    proposal_of(nadia, "The gate sticks. Its code is 1234.", secret, other, written_by="tiny")
    actions.delete_memory(user=nadia, memory_id=secret.pk)
    assert "1234" not in as_nadia.get(reverse("memory:proposals")).text


def test_a_wording_from_before_a_correction_leaves_the_correction_in_recall(nadia):
    source = episode(nadia, "Gate code 1234")
    (proposal,) = actions.consolidate(user=nadia).subject
    actions.edit_memory(user=nadia, memory_id=source.pk, text="Gate code 4321")
    accept(nadia, proposal, text="The gate code is 1234")
    assert "Gate code 4321" in found(nadia, "gate")


@pytest.mark.parametrize(("child", "is_offered"), [("Mia", True), ("Tom", False)])
@pytest.mark.parametrize(("url", "prefix"), [("memory:add", ""), ("today:add", "remember: ")])
def test_a_new_value_offers_to_replace_the_old_one(nadia, as_nadia, url, prefix, child, is_offered):
    note(nadia, "Mia's shoe size is 31")
    text = f"{prefix}{child}'s shoe size is 32"
    page = as_nadia.post(reverse(url), {"text": text}, follow=True)
    assert ("Replace the older note" in page.text) == is_offered
    assert Memory.objects.count() == 2


@pytest.mark.parametrize("text", ["Tr*ub4d*r_9", "__admin__", r"\\nas\photos", "*a*  `b`"])
def test_a_memory_of_one_line_is_shown_exactly_as_typed(nadia, as_nadia, text):
    assert f">{text}</h1>" in as_nadia.get(note(nadia, text).get_absolute_url()).text


def test_a_suggested_correction_is_labelled_and_comes_last_until_it_is_kept(nadia):
    note(nadia, "The rent goes to the account of the landlord, Mr Adeyemi")
    suggestion = episode(nadia, "Rent account: 99", category="correction", suggested=True)
    assert actions.recall_block(user=nadia, text="rent account").split("\n")[1:] == [
        "## Facts",
        "- The rent goes to the account of the landlord, Mr Adeyemi",
        "- [unconfirmed, suggested by a program] Rent account: 99",
    ]
    actions.promote_episode(user=nadia, memory_id=suggestion.pk)
    assert "## Corrections\n- Rent account: 99" in actions.recall_block(user=nadia, text="rent")
