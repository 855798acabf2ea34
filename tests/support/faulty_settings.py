"""The product's settings, for a server that has pages which die in a transaction."""

from assistant_site.settings import *  # noqa: F403

ROOT_URLCONF = "tests.support.faulty_urls"
