"""Judge one mail: by the owner's lessons, then by the learner, then by the trained models."""

from dataclasses import dataclass, field

from mail_app.judge import quotes
from mail_app.judge.assessment import Assessment
from mail_app.judge.attached import is_only_settled_bills
from mail_app.judge.classifier import Models, shipped_models
from mail_app.judge.facts import SUSPICIOUS, Fact
from mail_app.judge.features import Features, extract
from mail_app.judge.groups import AUTOMATIC_PAYMENT, Group, group_of, kind_of
from mail_app.judge.history import SenderHistory, SenderStanding, standing_of
from mail_app.judge.learner import Learner
from mail_app.judge.lessons import Experience, Precedent, train
from mail_app.judge.opinion import Doubt, Opinion, credit_of, may_matter, opinion_of
from mail_app.judge.origin import Authentication, authentication
from mail_app.judge.reading import Reading, read
from mail_app.judge.renewals import renews_by_itself
from mail_app.judge.requests import Action, Ask, asks_of
from mail_app.judge.verdict import Mark, Request, Verdict
from mail_app.judge.wording import Wording, wording
from mail_app.message import Message

_MOST_FACTS = 2
# Below this chance of a scam, the warnings that the owner has taught can outweigh the models'.
_FIRM_WARNING = 0.75
_QUIET_FACTS = (Fact.DISCUSSION, Fact.AUTO_REPLY, Fact.BULK)


@dataclass(frozen=True)
class Context:
    junk: bool = False
    date_order: str = "dmy"
    language: str = "en"
    experience: Experience = field(default_factory=lambda: train([]))
    history: SenderHistory = field(default_factory=SenderHistory)


def judge(message: Message, context: Context, models: Models | None = None) -> Verdict:
    """Return the verdict on a mail. `models` stands in for the shipped ones, to measure others."""
    reading = read(message, junk=context.junk, date_order=context.date_order)
    return decide(Assessment(reading, models or shipped_models()), context)


def decide(assessment: Assessment, context: Context) -> Verdict:
    """Return the verdict on a mail that has been read in this context."""
    reading, message = assessment.reading, assessment.reading.message
    words = wording(context.language)
    asks, features, proof = asks_of(assessment), extract(reading), authentication(message)
    standing = standing_of(context.history, proof)
    opinion = opinion_of(assessment, standing, asks)

    precedents = context.experience.precedents(message.sender, features)
    lesson = next((each.lesson for each in precedents if _sets_mark(each, opinion, proof)), None)
    if lesson and lesson.mark:
        mark, doubt = Mark(lesson.mark), None
        reasons = [words.lesson(lesson.subject or lesson.sender)]
    elif learned := _learned(context.experience.learner, features, opinion, assessment, proof):
        mark, doubt, reasons = learned, None, [words.learner()]
    else:
        mark, doubt = opinion.mark, opinion.doubt
        reasons = _reasons(assessment, opinion, asks[0], standing, context)
    if message.limit:
        reasons.append(words.limit(message.limit))

    requests = _requests(asks, reading, words, are_dated=_keeps_due_dates(precedents))
    is_suspect = mark is Mark.SCAM or doubt is Doubt.WHETHER_IT_IS_HONEST
    group, group_key = _group(assessment, mark, precedents, words)
    return Verdict(
        mark=mark,
        group=group,
        group_key=group_key,
        summary=_summary(assessment, mark, asks[0]),
        why=" ".join(filter(None, reasons)),
        due_on=requests[0].due_on if mark is Mark.MATTERS else None,
        due_if_it_matters=requests[0].due_on,
        task_title="" if is_suspect or needs_no_task(assessment) else requests[0].title,
        features=features.pack(),
        lesson_id=lesson.id if lesson else None,
        requests=requests if mark is Mark.MATTERS and not is_suspect else (),
        is_unsure=mark is Mark.MATTERS and doubt is not None,
    )


def features_of(message: Message) -> bytes:
    """Return the features to store for a mail that another judge has judged."""
    return extract(read(message)).pack()


def task_title(assessment: Assessment, language: str) -> str:
    """Return a name for the mail's task, whoever decided that it needs one. It is never empty."""
    return wording(language).title(asks_of(assessment)[0], assessment.reading)


def needs_no_task(assessment: Assessment) -> bool:
    """Return True for a receipt, or the notice of an automatic payment or renewal."""
    if renews_by_itself(assessment.reading) and asks_of(assessment)[0].action is Action.RENEW:
        return True
    is_of_the_kind = kind_of(assessment) in (Group.RECEIPTS, AUTOMATIC_PAYMENT)
    return (is_of_the_kind and not may_matter(assessment)) or is_only_settled_bills(assessment)


