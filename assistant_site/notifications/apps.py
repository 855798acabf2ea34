from django.apps import AppConfig
from django.contrib.auth.signals import user_logged_in, user_logged_out
from django.utils.translation import gettext_lazy as _


class NotificationsConfig(AppConfig):
    name = "assistant_site.notifications"
    verbose_name = _("Reminders")

    def ready(self) -> None:
        from assistant_site.notifications import logins

        user_logged_in.connect(logins.end_subscription_of_others)
        user_logged_out.connect(logins.end_subscription)
