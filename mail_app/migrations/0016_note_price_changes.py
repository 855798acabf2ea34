from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("mail_app", "0015_follow_conversations"),
    ]

    operations = [
        migrations.AddField(
            model_name="mail",
            name="price_change",
            field=models.IntegerField(default=0),
        ),
    ]
