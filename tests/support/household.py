"""An invented household of any size, written in bulk: years of tasks, series, memories and mail.

Words have Zipf's frequencies. All rows are Nadia's to see, and a tenth of the tasks and series are
on a list of Tom's. The same size always gives the same rows, dated from today.
"""

import random
from dataclasses import astuple, dataclass
from datetime import time, timedelta
from itertools import accumulate, cycle, islice

from django.db import connection, transaction
from django.utils import timezone

from assistant_site.core.models import HistoryEntry, HistoryReader
from mail_app.judge import Mark
from mail_app.models import Group, Mail
from mail_app.search import index_headings
from memory_app.models import Category, Kind, Memory
from memory_app.search import index
from series_app import rrule
from series_app.models import Occurrence, OccurrenceStatus, Series
from tasks_app.models import CLOSED, Membership, Source, Status, Task, TaskList
from tests.support.household_pages import WORDS

DAYS = 5 * 365
RULES = [
    *("FREQ=DAILY;INTERVAL=10", "FREQ=WEEKLY", "FREQ=WEEKLY;BYDAY=MO,TH", "FREQ=WEEKLY;INTERVAL=2"),
    *("FREQ=MONTHLY", "FREQ=MONTHLY;BYMONTHDAY=-1", "FREQ=MONTHLY;BYDAY=2TU"),
    *("FREQ=MONTHLY;INTERVAL=3", "FREQ=YEARLY", "FREQ=YEARLY"),
]
_DISTINCT = 2_000  # Of old tasks, mails and history. The rest are copies on other dates.
_STOP_WORDS = 50  # The commonest ranks, which in real text no one searches for.
_FREQUENCIES = list(accumulate(1 / (_STOP_WORDS + rank) for rank in range(len(WORDS))))


@dataclass(frozen=True)
class Size:
    open_tasks: int = 300
    closed_tasks: int = 5_000
    series: int = 50
    memories: int = 5_000
    mails: int = 20_000

    def times(self, factor):
        return Size(*(round(count * factor) for count in astuple(self)))


def fill(nadia, tom, size):
    with transaction.atomic():
        household = _Household(nadia, tom)
        household.add_tasks(size.open_tasks, size.closed_tasks)
        household.add_series(size.series)
        household.add_memories(size.memories)
        household.add_mails(size.mails)
        household.add_history(size.open_tasks + size.closed_tasks)


def _store(model, rows):
    return [row.pk for row in model.objects.bulk_create(rows)]


def _store_past(model, make, moments, *dated, unique="import_key"):
    """A row for each moment. Copying in SQL is ten times quicker than making each one."""
    originals = _store(model, map(make, moments[:_DISTINCT]))
    changed = (*dated, unique)
    columns = [field.column for field in model._meta.concrete_fields if not field.primary_key]
    kept, table = ", ".join(name for name in columns if name not in changed), model._meta.db_table
    copies = (
        (*[connection.ops.adapt_datetimefield_value(moment)] * len(dated), f"{number:064x}", pk)
        for number, (moment, pk) in enumerate(zip(moments[_DISTINCT:], cycle(originals)))
    )
    with connection.cursor() as cursor:
        cursor.executemany(
            f"INSERT INTO {table} ({', '.join(changed)}, {kept}) "
            f"SELECT {'%s, ' * len(changed)}{kept} FROM {table} WHERE id = %s",
            copies,
        )
    return list(model.objects.order_by("pk").values_list("pk", flat=True))


def _index_copies(mail_ids):
    """Give each copy the search keys of its original. The ids are consecutive."""
    if steps := ", ".join(f"({step})" for step in range(_DISTINCT, len(mail_ids), _DISTINCT)):
        with connection.cursor() as cursor:
            cursor.execute(
                f"""INSERT INTO mail_app_searchkey (owner_id, "key", mail_id, is_of_text)
                SELECT owner_id, "key", mail_id + column1, is_of_text
                FROM mail_app_searchkey CROSS JOIN (VALUES {steps}) AS steps
                WHERE mail_id + column1 <= {mail_ids[-1]}"""
            )


