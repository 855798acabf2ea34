from axe_playwright_python.base import AXE_SCRIPT

from tests.support.crawl import crawl, demo_household

# The admin's pages are all made from a few templates, and each of those is here.
_OTHERS = [
    *("/login/", "/nowhere/", "/tasks/?select=1", "/admin/", "/admin/tasks_app/task/"),
    *("/admin/tasks_app/task/add/", "/admin/series_app/series/add/"),
    *("/admin/memory_app/memory/add/", "/admin/mail_app/account/add/"),
]
_VIOLATIONS = """async (rules) => {
    const options = { preload: false, resultTypes: ["violations"] };  // The CSP forbids preloading.
    const found = await axe.run(rules ? { ...options, runOnly: rules } : options);
    return found.violations.flatMap(({ id, nodes }) => nodes.map((node) => `${id} ${node.target}`));
}"""
# The rules about colours, scrolling, and the controls and names that only one width shows.
_ON_A_DARK_PHONE = [
    *("color-contrast", "link-in-text-block", "scrollable-region-focusable", "heading-order"),
    *("button-name", "link-name", "summary-name", "label", "landmark-unique", "region"),
]
# Hundreds of time zones take axe long, and are all alike.
_PREPARE = """() => {
    document.querySelectorAll("details:not(.menu)").forEach((each) => each.open = true);
    document.querySelectorAll("option:nth-child(n + 9)").forEach((each) => each.remove());
}"""
_TOO_WIDE = "document.documentElement.scrollWidth > innerWidth"


def faults_of(page):
    """Check everything on a light desk, then what a dark phone changes, in one page load."""
    page.evaluate(AXE_SCRIPT)
    page.evaluate(_PREPARE)
    for width, theme, rules in ((1280, "light", None), (320, "dark", _ON_A_DARK_PHONE)):
        page.set_viewport_size({"width": width, "height": 800})
        page.emulate_media(color_scheme=theme)
        yield from (f"{width} {theme}: {fault}" for fault in page.evaluate(_VIOLATIONS, rules))
    if page.evaluate(_TOO_WIDE):
        yield "scrolls sideways at 320"
    page.set_viewport_size({"width": 1280, "height": 800})


def test_axe_finds_nothing_on_any_page_in_either_theme_at_either_width(page_of, client_of):
    nadia = demo_household()
    page, faults = page_of(nadia, reduced_motion="reduce"), {}
    own = [url for url in crawl(client_of(nadia), by_query=False) if not url.startswith("/admin/")]
    for url in [*own, *_OTHERS]:
        page.goto(url)
        if found := list(faults_of(page)):
            faults[url] = found
    assert faults == {}
    page.goto("/")
    page.keyboard.type("jx")
    page.get_by_role("button", name="Undo").wait_for()
    page.get_by_label("Add a task").fill("bins every monday !")
    page.locator(".quick .chip").first.wait_for()
    page.keyboard.press("Escape")
    page.keyboard.type("je")
    page.get_by_label("Notes").wait_for()
    assert list(faults_of(page)) == []
