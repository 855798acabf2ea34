"""What a person's mail wants of its reader, said outright or only hinted, and what is mere news."""

from mail_app.judge import disguises
from mail_app.judge.amounts import AMOUNT
from mail_app.judge.cues import Cue
from mail_app.judge.evidence import Evidence, once
from mail_app.judge.origin import Authentication
from mail_app.judge.reading import Sentence

_BUSINESS = (
    *(Cue.PAY, Cue.OVERDUE, Cue.PAPERWORK, Cue.COLLECT, Cue.DISRUPTION, Cue.CHANGED),
    *(Cue.VISIT, Cue.HOME, Cue.CLUB, Cue.BILL),
)
_SMALL_TALK = frozenset({Cue.COURTESY, Cue.CHAT, Cue.THEIR_DATE, Cue.NO_ACTION, Cue.PAID})


@once
def asks_something(evidence: Evidence) -> bool:
    if not evidence.is_personal:
        # Somebody at a help desk writes from its address.
        requests = evidence.reading.saying(Cue.REQUEST)
        return not evidence.is_mailing and any(e.is_question and e.position for e in requests)
    orders = {Cue.REQUEST}
    # Advertising is all imperatives, so a bare one counts only from somebody who may be known.
    if evidence.authentication is Authentication.PASSED or evidence.is_a_plain_note:
        orders.add(Cue.IMPERATIVE)
    if not _is_only_about_the_writer(evidence):
        orders.add(Cue.OBLIGATION)
    return any(_asks(sentence, orders) for sentence in evidence.reading.sentences)


def shares_news(evidence: Evidence) -> bool:
    """A friend's plans and deadlines are the friend's own, until the reader is brought in."""
    return _is_only_about_the_writer(evidence) and not asks_something(evidence)


def reports_a_mishap(evidence: Evidence) -> bool:
    """Nobody says "your gutter is overflowing" only to pass the time."""
    sentences = evidence.reading.sentences
    return not evidence.is_mailing and any(
        Cue.CONDITION not in each.cues
        and any(map(_involves_the_reader, sentences[max(each.position - 1, 0) : each.position + 1]))
        for each in evidence.reading.saying(Cue.MISHAP)
    )


def names_the_readers_share(evidence: Evidence) -> bool:
    """A person who puts a sum beside "you", or beside a day to meet, means it to be paid."""
    if not (evidence.is_personal and evidence.is_a_plain_note) or evidence.reading.says(Cue.PAID):
        return False
    due = evidence.due
    return any(
        AMOUNT.search(each.text)
        and (_involves_the_reader(each) or (due and due.is_deadline))
        and not each.cues & {Cue.WINDFALL, Cue.COLD_SALES, Cue.OFFER}
        for each in evidence.reading.sentences
    )


def _asks(sentence: Sentence, orders: set[Cue]) -> bool:
    cues = sentence.cues
    if cues & {Cue.SURVEY, Cue.COLD_SALES} and Cue.WRITER not in cues:
        return False
    if sentence.is_question:
        return True
    is_hint = Cue.WANTED in cues and Cue.IMPERATIVE in orders and _involves_the_reader(sentence)
    is_order = is_hint or (bool(cues & orders) and Cue.CONDITION not in cues)
    return (is_order or Cue.INVITATION in cues) and Cue.SCAM_ADVICE not in cues


def _involves_the_reader(sentence: Sentence) -> bool:
    return Cue.READER in sentence.cues and not sentence.cues & _SMALL_TALK


def _is_only_about_the_writer(evidence: Evidence) -> bool:
    reading, message = evidence.reading, evidence.message
    if not evidence.is_personal or reading.says(*_BUSINESS) or message.invitation:
        return False
    return (
        reading.says(Cue.WRITER, Cue.CHAT)
        and not any(map(_involves_the_reader, reading.saying(Cue.READER)))
        and not disguises.writes_from_work(message)
    )
