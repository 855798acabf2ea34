from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("tasks_app", "0005_hold_files"),
    ]

    operations = [
        migrations.AddField(
            model_name="task",
            name="phone_name",
            field=models.TextField(blank=True, editable=False),
        ),
        migrations.AddField(
            model_name="task",
            name="phone_text",
            field=models.TextField(blank=True, editable=False),
        ),
        migrations.AddField(
            model_name="task",
            name="phone_uid",
            field=models.TextField(blank=True, editable=False),
        ),
        migrations.CreateModel(
            name="Change",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("place", models.BigIntegerField()),
                ("number", models.BigIntegerField()),
                ("mark", models.BigIntegerField()),
                ("kind", models.CharField(max_length=6)),
                ("row_id", models.BigIntegerField()),
                ("row_created_at", models.DateTimeField()),
                ("phone_name", models.TextField()),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("place", "number"), name="change_once")
                ],
            },
        ),
    ]
