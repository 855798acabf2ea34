import lxml.html
import pytest
from hypothesis import given
from hypothesis import strategies as st

from assistant_site.core.web.markdown import render_markdown


def shown(text):
    return lxml.html.fragment_fromstring(render_markdown(text), create_parent=True)


@pytest.mark.parametrize(
    "typed",
    [
        r"Tr*ub4d*r_9",
        "__admin__",
        r"\\nas\photos",
        r"C:\*.*",
        "a&amp;b",
        "x~~y~~z",
        "a`b`c",
        "2*3*4",
        "*Tr0ub4dor*",
        "*4471*",
        "**Hunter2**",
        "~~x9~~",
        "password: *swordfish*",
    ],
)
@pytest.mark.parametrize("note", ["{}", "Login\n\n- it is {} for now"])
def test_passwords_and_paths_keep_every_character(typed, note):
    assert typed in shown(note.format(typed)).text_content()


@pytest.mark.parametrize("line", ["+ 44 20 7946", "- 5 degrees", "# 4", "> 5 kg", "1987. A year"])
def test_a_single_line_keeps_its_first_mark(line):
    assert shown(line).text_content() == line


def test_plain_markdown_is_formatted():
    page = shown(
        "# A\n\n**Bold**, *(thin)*, `a*b`, **`c`** [d](https://e.example/я)\n\n|f|\n|-|\n|g|"
    )
    tags = [each.tag for each in page.iter("h3", "strong", "em", "code", "a", "td")]
    assert tags == ["h3", "strong", "em", "code", "strong", "code", "a", "td"]


def test_a_number_or_a_date_can_be_bold():
    assert shown("PIN: **4471** by **3rd**").xpath("//strong/text()") == ["4471", "3rd"]


def test_a_list_keeps_its_numbers():
    assert shown("3. Sam\n7. Ana").xpath("//li/@value") == ["3", "7"]


@pytest.mark.parametrize("note", ["|a|\n|-|\n|b|pin|", "a\n" + "> " * 30 + "pin"])
def test_a_note_is_shown_as_typed_where_formatting_would_drop_a_word(note):
    assert shown(note).text_content() == note


@pytest.mark.parametrize("tables", [1, 30])
def test_a_sparse_table_is_not_filled_up(tables):
    note = ("|a" * 250 + "|\n" + "|-" * 250 + "|\n" + "b\n" * 250 + "\n") * tables
    html = render_markdown(note)
    assert "Shown as typed" in html
    assert len(html) < 2 * len(note)


@given(st.lists(st.sampled_from([*"*_`|-#>[]()\\&<\n ", "\n\n", "pin", "```"]), max_size=30))
def test_no_note_loses_a_word_or_gains_an_element_that_loads(pieces):
    note = "".join(pieces)
    html = render_markdown(note)
    assert ("pin" in html) == ("pin" in note)
    assert "<pin" not in html


@pytest.mark.parametrize(
    ("typed", "address"),
    [
        ("Dave, 07700 900412.", "tel:07700900412"),
        ("(+44 (0)20 7946 0000)", "tel:+442079460000"),
        ("Ring (415) 555-0132", "tel:4155550132"),
        ("тел. 8 (495) 123-45-67", "tel:84951234567"),
        ("Ask dave_p@pike.example.", "mailto:dave_p@pike.example"),
        ("(see https://a.example/b_(c)#d).", "https://a.example/b_(c)#d"),
        ("www.a.example, then", "https://www.a.example"),
        ("At 14 Mill Lane, Leeds LS1 4AB now", "query=14%20Mill%20Lane%2C%20Leeds%20LS1%204AB"),
    ],
)
def test_addresses_and_phone_numbers_can_be_tapped(typed, address):
    (link,) = shown(typed).xpath("//a/@href")
    assert link.endswith(address)
    assert shown(typed).text_content() == typed


@pytest.mark.parametrize(
    "typed",
    [
        *("2027-03-14", "01.02.2027 14 people", "192.168.100.200", "4111 1111 1111 1111"),
        *("Account no: 0123456789", "HM-0204711234", "1 200 300 400", "`07700 900412`"),
    ],
)
def test_other_numbers_are_no_phone_numbers(typed):
    assert not shown(typed).xpath("//a")
