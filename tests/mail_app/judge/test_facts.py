"""What a mail's sender, recipients and links show, whatever its words."""

import pytest

from mail_app.judge.facts import Fact, facts_of
from tests.support.judge import mail

PAGES = " ".join(f"https://larch.example/{page}" for page in range(6))
BUTTONS = '<a href="https://a.example/x">Claim</a> <a href="https://a.example/x">Unsubscribe</a>'


@pytest.mark.parametrize(
    ("fact", "fields", "holds"),
    [
        (Fact.ALL_OF_A_PIECE, {"text": PAGES}, True),
        (Fact.ALL_OF_A_PIECE, {"text": "https://other.example/"}, False),
        (Fact.ALL_OF_A_PIECE, {"sender": "Larch <info@larch-verify.example>"}, False),
        (Fact.ALL_OF_A_PIECE, {"sender": "PayPal <info@paypalcare.example>"}, False),
        (Fact.MANY_DESTINATIONS, {"text": PAGES}, True),
        (Fact.ONE_DESTINATION, {"html": BUTTONS}, True),
        (Fact.ONE_DESTINATION, {"text": PAGES}, False),
        (Fact.UNADDRESSED, {"to": "undisclosed-recipients:;"}, True),
        (Fact.UNADDRESSED, {}, False),
        (Fact.OBSCURE_LINK, {"text": "https://storage.googleapis.com/b/page"}, True),
        (Fact.OBSCURE_LINK, {"text": "https://myweb.app/"}, False),
        (Fact.THROW_AWAY_MAILBOX, {"sender": "Bank <info@h4k9x2.example>"}, True),
        (Fact.THROW_AWAY_MAILBOX, {"sender": "Bank <info@deutschlandfunk.example>"}, False),
        (Fact.NAME_UNLIKE_ADDRESS, {"sender": "🎁 Oak Bank <info@florist.example>"}, True),
        (Fact.NAME_UNLIKE_ADDRESS, {"sender": "Lumo <info@florist.example>"}, True),
        (Fact.NAME_UNLIKE_ADDRESS, {"sender": "Водоканал <info@water.example>"}, False),
    ],
)
def test_a_fact_holds_only_where_the_mail_shows_it(fact, fields, holds):
    assert (fact in facts_of(mail(**fields), junk=False)) is holds
