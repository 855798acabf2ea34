"""The manual's links, paths and quoted code are those of the project as it is."""

import re
from textwrap import indent

import pytest

from tests.support.outside import ROOT

PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted(ROOT.glob("docs/*.md"))]
_LINK = re.compile(r"\]\((?!https?:)([^)#]*)(?:#([^)]+))?\)")
_PATH = re.compile(r"`((?:assistant_site|\w+_app|tests|templates|deploy)/[\w/.]*)`")
_QUOTATION = re.compile(r"`([\w/.]+)`:\n\n```\w+\n(.*?)\n```", re.DOTALL)


def anchors(page):
    headings = re.findall(r"^#+ (.+)", page.read_text(), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_and_path_leads_somewhere(page):
    text = page.read_text()
    for path, anchor in _LINK.findall(re.sub(r"`[^`\n]*`", "", text)):
        target = page.parent / (path or page.name)
        assert target.exists()
        assert not anchor or anchor in anchors(target)
    assert [path for path in _PATH.findall(text) if not (ROOT / path).exists()] == []


def test_the_guide_quotes_the_real_code():
    quotations = _QUOTATION.findall((ROOT / "docs/architecture.md").read_text())
    assert quotations
    for path, code in quotations:
        source = (ROOT / path).read_text()
        assert code in source or indent(code, "    ") in source
