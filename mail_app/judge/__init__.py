"""The built-in judge: offline, with no model, and able to say why. Imports no Django."""

from mail_app.judge.assessment import assess
from mail_app.judge.decision import Context, decide, features_of, judge, needs_no_task, task_title
from mail_app.judge.groups import Group
from mail_app.judge.history import SenderHistory
from mail_app.judge.lessons import Experience, train
from mail_app.judge.verdict import Lesson, Mark, Request, Verdict

__all__ = [
    "Context",
    "Experience",
    "Group",
    "Lesson",
    "Mark",
    "Request",
    "SenderHistory",
    "Verdict",
    "assess",
    "decide",
    "features_of",
    "judge",
    "needs_no_task",
    "task_title",
    "train",
]
