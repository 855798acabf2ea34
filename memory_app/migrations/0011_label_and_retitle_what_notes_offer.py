from zoneinfo import ZoneInfo

from django.apps.registry import Apps
from django.db import migrations
from django.db.backends.base.schema import BaseDatabaseSchemaEditor

from memory_app.dated.models import found_in


def label_tasks(apps: Apps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    answers = apps.get_model("memory_app", "DateAnswer").objects.filter(memory__from_mail=True)
    tasks = apps.get_model("tasks_app", "Task").objects.filter(pk__in=answers.values("task"))
    tasks.update(from_mail=True)


def retitle_dates(apps: Apps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    note_date = apps.get_model("memory_app", "NoteDate")
    dated = note_date.objects.values("memory")
    notes = apps.get_model("memory_app", "Memory").objects.filter(pk__in=dated)
    columns = notes.values_list("pk", "text", "path", "updated_at", "owner__time_zone")
    for pk, text, path, updated_at, zone in list(columns):
        stored = note_date.objects.filter(memory=pk)
        first_seen = dict(stored.values_list("quote", "written_on"))
        found = found_in(text, path, updated_at.astimezone(ZoneInfo(zone)).date(), first_seen)
        stored.delete()
        note_date.objects.bulk_create(note_date(memory_id=pk, **values) for values in found)


class Migration(migrations.Migration):
    dependencies = [
        ("memory_app", "0010_index_stored_links"),
        ("tasks_app", "0009_mark_words_from_mail"),
    ]

    operations = [
        migrations.RunPython(label_tasks, migrations.RunPython.noop),
        migrations.RunPython(retitle_dates, migrations.RunPython.noop),
    ]
