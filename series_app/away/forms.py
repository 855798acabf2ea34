"""The form of an absence, with a choice for each series, and the form of the review."""

from typing import Any

from django import forms
from django.utils.translation import gettext

from assistant_site.core.models import User
from assistant_site.core.queries import household
from assistant_site.core.web.forms import DateInput
from series_app.away import queries
from series_app.away.queries import MOST_TASKS_AT_ONCE, Affected, CatchUp, Move, Wish
from series_app.detection import Key
from series_app.duty import Choice
from series_app.models import Absence
from series_app.models.absence import CHOICES
from series_app.panel import Question, question_of
from tasks_app.models import Task
from tasks_app.queries import due_between
from tasks_app.sharing import people_on

_MOST_ROWS = 400  # Of each kind, which keeps a form below the number of fields that Django reads.
_MOST_TASKS = 100
_PUT_OFF = "back"


class DaysForm(forms.ModelForm[Absence]):
    class Meta:
        model = Absence
        fields = ("first_on", "last_on")
        widgets = {"first_on": DateInput, "last_on": DateInput}


class WishesForm(forms.Form):
    """A choice for each series that an absence affects."""

    def __init__(self, data: Any, *, user: User, absence: Absence) -> None:
        self.affected = queries.affected_by(user, absence)[:_MOST_ROWS]
        names = {f"series-{one.standing.series.pk}": one for one in self.affected}
        sent = {name: data[name] for name in names if data and name in data}
        self.was_seen_whole = len(sent) == len(names)
        super().__init__({**{name: _value(one.wish) for name, one in names.items()}, **sent})
        members = {member.pk: member for member in household()}
        for name, one in names.items():
            choices = _choices(one, [members[pk] for pk in sorted(one.others)])
            self.fields[name] = forms.ChoiceField(choices=choices)

    @property
    def rows(self) -> list[tuple[Affected, forms.BoundField]]:
        return list(zip(self.affected, self, strict=True))

    @property
    def wishes(self) -> dict[int, Wish]:
        wishes = {}
        for one, field in self.rows:
            choice, _colon, cover = self.cleaned_data[field.name].partition(":")
            wishes[one.standing.series.pk] = Wish(Choice(choice), int(cover) if cover else None)
        return wishes


class TasksForm(forms.Form):
    """A choice for each task that falls due during an absence. An empty one leaves it alone."""

    def __init__(self, data: Any, *, user: User, absence: Absence) -> None:
        super().__init__(data or {})
        due = due_between(user, absence.first_on, absence.last_on)
        due = due.prefetch_related("task_list__owner", "task_list__memberships__member")
        self.tasks = list(due[:_MOST_TASKS])
        for task in self.tasks:
            choices = {"": CHOICES[Choice.KEEP], _PUT_OFF: gettext("Move to my first day back")}
            for member in people_on(task.task_list) if task.task_list else ():
                if member != user:
                    choices[str(member.pk)] = gettext("Hand over to %(name)s") % {"name": member}
            self.fields[f"task-{task.pk}"] = forms.ChoiceField(choices=choices, required=False)

    @property
    def rows(self) -> list[tuple[Task, forms.BoundField]]:
        return list(zip(self.tasks, self, strict=True))

    @property
    def put_off(self) -> list[int]:
        return [task.pk for task, field in self.rows if field.data == _PUT_OFF]

    @property
    def handed_over(self) -> dict[int, int]:
        chosen = {task.pk: self.cleaned_data[field.name] for task, field in self.rows}
        return {task_id: int(member) for task_id, member in chosen.items() if member.isdigit()}


class ReviewForm(forms.Form):
    """A choice for each series that is due and each late task. An empty one leaves it alone."""

    def __init__(self, data: Any, *, user: User) -> None:
        super().__init__(data)
        today = user.today()
        asked = (question_of(standing, today) for standing in queries.piled_up(user)[:_MOST_ROWS])
        self.questions = {f"series-{question.key}": question for question in asked if question}
        self.tasks = {f"task-{task.pk}": task for task in queries.late_tasks(user)[:_MOST_ROWS]}
        for name, question in self.questions.items():
            self._add(name, _catch_ups(question), _suggested(question))
        moves = {
            Move.TODAY: gettext("Move to today"),
            Move.NEXT_WEEK: gettext("In a week"),
            Move.DONE: gettext("Already done"),
            Move.DROP: gettext("Drop it"),
        }
        for name in self.tasks:
            self._add(name, moves, Move.TODAY)

    @property
    def series_rows(self) -> list[tuple[Question, forms.BoundField]]:
        return [(question, self[name]) for name, question in self.questions.items()]

    @property
    def task_rows(self) -> list[tuple[Task, forms.BoundField]]:
        return [(task, self[name]) for name, task in self.tasks.items()]

    @property
    def catch_ups(self) -> dict[Key, CatchUp]:
        sent = self.cleaned_data
        return {one.key: CatchUp(sent[name]) for name, one in self.questions.items() if sent[name]}

    @property
    def moves(self) -> dict[int, Move]:
        sent = self.cleaned_data
        return {task.pk: Move(sent[name]) for name, task in self.tasks.items() if sent[name]}

    def _add(self, name: str, choices: dict[Any, str], initial: str) -> None:
        choices = {**choices, "": gettext("Leave it")}
        self.fields[name] = forms.ChoiceField(choices=choices, initial=initial, required=False)


def _value(wish: Wish) -> str:
    return f"{wish.choice}:{wish.cover_id}" if wish.cover_id else wish.choice.value


def _choices(one: Affected, others: list[User]) -> dict[str, Any]:
    """Return the choices that mean something for a series, in the words that fit it."""
    duty, choices = one.standing.duty, dict[str, Any](CHOICES)
    if not others:
        del choices[Choice.HAND_OVER]
        return choices
    if duty.assignee in {None, *one.others}:
        choices[Choice.SKIP] = gettext("Skip if nobody is at home")
    if duty.takers:
        choices[Choice.HAND_OVER] = gettext("Pass my turns on")
        if one.wish.choice is not Choice.KEEP:  # Turns pass over whoever is away in any case.
            del choices[Choice.KEEP]
        return choices
    to_member = gettext("Hand over to %(name)s")
    if len(others) == 1 and not one.wish.cover_id:
        return choices | {Choice.HAND_OVER: to_member % {"name": others[0]}}
    choices[Choice.HAND_OVER] = gettext("Hand over to anyone at home")
    return choices | {
        _value(Wish(Choice.HAND_OVER, other.pk)): to_member % {"name": other} for other in others
    }


def _catch_ups(question: Question) -> dict[CatchUp, str]:
    choices = {CatchUp.LATEST: gettext("One task, for today")}
    if question.missed < MOST_TASKS_AT_ONCE:
        each = (
            gettext("A task for each date") if question.missed else gettext("A task, on its date")
        )
        choices[CatchUp.EACH] = each
    return choices | {
        CatchUp.DONE: gettext("Already done"),
        CatchUp.SKIP: gettext("Skip them all") if question.missed else gettext("Skip it"),
    }


def _suggested(question: Question) -> str:
    """An everyday chore needs one open task. Any other series is owed each of its dates."""
    if question.standing.can_lapse:
        return CatchUp.SKIP if question.standing.facts.task_is_open else CatchUp.LATEST
    return CatchUp.EACH if question.missed < MOST_TASKS_AT_ONCE else ""
