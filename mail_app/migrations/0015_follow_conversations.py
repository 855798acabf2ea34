from django.conf import settings
from django.db import migrations, models

import mail_app.models.fields


class Migration(migrations.Migration):
    dependencies = [
        ("mail_app", "0014_keep_charges"),
        ("tasks_app", "0005_hold_files"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.AddField(
            model_name="mail",
            name="conversation",
            field=models.CharField(blank=True, editable=False, max_length=16),
        ),
        migrations.AddField(
            model_name="mail",
            name="conversation_size",
            field=models.PositiveIntegerField(default=1, editable=False),
        ),
        migrations.AddField(
            model_name="mail",
            name="done_elsewhere",
            field=models.CharField(
                blank=True,
                choices=[("replied", "You replied"), ("put away", "You put it away")],
                max_length=8,
            ),
        ),
        migrations.AddField(
            model_name="mail",
            name="news",
            field=models.JSONField(
                blank=True,
                editable=False,
                null=True,
                validators=[mail_app.models.fields.validate_news],
            ),
        ),
        migrations.AlterField(
            model_name="mail",
            name="joined_by",
            field=models.CharField(
                blank=True,
                choices=[
                    ("bill", "Joined by bill number"),
                    ("thread", "Joined as a reply"),
                    ("reference", "Joined by reference"),
                    ("subject", "Joined as a reminder of the same subject and sum"),
                    ("change", "Joined as news of the same plan"),
                ],
                max_length=12,
            ),
        ),
        migrations.AddIndex(
            model_name="mail",
            index=models.Index(
                fields=["owner", "conversation", "sent_at"], name="mail_app_ma_owner_i_0fcfe8_idx"
            ),
        ),
    ]
