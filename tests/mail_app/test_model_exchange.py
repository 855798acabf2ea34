"""What a language model is told, and which forms of its answer are taken."""

import json
import re

import pytest

from mail_app import actions
from mail_app.judge.batches import judge_all
from mail_app.models import Mail
from mail_app.sources.fetching import check_account
from tests.support.mail import bill, judged


@pytest.fixture
def model(nadia, model_server):
    actions.set_consent(user=nadia, account_id=None, allowed=True)
    return model_server


def all_marked(mark, wrapping="{}"):
    def answer(prompt):
        ids = re.findall(r"^MAIL id=(\d+)", prompt, re.MULTILINE)
        return wrapping.format(json.dumps({"mails": [{"id": int(n), "mark": mark} for n in ids]}))

    return answer


def test_the_question_says_nothing_of_an_account_that_may_not_use_the_model(nadia, model, pymap):
    model.answer(all_marked("matters"))
    pymap.deliver(bill("Your test results"))
    account = pymap.add_to(nadia)
    check_account(account)
    judge_all(nadia)
    actions.correct_mail(user=nadia, mail_id=Mail.objects.get().pk, group="Clinic")
    judged(nadia, bill())
    assert not re.search("test results|Clinic", model.prompts[-1])
    actions.set_consent(user=nadia, account_id=account.pk, allowed=True)
    judged(nadia, bill("Another bill"))
    assert "Your test results" in model.prompts[-1]
    assert '"Clinic" 1' in model.prompts[-1]


@pytest.mark.parametrize("wrapping", ["{}", "```json\n{}\n```", "Here it is:\n```\n{}\n```\n"])
@pytest.mark.parametrize("mark", ["scam Warning", "SCAM_WARNING"])
def test_a_fence_and_other_letter_case_refuse_no_batch(nadia, model, wrapping, mark):
    model.answer(all_marked(mark, wrapping))
    (mail,) = judged(nadia, bill())
    assert (mail.judge, mail.mark) == ("tiny", "scam warning")
