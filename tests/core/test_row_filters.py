"""The quick filters for rows give what Django's own do."""

import pytest
from django.template.defaultfilters import truncatechars
from django.test.utils import override_script_prefix
from django.urls import reverse

from assistant_site.core.web.links import link
from assistant_site.core.web.tags import clip


@pytest.mark.parametrize("name", ["tasks:detail", "tasks:finish", "today:undo"])
def test_a_link_is_the_reversed_url_under_any_sub_path(name):
    for prefix in ("/", "/forenoon/"):
        with override_script_prefix(prefix):
            assert link(1234, name) == reverse(name, args=[1234])


@pytest.mark.parametrize("text", ["", "four", "five!", "longer than five"])
def test_only_a_text_that_is_too_long_is_clipped(text):
    assert clip(text, 5) == truncatechars(text, 5)
