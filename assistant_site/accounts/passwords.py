"""Checking a new password."""

from typing import Any

from django.contrib.auth import password_validation


class CommonPasswordValidator(password_validation.CommonPasswordValidator):
    """Django's validator, reading its list for each password. Kept, the list would take 2 MB."""

    def __init__(self) -> None:
        pass

    def validate(self, password: str, user: Any = None) -> None:
        password_validation.CommonPasswordValidator().validate(password, user)
