import lxml.html
import pytest

from tests.support.pages import HTMX


@pytest.mark.parametrize("headers", [{}, HTMX])
def test_settings_is_marked_on_each_of_its_tabs_and_not_elsewhere(as_nadia, headers):
    def marked(url):
        page = lxml.html.fromstring(as_nadia.get(url, headers=headers).text)
        return page.xpath("//a[@aria-current][not(ancestor::main)]/@href")

    tabs = lxml.html.fromstring(as_nadia.get("/settings/").text).xpath("//*[@class='tabs']/a/@href")
    assert len(tabs) > 1
    assert {url: marked(url) for url in tabs} == {url: ["/settings/"] for url in tabs}
    assert marked("/history/") == ["/history/"]
