from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("server", "0002_allow_addresses_in_use"),
    ]

    operations = [
        migrations.CreateModel(
            name="Turn",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("job", models.CharField(max_length=100)),
                ("ends_by", models.DateTimeField()),
            ],
        ),
        migrations.AddField(
            model_name="jobfailure",
            name="lane",
            field=models.CharField(blank=True, default="", max_length=100),
        ),
        migrations.AlterField(
            model_name="jobfailure",
            name="job",
            field=models.CharField(max_length=100),
        ),
        migrations.AddConstraint(
            model_name="jobfailure",
            constraint=models.UniqueConstraint(fields=("job", "lane"), name="one_failure_a_lane"),
        ),
    ]
