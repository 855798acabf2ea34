from django.db import migrations, models

import series_app.models


class Migration(migrations.Migration):
    dependencies = [
        ("series_app", "0002_series_added_by"),
    ]

    operations = [
        migrations.AddField(
            model_name="occurrence",
            name="count",
            field=models.PositiveIntegerField(default=1, verbose_name="number of dates"),
        ),
        migrations.AddField(
            model_name="occurrence",
            name="first_on",
            field=models.DateField(blank=True, null=True, verbose_name="first date"),
        ),
        migrations.AddField(
            model_name="occurrence",
            name="moved_from",
            field=models.DateField(blank=True, null=True, verbose_name="moved from"),
        ),
        migrations.AddField(
            model_name="occurrence",
            name="reason",
            field=models.CharField(
                blank=True,
                choices=[
                    ("caught_up", "when catching up"),
                    ("deferred", "passed over by Defer"),
                    ("moved", "the next date was set by hand"),
                    ("paused", "the series was paused"),
                    ("ended", "the series had ended"),
                    ("replaced", "the rule was changed"),
                    ("covered", "its week, month or year already has an answer"),
                ],
                max_length=9,
                verbose_name="why it was skipped",
            ),
        ),
        migrations.AddField(
            model_name="series",
            name="owed",
            field=models.JSONField(
                blank=True,
                default=list,
                editable=False,
                validators=[series_app.models.validate_days],
            ),
        ),
        migrations.AddField(
            model_name="series",
            name="paused_on",
            field=models.DateField(blank=True, editable=False, null=True, verbose_name="paused on"),
        ),
        migrations.AddField(
            model_name="series",
            name="rule_from",
            field=models.DateField(blank=True, editable=False, null=True),
        ),
    ]
