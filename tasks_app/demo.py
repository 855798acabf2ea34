"""The invented household's tasks."""

from datetime import time, timedelta

from django.core.files.base import ContentFile
from django.utils import timezone

from assistant_site.core.models import User
from assistant_site.core.queries import household
from tasks_app import actions
from tasks_app.files import task_files
from tasks_app.models import Source, Task, TaskList

# Text, days until it is due, weight, list, weeks since it was added.
_TASKS = (
    ("Pay the council tax", -2, 0, "Home", 1),
    ("Send Ana the lease scan", 0, 0, "", 0),
    ("Book the boiler service", 1, 0, "Home", 0),
    ("Renew passport", 4, 1, "", 2),
    ("Order printer ink", 6, 0, "Shopping", 0),
    ("Return the library books", 3, 0, "Kids", 0),
    ("Fix the gate latch", None, 1, "Home", 1),
    ("Plan the spring trip", 30, 0, "", 0),
    ("Sort the photo backup", None, 0, "", 5),
    ("Ask about piano lessons", None, 0, "", 0),
)


def fill(user: User) -> None:
    today, others = user.today(), list(household().exclude(pk=user.pk))
    home = actions.add_list(user=user, name="Home", members=others).subject
    shopping = actions.add_list(user=user, name="Shopping", is_checklist=True, members=others)
    made = {}
    for text, days, weight, list_name, weeks in _TASKS:
        made[text] = task = actions.add_task(
            user=user,
            text=text,
            due_on=None if days is None else today + timedelta(days),
            weight=weight,
            task_list=actions.list_named(user=user, name=list_name) if list_name else None,
        ).subject
        Task.objects.filter(pk=task.pk).update(created_at=timezone.now() - timedelta(weeks=weeks))
    actions.edit_task(user=user, task_id=made["Send Ana the lease scan"].pk, due_time=time(17, 15))
    passport = made["Renew passport"]
    notes = "Needs **two** photos and the old passport.\n\n- The booth at the station takes cards"
    actions.edit_task(user=user, task_id=passport.pk, notes=notes, tags=["errand"])
    measures = ContentFile(b"Latch: 150 mm, left-hand. Screws: 4 x 30 mm.\n", "Measurements.txt")
    task_files.add(user=user, holder_id=made["Fix the gate latch"].pk, files=[measures])
    photos = actions.add_task(user=user, text="Have photos taken", parent=passport).subject
    actions.finish_task(user=user, task_id=photos.pk)
    for text in ("Fill in the form", "Post it"):
        actions.add_task(user=user, text=text, parent=passport)
    actions.add_task(user=user, text="Swap the winter tyres", hidden_until=today + timedelta(60))
    actions.add_task(user=user, text="Buy dishwasher salt", candidate=True, source=Source.PROGRAM)
    actions.add_task(
        user=user,
        text="Take the cat to the vet",
        due_on=today + timedelta(9),
        due_time=time(16, 30),
        remind_before=30,
        task_list=home,
        assignee=others[0] if others else None,
    )
    _share_the_work(user, others[0] if others else user, home, shopping.subject)


def _share_the_work(user: User, other: User, home: TaskList, shopping: TaskList) -> None:
    for text in ("Milk", "Eggs", "Bananas", "Dishwasher tablets"):
        actions.add_task(user=user, text=text, task_list=shopping)
    actions.add_task(user=user, text="Cat litter", task_list=shopping, assignee=other)
    late = user.today() - timedelta(3)
    actions.add_task(
        user=user, text="Clear the gutter", task_list=home, assignee=other, due_on=late
    )
    for text, task_list, doer, days_ago in (
        ("Bread", shopping, other, 0),
        ("Coffee", shopping, user, 0),
        ("Descale the kettle", home, other, 0),
        ("Oil the hinges", home, user, 2),
        ("Take the bottles back", home, other, 4),
    ):
        task = actions.add_task(user=user, text=text, task_list=task_list).subject
        actions.finish_task(user=doer, task_id=task.pk)
        then = timezone.now() - timedelta(days_ago)
        Task.objects.filter(pk=task.pk).update(created_at=then, closed_at=then)
