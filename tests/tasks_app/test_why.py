import pytest
from django.urls import reverse
from lxml import html

from tasks_app import actions


@pytest.mark.parametrize(
    ("language", "words"),
    [
        ("en", ["Due today", "Marked urgent"]),
        ("ru", ["Срок сегодня", "Отмечено как срочное"]),
    ],
)
def test_why_shows_each_part_of_the_score_and_their_sum(nadia, client_of, language, words):
    nadia.language = language
    nadia.save()
    task = actions.add_task(user=nadia, text="Rent", due_on=nadia.today(), weight=3).subject
    for url in (reverse("today:reason", args=[task.pk]), task.get_absolute_url()):
        [why] = html.fromstring(client_of(nadia).get(url).content.decode()).find_class("why")
        assert why.xpath(".//dt/text()")[:2] == words
        assert why.xpath(".//dd/text()") == ["60", "45", "105"]
        assert why.xpath(".//rect/@x") == ["0", "60"]
