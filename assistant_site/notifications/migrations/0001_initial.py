import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Channel",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.TextField(verbose_name="name")),
                ("is_browser", models.BooleanField(default=False, verbose_name="browser")),
                ("sealed_address", models.TextField()),
                ("address_key", models.CharField(max_length=64)),
                ("origin", models.TextField(blank=True)),
                ("looked_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("next_look_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("next_send_at", models.DateTimeField(null=True)),
                ("failures", models.PositiveIntegerField(default=0)),
                (
                    "failed_at",
                    models.DateTimeField(blank=True, null=True, verbose_name="last failure"),
                ),
                ("problem", models.TextField(blank=True, verbose_name="problem")),
                (
                    "owner",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="channels",
                        to=settings.AUTH_USER_MODEL,
                        verbose_name="owner",
                    ),
                ),
            ],
            options={
                "verbose_name": "channel",
                "verbose_name_plural": "channels",
            },
        ),
        migrations.CreateModel(
            name="Notice",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("reminder", "Reminder"),
                            ("assignment", "Assignment"),
                            ("digest", "Digest"),
                        ],
                        max_length=10,
                    ),
                ),
                ("about", models.CharField(max_length=50)),
                ("stamp", models.CharField(max_length=50)),
                ("snoozes", models.PositiveIntegerField(default=0)),
                ("due_at", models.DateTimeField()),
                ("is_waiting", models.BooleanField(default=True)),
                (
                    "channel",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="notices",
                        to="notifications.channel",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Snooze",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("about", models.CharField(max_length=50)),
                ("stamp", models.CharField(max_length=50)),
                ("count", models.PositiveIntegerField()),
                ("until", models.DateTimeField(verbose_name="snoozed until")),
                (
                    "owner",
                    models.ForeignKey(
                        editable=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                        verbose_name="owner",
                    ),
                ),
            ],
            options={
                "verbose_name": "snoozed reminder",
                "verbose_name_plural": "snoozed reminders",
            },
        ),
        migrations.AddConstraint(
            model_name="channel",
            constraint=models.UniqueConstraint(
                fields=("owner", "address_key"), name="channel_once"
            ),
        ),
        migrations.AddConstraint(
            model_name="notice",
            constraint=models.UniqueConstraint(
                fields=("channel", "kind", "about", "stamp", "snoozes"), name="notice_once"
            ),
        ),
        migrations.AddConstraint(
            model_name="snooze",
            constraint=models.UniqueConstraint(
                fields=("owner", "about", "stamp", "count"), name="snooze_once"
            ),
        ),
    ]
