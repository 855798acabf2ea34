import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("tasks_app", "0002_task_added_by"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.AddField(
            model_name="task",
            name="closed_by",
            field=models.ForeignKey(
                blank=True,
                db_index=False,
                editable=False,
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="+",
                to=settings.AUTH_USER_MODEL,
                verbose_name="closed by",
            ),
        ),
        migrations.AddField(
            model_name="tasklist",
            name="colour",
            field=models.CharField(
                choices=[
                    ("green", "Green"),
                    ("amber", "Amber"),
                    ("violet", "Violet"),
                    ("blue", "Blue"),
                    ("red", "Red"),
                    ("teal", "Teal"),
                    ("pink", "Pink"),
                    ("grey", "Grey"),
                ],
                default="grey",
                max_length=6,
                verbose_name="colour",
            ),
        ),
        migrations.AddField(
            model_name="tasklist",
            name="is_checklist",
            field=models.BooleanField(
                default=False,
                help_text="For shopping or packing. Items without a date stay off Today.",
                verbose_name="checklist",
            ),
        ),
    ]
