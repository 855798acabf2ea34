"""Judge one mail: by its signals, then by the owner's lessons, then by the learner."""

from dataclasses import dataclass, field
from datetime import date

from mail_app.judge.evidence import Evidence
from mail_app.judge.features import Features, extract
from mail_app.judge.groups import Group, choose_group
from mail_app.judge.history import SenderHistory
from mail_app.judge.lessons import Experience, Precedent, train
from mail_app.judge.needs import MATTERS_POINTS, need_findings
from mail_app.judge.origin import Authentication
from mail_app.judge.payments import is_receipt
from mail_app.judge.scams import DOUBTFUL_POINTS, WARNING_POINTS, scam_findings
from mail_app.judge.signals import Finding, total
from mail_app.judge.summary import name_task, shorten, summarise
from mail_app.judge.verdict import Lesson, Mark, Verdict
from mail_app.judge.wording import phrase, sentence_of
from mail_app.message import Message

_MOST_REASONS = 3
_REASON_RANGE = 3.5
_QUOTED_SUBJECT_LENGTH = 60
# Signals this far from the line outrank a lesson on a different kind of mail from the sender.
_CLEAR_MARGIN = 1.5
# Findings that add nothing to a reason which names one of these others.
_ECHOES = {
    "names_a_day": {"deadline", "names_an_hour"},
    "rushes_a_stranger": {"failed_authentication"},
    "lures_to_a_link": {"failed_authentication", "has_disguised_link"},
}


@dataclass(frozen=True)
class Context:
    junk: bool = False
    date_order: str = "dmy"
    language: str = "en"
    experience: Experience = field(default_factory=lambda: train([]))
    history: SenderHistory = field(default_factory=SenderHistory)


@dataclass(frozen=True)
class _Opinion:
    """What the signals alone say, and which of them say it."""

    mark: Mark
    findings: list[Finding]
    is_clear: bool

    @property
    def reasons(self) -> list[str]:
        """The findings worth naming: not those far weaker than the first, nor echoes of it."""
        least = abs(self.findings[0].points) / _REASON_RANGE if self.findings else 0
        names = [finding.name for finding in self.findings if abs(finding.points) >= least]
        return [name for name in names if _ECHOES.get(name, set()).isdisjoint(names)]


def judge(message: Message, context: Context) -> Verdict:
    evidence, language = Evidence(message, context.junk, context.date_order), context.language
    opinion, features = _weigh(evidence), extract(evidence)
    precedents = context.experience.precedents(message.sender, features)
    lesson = next((p.lesson for p in precedents if _sets_mark(p, opinion, evidence)), None)
    if lesson and lesson.mark:
        subject = shorten(lesson.subject or lesson.sender, _QUOTED_SUBJECT_LENGTH)
        mark, why = Mark(lesson.mark), phrase(language, "notes", "lesson").format(subject=subject)
    elif learned := _learned(context.experience, features, opinion, evidence):
        mark, why = learned, phrase(language, "notes", "learner")
    else:
        mark = opinion.mark
        why = sentence_of(language, opinion.reasons[:_MOST_REASONS] or ["nothing_asked"])
    if message.limit:
        why += " " + phrase(language, "notes", message.limit)

    due_on = _due_on(evidence, [each.lesson for each in precedents if each.is_similar])
    group, group_key = _group(evidence, mark, opinion, precedents, language)
    makes_no_task = mark is Mark.SCAM or is_receipt(evidence)
    return Verdict(
        mark=mark,
        group=group,
        group_key=group_key,
        summary=summarise(evidence, opinion.reasons, mark),
        why=why,
        due_on=due_on if mark is Mark.MATTERS else None,
        due_if_it_matters=due_on,
        task_title="" if makes_no_task else name_task(evidence, language),
        features=features.pack(),
        lesson_id=lesson.id if lesson else None,
    )


def features_of(message: Message) -> bytes:
    """The features to store for a mail that another judge has judged."""
    return extract(Evidence(message)).pack()


def task_title(message: Message, language: str) -> str:
    """A name for the mail's task, whoever decided that it needs one. Never empty."""
    return name_task(Evidence(message), language)


def needs_no_task(message: Message) -> bool:
    """True for a receipt or the notice of an automatic payment."""
    return is_receipt(Evidence(message))


def _weigh(evidence: Evidence) -> _Opinion:
    suspicions = scam_findings(evidence)
    findings = need_findings(evidence)
    margin = total(findings) - MATTERS_POINTS
    if total(suspicions) >= (WARNING_POINTS if margin < 0 else DOUBTFUL_POINTS):
        against = sorted((f for f in suspicions if f.points > 0), key=lambda f: -f.points)
        return _Opinion(Mark.SCAM, against, is_clear=True)
    if margin < 0:
        quiet = [finding for finding in findings if finding.points < 0]
        return _Opinion(Mark.NEITHER, quiet, total(quiet) <= -2 * _CLEAR_MARGIN)
    return _Opinion(Mark.MATTERS, [f for f in findings if f.points > 0], margin >= _CLEAR_MARGIN)


def _sets_mark(precedent: Precedent, opinion: _Opinion, evidence: Evidence) -> bool:
    if not precedent.lesson.mark:
        return False
    mark = Mark(precedent.lesson.mark)
    if mark is Mark.SCAM:
        # A forgery says nothing against the sender whose address it borrowed.
        is_proven = evidence.authentication is Authentication.PASSED
        return precedent.was_authenticated or not is_proven
    if _trusts_a_forgery(mark, opinion, evidence):
        return False
    return precedent.is_similar or not opinion.is_clear


def _trusts_a_forgery(mark: Mark, opinion: _Opinion, evidence: Evidence) -> bool:
    trusts = mark is Mark.MATTERS or opinion.mark is Mark.SCAM
    return trusts and evidence.authentication in (Authentication.FAILED, Authentication.FORWARDED)


def _learned(
    experience: Experience, features: Features, opinion: _Opinion, evidence: Evidence
) -> Mark | None:
    mark = experience.learner.predict(features)
    if mark is None or mark is opinion.mark:
        return None
    if mark is not Mark.SCAM and _trusts_a_forgery(mark, opinion, evidence):
        return None
    # Hiding a mail, or doubting a plain need, takes more than a general resemblance.
    is_grave = mark is Mark.NEITHER or (opinion.mark is not Mark.NEITHER and opinion.is_clear)
    return None if is_grave and not experience.learner.has_seen_the_like(features, mark) else mark


def _group(
    evidence: Evidence, mark: Mark, opinion: _Opinion, precedents: list[Precedent], language: str
) -> tuple[str, str]:
    """The label and, for a built-in group, its key."""
    for lesson, is_similar, _ in precedents:
        if lesson.group is not None and (is_similar or mark is not Mark.SCAM):
            return lesson.group, ""
    group = Group.SCAMS if mark is Mark.SCAM else choose_group(evidence, opinion.findings)
    return (phrase(language, "groups", group), group.value) if group else ("", "")


def _due_on(evidence: Evidence, similar: list[Lesson]) -> date | None:
    taught = (lesson.has_due_date for lesson in similar if lesson.has_due_date is not None)
    return evidence.due.day if next(taught, True) and evidence.due else None
