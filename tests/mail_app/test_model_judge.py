import re
import sys
from dataclasses import replace
from datetime import timedelta

import pytest
from django.utils import timezone

from mail_app import actions, jobs
from mail_app.judge import llm_batches as model_judging
from mail_app.judge.batches import judge_all
from mail_app.models import Batch, Lesson, Mail
from mail_app.sources.fetching import check_account
from tests.support.mail import again, bill, imported, in_days, judged, letter, offer
from tests.support.outside import free_port


def ids_in(prompt):
    return [int(found) for found in re.findall(r"^MAIL id=(\d+)", prompt, re.MULTILINE)]


def all_matter(prompt):
    said = {"mark": "matters", "group": "Water", "summary": "Pay", "why": "A bill"}
    return {"mails": [{"id": each, **said, "due-date": str(in_days(3))} for each in ids_in(prompt)]}


def letters(count, text="Hi."):
    return [letter(f"Mail {number}", text) for number in range(count)]


def outcomes():
    return [(batch.outcome, batch.size) for batch in Batch.objects.order_by("pk")]


@pytest.fixture
def model(nadia, model_server):
    actions.set_consent(user=nadia, account_id=None, allowed=True)
    return model_server


@pytest.fixture
def wait(time_machine):
    return lambda **time: time_machine.move_to(timezone.now() + timedelta(**time))


@pytest.mark.parametrize("api", ["openai", "ollama", "anthropic"])
def test_a_models_answer_becomes_the_judgement(nadia, model, settings, api):
    settings.LANGUAGE_MODEL = model.model(api)
    model.answer(all_matter)
    (mail,) = judged(nadia, bill())
    assert (mail.judge, mail.group_label, mail.summary, mail.why) == (
        "tiny",
        "Water",
        "Pay",
        "A bill",
    )
    assert (mail.candidate.due_on, "£118.42" in mail.task.text) == (in_days(3), True)


def test_nothing_is_sent_without_consent_for_that_account_and_host(
    nadia, tom, model, pymap, settings
):
    model.answer(all_matter)
    pymap.deliver(letter("From the account"))
    account = pymap.add_to(nadia)
    check_account(account)
    judge_all(nadia)
    judged(tom, bill())
    settings.LANGUAGE_MODEL = replace(
        model.model(), url=model.url.replace("127.0.0.1", "localhost")
    )
    judged(nadia, bill())
    assert (model.prompts, {mail.judge for mail in Mail.objects.all()}) == ([], {"built-in"})
    actions.set_consent(user=nadia, account_id=account.pk, allowed=True)
    actions.judge_again(mails=Mail.objects.all())
    judge_all(nadia)
    assert [len(ids_in(prompt)) for prompt in model.prompts] == [1]
    assert "From the account" in model.prompts[0]


def test_the_question_has_the_owners_groups_and_standing_lessons_only(nadia, tom, model):
    model.answer(all_matter)
    kept, undone = judged(nadia, offer("Kept"), offer("Undone"))
    (toms,) = judged(tom, offer("Of Tom"))
    for user, mail in [(nadia, kept), (nadia, undone), (tom, toms)]:
        actions.correct_mail(user=user, mail_id=mail.pk, mark="scam warning")
    actions.undo_lesson(user=nadia, lesson_id=Lesson.objects.get(mail=undone).pk)
    judged(nadia, bill())
    assert re.findall(r'^LESSON .*subject="(.*?)"', model.prompts[-1], re.MULTILINE) == ["Kept"]
    assert 'GROUPS\n"Water" 2\n' in model.prompts[-1]


def test_batches_hold_ten_mails_or_what_fits_the_context(nadia, model, settings):
    model.answer(all_matter)
    judged(nadia, *letters(12))
    assert outcomes() == [("judged", 10), ("judged", 2)]
    settings.LANGUAGE_MODEL = model.model(context_tokens=4096)
    mails = judged(nadia, *letters(4, "Many words. " * 200))
    assert {mail.judge for mail in mails} == {"tiny"}
    assert len(model.prompts) > 3
    assert sum(prompt.count("Many") for prompt in model.prompts) == 800


