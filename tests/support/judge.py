"""Make mails for the judge's tests and benchmark."""

import gzip
import random
import re
from email.message import EmailMessage
from email.policy import SMTPUTF8

from mail_app.folders import is_junk
from mail_app.judge import Context, Lesson, Mark, features_of, judge, train
from mail_app.message import parse
from tests.support.outside import ROOT

LABELLED = ROOT / "tests" / "data" / "mail"
PASSED = {"Authentication-Results": "mx.home.example; spf=pass; dkim=pass; dmarc=pass"}
FAILED = {"Authentication-Results": "mx.home.example; spf=fail; dkim=none; dmarc=fail"}
MAILING = {"List-Unsubscribe": "<https://lists.example/leave>", "Precedence": "bulk"}
MONDAY = "Mon, 02 Mar 2026 09:00:00 +0000"


def raw_mail(row):
    """The bytes of a mail described as in the labelled sets. Its labels are left out."""
    built = EmailMessage(SMTPUTF8.clone(max_line_length=998))
    for name in ("from", "reply_to", "to", "subject", "date"):
        if row.get(name):
            built[name.replace("_", "-").title()] = row[name]
    for name, value in row.get("headers", {}).items():
        if not name.lower().startswith("content-"):
            built[name] = value
    if row.get("html") and not row.get("text"):
        built.set_content(row["html"], subtype="html")
    else:
        built.set_content(row.get("text") or "")
        if row.get("html"):
            built.add_alternative(row["html"], subtype="html")
    if row.get("ics"):
        built.add_attachment(row["ics"], subtype="calendar", filename="invite.ics")
    for name in row.get("attachments", []):
        built.add_attachment(b"-", "application", "octet-stream", filename=name)
    return built.as_bytes()


def mail(text="", *, sender="Larch Services <info@larch.example>", headers=PASSED, **fields):
    """A parsed mail to Nadia, sent on Monday 2 March 2026 unless it says otherwise."""
    usual = {"to": "Nadia Okafor <nadia@home.example>", "subject": "A note", "date": MONDAY}
    return parse(raw_mail(usual | {"from": sender, "text": text, "headers": headers} | fields))


def calendar_event(start, method="REQUEST"):
    """`start` is what follows DTSTART, such as ":20260310T100000Z"."""
    event = f"BEGIN:VEVENT\nSUMMARY:Planning\nDTSTART{start}\nEND:VEVENT"
    return f"BEGIN:VCALENDAR\nMETHOD:{method}\n{event}\nEND:VCALENDAR\n"


def lesson_on(message, number=1, **changes):
    return Lesson(number, message.sender.address, message.subject, features_of(message), **changes)


def judge_row(row):
    context = Context(junk=is_junk(row["folder"]), date_order=row.get("date_order", "dmy"))
    return judge(parse(raw_mail(row)), context)


def corpus_mails(path):
    """The raw mails of a gzipped mbox whose body lines are all escaped."""
    mails = re.split(rb"(?m)^From .*\n", gzip.decompress(path.read_bytes()))[1:]
    return [re.sub(rb"(?m)^>(>*From )", rb"\1", raw) for raw in mails]


def share(messages, mark, context):
    return sum(judge(message, context).mark is mark for message in messages) / len(messages)


def teach(spam, ham, seed):
    """Correct 50 of each, drawn at random. Gives the taught context and the mails left over."""
    spam, ham = (random.Random(seed).sample(mails, len(mails)) for mails in (spam, ham))
    lessons = [lesson_on(message, mark=Mark.SCAM) for message in spam[:50]]
    lessons += [lesson_on(message, mark=Mark.NEITHER) for message in ham[:50]]
    return Context(experience=train(lessons)), spam[50:], ham[50:]
