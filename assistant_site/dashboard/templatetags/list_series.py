"""The series on a list's page, which tasks_app may not import."""

from dataclasses import dataclass
from datetime import date

from django import template

from assistant_site.core.models import User
from series_app.detection import Key, State
from series_app.models import Series
from series_app.queries import standings, visible_series
from tasks_app.models import TaskList
from tasks_app.sharing import people_on

register = template.Library()


@dataclass(frozen=True)
class Chore:
    series: Series
    next_on: date | None
    days_late: int
    holder: User | None  # The member whose job the next date is.
    due_key: Key | None  # Set once its date has come.


@register.simple_tag(takes_context=True)
def series_on(context: template.RequestContext, task_list: TaskList) -> dict[str, list[Chore]]:
    """Return a list's active series by their next date: those late for others, and the rest."""
    user = context["user"]
    today, people = user.today(), {member.pk: member for member in people_on(task_list)}
    running = standings(visible_series(user).filter(task_list=task_list).exclude(state=State.ENDED))
    found = [standing for standing in running if standing.state is State.ACTIVE]
    chores: dict[str, list[Chore]] = {"late": [], "others": []}
    for standing in sorted(found, key=lambda one: (one.next_on or date.max, one.series.pk)):
        days_late = max((today - (standing.next_on or today)).days, 0)
        holder_id = standing.holder(today) if standing.duty.people else standing.series.assignee_id
        holder = people.get(holder_id or 0)
        group = "late" if days_late and holder not in (None, user) else "others"
        due_key = standing.key if standing.key and standing.key.day <= today else None
        chores[group].append(Chore(standing.series, standing.next_on, days_late, holder, due_key))
    return chores