@pytest.mark.parametrize(
    ("fail", "outcome"),
    [
        (lambda server: server.answer({"mails": []}), "out of shape"),
        (lambda server: server.reply(200, b"<html>"), "failed"),
    ],
)
def test_failed_batches_shrink_until_the_built_in_judge_answers(nadia, model, wait, fail, outcome):
    fail(model)
    imported(nadia, *letters(4))
    assert (judge_all(nadia), judge_all(nadia), len(model.prompts)) == (0, 0, 1)
    wait(minutes=2)
    assert judge_all(nadia) == 0
    wait(minutes=6)
    assert judge_all(nadia) == 4
    assert [size for ended, size in outcomes() if ended == outcome] == [4, 3, 1, 1, 1, 1, 1]
    assert all(batch.reason for batch in Batch.objects.filter(outcome=outcome))
    for mail in Mail.objects.all():
        assert (mail.judge, "failed three times" in mail.why) == ("built-in", True)


def test_retry_after_is_honoured_for_all_mail_without_sleeping(nadia, model, wait):
    model.reply(429, {"error": {"code": "rate_limit_exceeded"}}, {"Retry-After": "3600"})
    model.answer(all_matter)
    imported(nadia, *letters(12))
    assert (judge_all(nadia), len(model.prompts), jobs.judge_is_due()) == (0, 1, False)
    wait(minutes=59)
    imported(nadia, bill())
    assert (judge_all(nadia), len(model.prompts)) == (0, 1)
    wait(minutes=2)
    assert judge_all(nadia) == 13
    assert {mail.judge for mail in Mail.objects.all()} == {"tiny"}


def test_a_model_that_is_off_is_tried_three_times_in_all(nadia, model_server, settings, wait):
    settings.LANGUAGE_MODEL = replace(model_server.model(), url=f"http://127.0.0.1:{free_port()}")
    actions.set_consent(user=nadia, account_id=None, allowed=True)
    imported(nadia, *letters(25))
    for _ in range(3):
        judge_all(nadia)
        wait(minutes=6)
    assert outcomes() == [("failed", 10), ("failed", 3), ("failed", 1), ("judged", 25)]


def test_a_batch_is_leased_while_it_is_asked_and_freed_if_its_worker_dies(nadia, model, wait):
    model.answer(all_matter)
    imported(nadia, bill())
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(model_judging.llm, "ask", lambda *_, **__: sys.exit())
        with pytest.raises(SystemExit):
            jobs.judge()
    assert not jobs.judge_is_due()
    wait(minutes=10)
    assert judge_all(nadia) == 1


def test_a_correction_made_while_the_model_thinks_stands(nadia, model, monkeypatch):
    model.answer(all_matter)
    imported(nadia, bill())
    mail, ask = Mail.objects.get(), model_judging.llm.ask

    def corrected_meanwhile(*question, **options):
        actions.correct_mail(user=nadia, mail_id=mail.pk, mark="neither")
        return ask(*question, **options)

    monkeypatch.setattr(model_judging.llm, "ask", corrected_meanwhile)
    judge_all(nadia)
    assert (again(mail).mark, again(mail).summary, again(mail).task) == ("neither", "Pay", None)


def test_the_preview_is_the_question_and_sends_nothing(nadia, as_nadia, model):
    model.answer(all_matter)
    imported(nadia, bill(), offer())
    preview = as_nadia.get("/mail/imported/question/").context["question"].text
    assert model.prompts == []
    judge_all(nadia)
    assert model.prompts == [preview]


def test_nothing_of_a_disabled_members_is_sent(nadia, model):
    imported(nadia, bill())
    nadia.is_active = False
    nadia.save()
    jobs.judge()
    assert (jobs.judge_is_due(), model.prompts) == (False, [])


def test_a_mail_that_breaks_the_built_in_reading_is_paid_for_once(nadia, model, monkeypatch):
    monkeypatch.setattr(model_judging, "task_title", lambda *_: [][0])
    model.answer(all_matter)
    (mail,) = judged(nadia, bill())
    assert (mail.judge, mail.task.text) == ("tiny", f"{mail.who}: {mail.subject}")


def test_a_due_date_that_no_task_could_have_is_left_out(nadia, model):
    said = {"mark": "matters", "due-date": "0001-01-01"}
    model.answer(lambda prompt: {"mails": [{"id": each, **said} for each in ids_in(prompt)]})
    (mail,) = judged(nadia, bill())
    assert actions.make_task(user=nadia, mail_id=mail.pk).subject.due_on is None


def test_a_batch_says_why_it_failed_in_its_owners_language(nadia, model, settings):
    settings.LANGUAGE_MODEL = model.model(context_tokens=2048)
    nadia.language = "ru"
    nadia.save()
    imported(nadia, letter(text="Many words. " * 300))
    judge_all(nadia)
    assert Batch.objects.get().reason == "Вопрос слишком длинный для модели."
