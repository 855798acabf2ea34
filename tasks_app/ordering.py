"""Let the database sort by score, so that a page of ten thousand tasks fetches only its own rows.

The points are not written out again here: each step is read off the functions in `ranking`.
"""

from datetime import date, datetime, timedelta
from typing import Any

from django.db.models import Expression, F, Func, IntegerField

from tasks_app import ranking


class _Steps(Func):
    """The points of the first step whose bound the column does not exceed, else `beyond`."""

    output_field = IntegerField()

    def __init__(self, column: str, steps: list[tuple[Any, int]], beyond: int) -> None:
        super().__init__(F(column))
        self.steps, self.beyond = tuple(steps), beyond

    def as_sql(self, compiler: Any, connection: Any, *args: Any, **kwargs: Any) -> Any:
        # Case and When would say the same, and take longer to build than the query takes to run.
        [column] = self.get_source_expressions()
        name, _params = compiler.compile(column)
        cases = "".join(f" WHEN {name} <= %s THEN {points}" for _bound, points in self.steps)
        field = column.output_field
        bounds = [field.get_db_prep_value(bound, connection) for bound, _points in self.steps]
        return f"CASE WHEN {name} IS NULL THEN 0{cases} ELSE {self.beyond} END", bounds


def score(*, now: datetime, today: date) -> Expression:
    days = range(-ranking.MOST_LATE_DAYS, ranking.DAYS_OF_THIS_WEEK + 1)
    due = _Steps(
        "due_on",
        [(today + timedelta(ahead), ranking.due_signal(ahead).points) for ahead in days],
        beyond=ranking.due_signal(days.stop).points,
    )
    weight = _Steps(
        "weight",
        [(level, ranking.weight_signal(level).points) for level in range(ranking.URGENT)],
        beyond=ranking.weight_signal(ranking.URGENT).points,
    )
    weeks = range(ranking.MOST_WEEKS, 0, -1)
    age = _Steps(
        "created_at",
        [(now - ranking.WEEK * count, ranking.age_signal(count).points) for count in weeks],
        beyond=0,
    )
    return Func(due, weight, age, template="(%(expressions)s)", arg_joiner=" + ")
