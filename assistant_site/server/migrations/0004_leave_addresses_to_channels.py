from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [
        ("notifications", "0002_make_channels_of_digest_addresses"),
        ("server", "0003_track_lanes"),
    ]

    operations = [
        migrations.RemoveField(
            model_name="digest",
            name="failed_at",
        ),
        migrations.RemoveField(
            model_name="digest",
            name="sealed_address",
        ),
        migrations.RemoveField(
            model_name="digest",
            name="service",
        ),
    ]
