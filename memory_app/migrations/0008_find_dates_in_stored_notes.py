from zoneinfo import ZoneInfo

from django.apps.registry import Apps
from django.db import migrations
from django.db.backends.base.schema import BaseDatabaseSchemaEditor

from memory_app.dated.models import found_in


def find_dates(apps: Apps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    note_date = apps.get_model("memory_app", "NoteDate")
    notes = apps.get_model("memory_app", "Memory").objects.filter(kind="note")
    columns = notes.values_list("pk", "text", "path", "updated_at", "owner__time_zone")
    for pk, text, path, updated_at, zone in columns.iterator(200):
        found = found_in(text, path, updated_at.astimezone(ZoneInfo(zone)).date(), {})
        note_date.objects.bulk_create(note_date(memory_id=pk, **values) for values in found)


class Migration(migrations.Migration):
    dependencies = [("memory_app", "0007_offer_the_dates_of_notes")]

    operations = [migrations.RunPython(find_dates, migrations.RunPython.noop)]
