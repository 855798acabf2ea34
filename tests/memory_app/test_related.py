"""Invented and model-labelled: which of a household's notes belong beside a task or a mail."""

from memory_app import queries
from tests.support.memory import note

NOTES = {
    "boiler": "Boiler engineer: Sam Okafor, 07700 900412",
    "club": "Book club meets on the first Thursday",
    "garage": "The car's annual service is done at Hill Garage",
    "meter": "Water meter is in the cellar, left of the stairs",
    "ferns": "Ferns want rainwater and no direct sun",
    "house": "House insurance is with Harbour Mutual",
    "dentist": "Dentist: Dr Rao at Mill Lane",
    "priya": "Call Priya only after six; she works nights",
    "order": "Order KT-20471 is the desk lamp",
    "school": "Leo's class teacher is Ms Ferreira",
    "сантехник": "Сантехник Виктор, телефон 555-0142",
    "钥匙": "备用钥匙放在邻居王阿姨家里",
}
EXPECTED = {
    "Book the boiler service": ["boiler"],
    "Book a table for Thursday": [],
    "Water the ferns": ["ferns"],
    "Send the water meter reading": ["meter"],
    "Renew travel insurance": [],
    "Ring the dentist about the crown": ["dentist"],
    "Return the ladder to Priya": ["priya"],
    "Call the bank": [],
    "Buy sun cream": [],
    "Sweep the cellar steps": [],
    "Вызвать сантехника": ["сантехник"],
    "Купить телефон для мамы": [],
    "去邻居家拿备用钥匙": ["钥匙"],
    "Your parcel is delayed\nKT-20471 will now arrive on Monday, the courier says.": ["order"],
    "Harbour Mutual: your policy\nThe house insurance premium rises in March.": ["house"],
    "Summer sale\nHalf price on sun hats, garden chairs and house plants this week.": [],
    "": [],
}


def test_only_memories_that_clearly_bear_on_a_text_are_related(nadia, tom):
    names = {note(nadia, text): name for name, text in NOTES.items()}
    related = {
        text: [names[hit.memory] for hit in queries.related(nadia, text)] for text in EXPECTED
    }
    assert related == EXPECTED
    assert queries.related(tom, "Book the boiler service") == []


def test_a_word_that_runs_through_many_memories_relates_none(nadia):
    for number in range(12):
        note(nadia, f"Tom keeps box {number} upstairs")
    assert queries.related(nadia, "Call Tom") == []


def test_a_long_note_on_the_topic_is_shown_and_an_index_that_links_to_it_is_not(nadia):
    note(nadia, "Index\n\n[[Boiler]], [[Loft]]")
    short = note(nadia, "Boiler oil")
    long = note(nadia, "# Boiler\n\n" + " ".join(f"part{number}" for number in range(200)))
    assert [hit.memory for hit in queries.related(nadia, "boiler service")] == [short, long]
