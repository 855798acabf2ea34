from django.apps.registry import Apps
from django.db import migrations
from django.db.backends.base.schema import BaseDatabaseSchemaEditor

from memory_app.outline import NOTE_SUFFIXES, mentions


def read_stored_notes(apps: Apps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    """List what each note mentions. One from a vault has its place there as its source."""
    memories = apps.get_model("memory_app", "Memory").objects
    for pk in list(memories.values_list("pk", flat=True)):
        stored = memories.filter(pk=pk)
        text, source, import_key = stored.values_list("text", "source", "import_key").get()
        is_a_file = import_key and source.lower().endswith(NOTE_SUFFIXES) and "://" not in source
        path = source if is_a_file and not source.startswith("Forenoon/") else ""
        stored.update(path=path, mentions=mentions(text, path, ""))


class Migration(migrations.Migration):
    dependencies = [("memory_app", "0004_link_notes_and_keep_vaults")]

    operations = [migrations.RunPython(read_stored_notes, migrations.RunPython.noop)]
