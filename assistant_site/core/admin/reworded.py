"""Messages of Django's admin that our catalogue translates afresh. Only makemessages reads this.

Django's Russian puts a model's name where the sentence needs it in another grammatical case.
"""

from django.utils.translation import gettext_noop

MESSAGES = (
    gettext_noop("Add %s"),
    gettext_noop("Add %(name)s"),
    gettext_noop("Change %s"),
    gettext_noop("View %s"),
    gettext_noop("Select %s to change"),
    gettext_noop("Select %s to view"),
)
