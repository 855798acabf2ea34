from django.apps.registry import Apps
from django.db import migrations
from django.db.backends.base.schema import BaseDatabaseSchemaEditor

from assistant_site.core.queries import in_batches
from memory_app.search.mentions import keys_in


def index_stored_links(apps: Apps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    memories = apps.get_model("memory_app", "Memory").objects
    mention = apps.get_model("memory_app", "Mention")
    for batch in in_batches(memories.values_list("pk", flat=True)):
        rows = memories.filter(pk__in=batch).values_list("pk", "mentions")
        mention.objects.bulk_create(
            mention(memory_id=pk, key=key) for pk, lines in rows for key in keys_in(lines)
        )


class Migration(migrations.Migration):
    dependencies = [("memory_app", "0009_index_names_and_links")]

    operations = [migrations.RunPython(index_stored_links, migrations.RunPython.noop)]
