from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("api", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.RemoveConstraint(
            model_name="token",
            name="token_of_known_scope",
        ),
        migrations.AlterField(
            model_name="token",
            name="scope",
            field=models.CharField(
                choices=[
                    ("read", "Read only"),
                    ("suggest", "Read and suggest"),
                    ("full", "Full access"),
                    ("device", "CalDAV only"),
                ],
                default="read",
                help_text="A program that suggests can add only episodes, and tasks for you to confirm.",
                max_length=7,
                verbose_name="access",
            ),
        ),
        migrations.AddConstraint(
            model_name="token",
            constraint=models.CheckConstraint(
                condition=models.Q(("scope__in", ["read", "suggest", "full", "device"])),
                name="token_of_known_scope",
            ),
        ),
    ]
