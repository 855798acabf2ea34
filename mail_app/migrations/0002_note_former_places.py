import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("mail_app", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="FormerPlace",
            fields=[
                (
                    "mail",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="+",
                        serialize=False,
                        to="mail_app.mail",
                    ),
                ),
                ("mailbox_hash", models.CharField(max_length=64)),
                ("was_waiting", models.BooleanField(default=False)),
            ],
        ),
    ]
