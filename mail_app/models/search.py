"""The index by which mail is searched. `mail_app.search` writes and reads it."""

from django.conf import settings
from django.db import models


class SearchKey(models.Model):
    """A word, a stem or a sum of a mail, or the checksum of a number that it quotes."""

    owner = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.CASCADE, related_name="+", db_index=False
    )
    key = models.BinaryField()  # Bytes sort alike on every database, so a prefix is a range.
    mail = models.ForeignKey("mail_app.Mail", models.CASCADE, related_name="+")
    is_of_text = models.BooleanField()  # It is from the text of an imported mail.

    class Meta:
        indexes = [models.Index(fields=["owner", "key", "mail"], name="mail_search")]

    def __str__(self) -> str:
        return bytes(self.key).decode()
