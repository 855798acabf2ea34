import logging

from django.apps import AppConfig
from django.conf import settings
from django.utils.translation import gettext_lazy as _

from assistant_site.server import translations

logger = logging.getLogger(__name__)


class ServerConfig(AppConfig):
    name = "assistant_site.server"
    verbose_name = _("Server")

    def ready(self) -> None:
        try:
            translations.compile_stale(settings.PACKAGE_DIR / "locale")
        except OSError as error:  # A read-only checkout still serves, in English.
            logger.warning("Could not compile the translations: %s", error)
