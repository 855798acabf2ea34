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
_UNFOLD = "document.querySelectorAll('details:not(.menu)').forEach((each) => each.open = true)"
_TOO_WIDE = "document.documentElement.scrollWidth > innerWidth"


def faults_of(page):
    """Colours are all that the dark theme changes, so only they are checked again in it."""
    page.evaluate(AXE_SCRIPT)
    page.evaluate(_UNFOLD)
    for width in (1280, 360):
        page.set_viewport_size({"width": width, "height": 800})
        for theme, rules in (("light", None), ("dark", ["color-contrast", "link-in-text-block"])):
            page.emulate_media(color_scheme=theme)
            yield from (f"{width} {theme}: {fault}" for fault in page.evaluate(_VIOLATIONS, rules))
    page.set_viewport_size({"width": 320, "height": 800})
    if page.evaluate(_TOO_WIDE):
        yield "scrolls sideways at 320"


def test_axe_finds_nothing_on_any_page_in_either_theme_at_either_width(page_of, client_of):
    nadia = demo_household()
    page, faults = page_of(nadia, reduced_motion="reduce"), {}
    own = [url for url in crawl(client_of(nadia), by_query=False) if not url.startswith("/admin/")]
    for url in [*own, *_OTHERS]:
        page.goto(url)
        if found := list(faults_of(page)):
            faults[url] = found
    page.goto("/")
    page.keyboard.type("jx")
    page.get_by_role("button", name="Undo").wait_for()
    page.get_by_label("Add a task").fill("bins every monday !")
    page.locator(".chip").first.wait_for()
    page.keyboard.press("Escape")
    page.keyboard.type("je")
    page.get_by_label("Notes").wait_for()
    if found := list(faults_of(page)):
        faults["Today while in use"] = found
    assert faults == {}
