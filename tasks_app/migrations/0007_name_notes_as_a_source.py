from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("tasks_app", "0006_log_changes_and_keep_what_phones_send"),
    ]

    operations = [
        migrations.AlterField(
            model_name="task",
            name="source",
            field=models.CharField(
                choices=[
                    ("typed", "Typed in"),
                    ("series", "A series"),
                    ("mail", "A mail"),
                    ("memory", "A note"),
                    ("import", "An import"),
                    ("program", "A program"),
                ],
                default="typed",
                editable=False,
                max_length=7,
                verbose_name="came from",
            ),
        ),
    ]
