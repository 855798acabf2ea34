from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("series_app", "0005_turns_seasons_and_absences"),
        ("tasks_app", "0006_log_changes_and_keep_what_phones_send"),
    ]

    operations = [
        migrations.AddField(
            model_name="series",
            name="phone_name",
            field=models.TextField(blank=True, editable=False),
        ),
        migrations.AddField(
            model_name="series",
            name="phone_text",
            field=models.TextField(blank=True, editable=False),
        ),
        migrations.AddField(
            model_name="series",
            name="phone_uid",
            field=models.TextField(blank=True, editable=False),
        ),
    ]
