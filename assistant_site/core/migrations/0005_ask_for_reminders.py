from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("core", "0004_index_undo_and_redo_times"),
    ]

    operations = [
        migrations.AddField(
            model_name="user",
            name="hears_of_assignments",
            field=models.BooleanField(default=False, verbose_name="told of assignments"),
        ),
        migrations.AddField(
            model_name="user",
            name="quiet_from",
            field=models.TimeField(blank=True, null=True, verbose_name="quiet from"),
        ),
        migrations.AddField(
            model_name="user",
            name="quiet_until",
            field=models.TimeField(blank=True, null=True, verbose_name="quiet until"),
        ),
        migrations.AddField(
            model_name="user",
            name="remind_before",
            field=models.PositiveSmallIntegerField(blank=True, null=True, verbose_name="reminder"),
        ),
    ]
