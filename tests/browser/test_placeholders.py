import pytest

from tasks_app.actions import add_task

_CUT_OFF = """() => [...document.querySelectorAll("input[placeholder]")].filter((field) => {
    const style = getComputedStyle(field), pen = new OffscreenCanvas(1, 1).getContext("2d");
    pen.font = `${style.fontSize} ${style.fontFamily}`;
    const room = field.clientWidth - parseFloat(style.paddingLeft) - parseFloat(style.paddingRight);
    return field.checkVisibility() && pen.measureText(field.placeholder).width > room;
}).map((field) => field.placeholder)"""


@pytest.mark.parametrize("language", ["en", "ru"])
def test_no_placeholder_is_cut_off_on_a_phone(page_of, nadia, language):
    nadia.language = language
    nadia.save()
    task = add_task(user=nadia, text="Bins").subject
    page = page_of(nadia, viewport={"width": 390, "height": 844})
    cut_off = []
    for url in ("/search/", "/", "/tasks/", task.get_absolute_url(), "/memory/", "/mail/"):
        assert page.goto(url).ok
        cut_off += page.evaluate(_CUT_OFF)
    assert cut_off == []
