"""Give leave for the mail servers and digest addresses that members already use."""

from contextlib import suppress
from urllib.parse import urlsplit

from django.apps.registry import Apps
from django.db import migrations
from django.db.backends.base.schema import BaseDatabaseSchemaEditor

from assistant_site.core.addresses import is_plainly_private
from assistant_site.core.models.private_address import address_key
from assistant_site.core.secrets import WrongKey, unseal


def allow_addresses_in_use(apps: Apps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    """No name is looked up. Where the spelling does not tell, the first connection will."""
    in_use = []
    for account in apps.get_model("mail_app", "Account").objects.filter(owner__is_superuser=False):
        address = f"{account.host}:{account.port}"
        in_use.append((account.owner_id, address, address, account.host))
    for digest in apps.get_model("server", "Digest").objects.filter(owner__is_superuser=False):
        with suppress(WrongKey):
            address = unseal(digest.sealed_address)
            in_use.append((digest.owner_id, address, digest.service, _host(address)))
    leaves = apps.get_model("core", "PrivateAddress").objects
    for member_id, address, label, host in in_use:
        peer = host if is_plainly_private(host) else ""
        leaves.get_or_create(
            member_id=member_id,
            key=address_key(address),
            defaults={"label": label, "peer": peer, "is_allowed": True},
        )


def _host(address: str) -> str:
    try:
        return urlsplit(address).hostname or ""
    except ValueError:
        return ""


class Migration(migrations.Migration):
    dependencies = [
        ("core", "0002_private_addresses"),
        ("mail_app", "0001_initial"),
        ("server", "0001_initial"),
    ]

    operations = [migrations.RunPython(allow_addresses_in_use, migrations.RunPython.noop)]
