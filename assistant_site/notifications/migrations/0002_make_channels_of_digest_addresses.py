"""Give each digest's address a channel of its own."""

from django.apps.registry import Apps
from django.db import migrations
from django.db.backends.base.schema import BaseDatabaseSchemaEditor

from assistant_site.core.models.private_address import address_key
from assistant_site.core.secrets import WrongKey, unseal


def make_channels(apps: Apps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    for digest in apps.get_model("server", "Digest").objects.exclude(sealed_address=""):
        try:
            address = unseal(digest.sealed_address)
        except WrongKey:
            address = digest.sealed_address  # The right key may yet be put back.
        apps.get_model("notifications", "Channel").objects.create(
            owner_id=digest.owner_id,
            name=digest.service,
            sealed_address=digest.sealed_address,
            address_key=address_key(address),
            failed_at=digest.failed_at,
        )


class Migration(migrations.Migration):
    dependencies = [
        ("notifications", "0001_initial"),
        ("server", "0003_track_lanes"),
    ]

    operations = [migrations.RunPython(make_channels, migrations.RunPython.noop)]