def _reasons(
    assessment: Assessment, opinion: Opinion, first: Ask, standing: SenderStanding, context: Context
) -> list[str]:
    """Return the sentences that explain the models' own mark."""
    reading, words = assessment.reading, wording(context.language)
    past = words.standing(standing, reading.message.sender, context.history)
    if opinion.mark is Mark.NEITHER:
        facts = [fact for fact in _QUIET_FACTS if fact in reading.facts]
        return [words.asks_nothing(quotes.reassurance(reading)), *words.facts(facts[:1])]
    if opinion.mark is Mark.SCAM:
        lure = quotes.lure(assessment)
        finding = words.doubt(opinion.doubt, lure) if opinion.doubt else words.lures(lure)
    elif opinion.doubt:
        finding = words.doubt(opinion.doubt, first.sentence)
    else:
        finding = words.asks(first)
    if opinion.mark is Mark.MATTERS and opinion.doubt is not Doubt.WHETHER_IT_IS_HONEST:
        return [finding, past if opinion.is_vouched_for else ""]
    against = [past] if standing in (SenderStanding.NAMESAKE, SenderStanding.STRANGER) else []
    against += words.facts(fact for fact in SUSPICIOUS if fact in reading.facts)
    return [finding, *against[:_MOST_FACTS]]


def _summary(assessment: Assessment, mark: Mark, first: Ask) -> str:
    reading = assessment.reading
    if mark is Mark.NEITHER:
        return quotes.summary_of(reading, quotes.first_statement(reading))
    sentence = quotes.lure(assessment) if mark is Mark.SCAM else first.sentence
    return quotes.summary_of(reading, sentence)


def _requests(
    asks: list[Ask], reading: Reading, words: Wording, *, are_dated: bool
) -> tuple[Request, ...]:
    return tuple(
        Request(
            title=words.title(ask, reading),
            quote=ask.sentence.text,
            due_on=ask.due_on if are_dated else None,
            due_time=ask.due_time if are_dated else None,
            amount=ask.amount,
            attachment=ask.sentence.attachment,
            action=ask.action.value,
        )
        for ask in asks
    )


def _sets_mark(precedent: Precedent, opinion: Opinion, proof: Authentication) -> bool:
    if not precedent.lesson.mark:
        return False
    mark = Mark(precedent.lesson.mark)
    if mark is Mark.SCAM:
        # A forgery says nothing against the sender whose address it borrowed.
        return precedent.was_authenticated or proof is not Authentication.PASSED
    if _trusts_a_forgery(mark, opinion, proof):
        return False
    return precedent.is_similar or not opinion.is_clear


def _trusts_a_forgery(mark: Mark, opinion: Opinion, proof: Authentication) -> bool:
    trusts = mark is Mark.MATTERS or opinion.mark is Mark.SCAM
    return trusts and proof in (Authentication.FAILED, Authentication.FORWARDED)


def _learned(
    learner: Learner,
    features: Features,
    opinion: Opinion,
    assessment: Assessment,
    proof: Authentication,
) -> Mark | None:
    mark = learner.predict(features, credit_of(assessment))
    if mark is None or mark is opinion.mark:
        return None
    if mark is not Mark.SCAM and _trusts_a_forgery(mark, opinion, proof):
        return None
    is_weak_warning = opinion.mark is Mark.SCAM and assessment.scam < _FIRM_WARNING
    if is_weak_warning and mark is Mark.NEITHER and learner.rules_out(features, Mark.SCAM):
        return mark
    # Hiding a mail, or doubting a plain need, takes more than a general resemblance.
    is_grave = mark is Mark.NEITHER or (opinion.mark is not Mark.NEITHER and opinion.is_clear)
    return None if is_grave and not learner.has_seen_the_like(features, mark) else mark


def _group(
    assessment: Assessment, mark: Mark, precedents: list[Precedent], words: Wording
) -> tuple[str, str]:
    """Return the label and, for a built-in group, its key."""
    for lesson, is_similar, _ in precedents:
        if lesson.group is not None and (is_similar or mark is not Mark.SCAM):
            return lesson.group, ""
    group = Group.SCAMS if mark is Mark.SCAM else group_of(kind_of(assessment))
    return (words.group(group), group.value) if group else ("", "")


def _keeps_due_dates(precedents: list[Precedent]) -> bool:
    """Return False if the owner last cleared the due date of a similar mail."""
    taught = (each.lesson.has_due_date for each in precedents if each.is_similar)
    return next((has_due_date for has_due_date in taught if has_due_date is not None), True)
