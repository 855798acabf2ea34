from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("core", "0003_history_parts_and_redo"),
    ]

    operations = [
        migrations.AlterField(
            model_name="historyentry",
            name="redone_at",
            field=models.DateTimeField(blank=True, db_index=True, null=True, verbose_name="redone"),
        ),
        migrations.AlterField(
            model_name="historyentry",
            name="undone_at",
            field=models.DateTimeField(blank=True, db_index=True, null=True, verbose_name="undone"),
        ),
    ]