class _Household:
    def __init__(self, nadia, tom):
        self.nadia, self.tom, self.chance = nadia, tom, random.Random(1)
        self.now, self.today = timezone.now(), nadia.today()
        self.lists = [TaskList.objects.create(owner=nadia, name=word) for word in WORDS[100:107]]
        self.shared = TaskList.objects.create(owner=tom, name="Home")
        Membership.objects.create(task_list=self.shared, member=nadia)

    def one_in(self, count):
        return self.chance.randrange(count) == 0

    def pick(self, weights):
        return self.chance.choices(list(weights), weights.values())[0]

    def words(self, fewest, most):
        count = self.chance.randint(fewest, most)
        return " ".join(self.chance.choices(WORDS, cum_weights=_FREQUENCIES, k=count)).capitalize()

    def tags(self):
        return self.chance.sample(WORDS[200:220], self.pick({0: 6, 1: 3, 2: 1}))

    def moments(self, count, days=DAYS):
        """Oldest first, as rows are written in real use."""
        return [self.now - timedelta(days * (count - n) / count) for n in range(count)]

    def plan(self):
        fields = {"weight": self.pick({0: 70, 1: 15, 2: 10, 3: 5}), "tags": self.tags()}
        fields["notes"] = self.words(10, 60) if self.one_in(5) else ""
        if self.one_in(10):
            assignee = self.chance.choice([None, self.nadia, self.tom])
            return fields | {"owner": self.tom, "task_list": self.shared, "assignee": assignee}
        task_list = None if self.one_in(3) else self.chance.choice(self.lists)
        return fields | {"owner": self.nadia, "task_list": task_list}

    def add_tasks(self, open_count, closed_count):
        moments = self.moments(closed_count)
        self.closed_ids = _store_past(Task, self.closed_task, moments, "closed_at")
        _store(Task, map(self.open_task, self.moments(open_count, days=365)))

    def closed_task(self, moment):
        return Task(
            **self.plan(),
            text=self.words(2, 8),
            status=self.chance.choices(CLOSED, [9, 1])[0],
            due_on=moment.date() if self.one_in(2) else None,
            created_at=moment - timedelta(self.chance.expovariate(1 / 10)),
            closed_at=moment,
        )

    def open_task(self, moment):
        """Half have a date: most are near, and one in seven of them is late."""
        task = Task(**self.plan(), text=self.words(2, 8), created_at=moment)
        if self.one_in(2):
            days = int(self.chance.expovariate(1 / 45))
            task.due_on = self.today + timedelta(-1 - days // 3 if self.one_in(7) else days)
            task.due_time = time(self.chance.randint(8, 18)) if self.one_in(6) else None
        elif self.one_in(8):
            task.hidden_until = self.today + timedelta(self.chance.randint(1, 60))
        return task

    def add_series(self, count):
        """Each has answered for up to three years, and one in sixteen is due."""
        unclaimed, answers = iter(self.closed_ids), []
        for number in range(count):
            start = self.today - timedelta(self.chance.randint(400, 3 * 365))
            rule = rrule.parse(text := self.chance.choice(RULES), start)
            past = list(rrule.dates(rule, through=self.today))
            cursor = past.pop() if number % 16 == 0 else rrule.next_after(rule, self.today)
            state = "paused" if number % 10 == 9 else "active"
            schedule = {"rule": text, "start_on": start, "cursor": cursor, "state": state}
            series = Series.objects.create(**self.plan(), **schedule, name=self.words(2, 5))
            answers += [self.answer(series, day, next(unclaimed, None)) for day in past]
        _store(Occurrence, sorted(answers, key=lambda answer: answer.due_on))

    def answer(self, series, day, task_id):
        answer = Occurrence(series=series, due_on=day, answered_by=self.nadia)
        answer.status = self.pick({OccurrenceStatus.GENERATED: 9, OccurrenceStatus.SKIPPED: 1})
        answer.task_id = task_id if answer.status == OccurrenceStatus.GENERATED else None
        return answer

    def add_memories(self, count):
        memories = map(self.memory, self.moments(count))
        while batch := list(islice(memories, 10_000)):
            index.add(Memory.objects.bulk_create(batch))

    def memory(self, moment):
        memory = Memory(
            owner=self.nadia,
            text=self.words(100, 300) if self.one_in(50) else self.words(6, 24),
            kind=self.pick({Kind.NOTE: 2, Kind.EPISODE: 1}),
            category=self.chance.choices(Category.values, [1, 12, 4, 3])[0],
            project=self.chance.choice(WORDS[300:312]) if self.one_in(3) else "",
            tags=self.tags(),
            archived=self.one_in(20),
            created_at=moment,
            updated_at=moment,
        )
        if self.one_in(5):
            memory.recall_count = int(self.chance.paretovariate(1.5))
            memory.relevance, memory.recalled_at = self.chance.random(), moment
        return memory

    def add_mails(self, count):
        self.groups = [Group.objects.create(owner=self.nadia, label=w) for w in WORDS[400:412]]
        moments, recent = self.moments(count), 10 + count * 7 // DAYS
        past = _store_past(Mail, self.mail, moments[:-recent], "sent_at", unique="identity")
        index_headings(Mail.objects.filter(pk__in=past[:_DISTINCT]))
        _index_copies(past)
        index_headings(Mail.objects.bulk_create(map(self.mail, moments[-recent:])))

    def mail(self, moment):
        """What matters is handled within a week. Until then, half of it suggests a task."""
        mark = self.pick({Mark.MATTERS: 8, Mark.SCAM: 3, Mark.NEITHER: 89})
        name, group = self.words(2, 2), self.chance.choice(self.groups)
        mail = Mail(
            owner=self.nadia,
            identity=self.chance.randbytes(32).hex(),
            message_id=f"<{self.chance.randbytes(16).hex()}@mail.example>",
            sender=f"{name.split()[0].lower()}@mail.example",
            sender_name=name,
            subject=self.words(3, 9),
            summary=self.words(6, 16),
            sent_at=moment,
            features=bytes(self.chance.randint(200, 900)),
            folder="INBOX",
            is_junk=mark == Mark.SCAM and not self.one_in(4),
            judged_at=moment,
            judged_by="built-in",
            judged_why=self.words(4, 9),
            judged_mark=mark,
            mark=mark,
            judged_group=group,
            group=group,
        )
        if mark == Mark.NEITHER or mail.is_junk:
            return mail
        if self.now - moment > timedelta(self.chance.uniform(3, 7)):
            mail.handled_at = moment
        elif mark == Mark.MATTERS and self.one_in(2):
            mail.due_on = self.today + timedelta(self.chance.randint(1, 20))
            suggested = {"status": Status.CANDIDATE, "source": Source.MAIL, "due_on": mail.due_on}
            mail.task = Task.objects.create(owner=self.nadia, text=mail.subject, **suggested)
        return mail

    def add_history(self, count):
        moments = self.moments(count)
        readers = (
            HistoryReader(
                entry_id=entry_id,
                user_id=self.nadia.pk,
                shared_list_id=self.shared.pk if self.one_in(10) else None,
            )
            for entry_id in _store_past(
                HistoryEntry, self.entry, moments, "made_at", unique="request_key"
            )
        )
        _store(HistoryReader, readers)

    def entry(self, moment):
        edit = {"before": {"notes": "." * 400}, "after": {"notes": "," * 400}}  # A task's length.
        return HistoryEntry(
            actor=self.tom if self.one_in(10) else self.nadia,
            made_at=moment,
            summaries=dict.fromkeys(("en", "ru"), self.words(3, 9)),
            changes=[{"model": "tasks_app.task", "id": self.closed_ids[0], **edit}],
        )
