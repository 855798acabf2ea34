import pytest

from assistant_site.core.secrets import WrongKey, seal, unseal


def test_a_sealed_secret_is_unreadable_until_it_is_unsealed():
    sealed = seal("correct horse пароль")
    assert "horse" not in sealed
    assert sealed != seal("correct horse пароль")
    assert unseal(sealed) == "correct horse пароль"


def test_another_installation_cannot_open_it(settings):
    sealed = seal("secret")
    settings.SECRET_KEY = "another key"
    with pytest.raises(WrongKey):
        unseal(sealed)


def test_a_retired_key_still_opens_what_it_sealed(settings):
    sealed = seal("secret")
    settings.SECRET_KEY, settings.SECRET_KEY_FALLBACKS = "a new key", [settings.SECRET_KEY]
    assert unseal(sealed) == "secret"
