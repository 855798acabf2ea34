import base64
import json
from datetime import UTC, date, datetime, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mail_app.message import MAX_TEXT_BYTES, Address, Link, Message, parse
from mail_app.mime import MAX_BYTES, MAX_DEPTH, MAX_LINES, MAX_PARTS, Limit
from tests.support.judge import calendar_event, mail
from tests.support.outside import reference

PLAIN = b"From: Ann <ann@example.org>\nSubject: Hello\nDate: 2 Mar 2026 23:30 -0800\n\nFrom me.\n"


def multipart(kind, *parts, boundary=b"cut"):
    head = b"Content-Type: multipart/%s; boundary=%s\n\n" % (kind, boundary)
    return head + b"".join(b"--%s\n%s\n" % (boundary, p) for p in parts) + b"--%s--\n" % boundary


def nested(depth):
    opening = b"Content-Type: multipart/mixed; boundary=b%d.\n\n--b%d.\n"
    return b"Subject: Deep\n" + b"".join(opening % (n, n) for n in range(depth)) + b"\nThe core."


def test_the_public_mime_files_read_as_expected():
    folder = reference("mail/mime")
    expected = json.loads((folder / "expected.json").read_text("utf-8"))
    files = {name: row for name, row in expected.items() if name.endswith(".eml")}
    assert len(files) >= 37
    misread = set()
    for name, row in files.items():
        message = parse((folder / name).read_bytes())
        assert (message.subject, message.limit) == (row["subject"], None), name
        if message.sender.address != row["sender"] or (row["contains"] or "") not in message.text:
            misread.add(name)
    # A From without angle brackets, and a plain part that says something else than its HTML.
    assert misread <= {"mikel-mix_caps_content_type.eml", "stalwartlabs-006.eml"}


@pytest.mark.parametrize(
    ("stated", "real", "text"),
    [
        ("koi8-r", "koi8-r", "Счёт за март"),
        ("gb2312", "gb18030", "朱镕基的账单"),
        ("ks_c_5601-1987", "cp949", "똠방각하"),
        ("iso-8859-8-i", "iso8859-8", "שלום"),
        ("unknown-8bit", "cp1252", "Envoyé à 5 €"),
        ("binary", "utf-8", "Grüße"),
        ("us-ascii", "utf-8", "Grüße"),
        ("iso-8859-1", "utf-8", "Привет"),
        ("utf-8", "cp1252", "Größe für Jörg"),
        ("zlib", "utf-8", "Grüße"),
    ],
)
def test_text_and_subject_survive_an_odd_or_wrong_charset(stated, real, text):
    data, name = text.encode(real), stated.encode()
    head = b"Subject: =?%s?B?%s?=\n" % (name, base64.b64encode(data))
    message = parse(head + b"Content-Type: text/plain; charset=%s\n\n%s" % (name, data))
    assert (message.subject, message.text) == (text, text)


def test_a_stray_byte_in_utf_8_spoils_only_itself():
    raw = "Content-Type: text/plain; charset=utf-8\n\nОплатите счёт ".encode() + b"\xa9 Co"
    assert parse(raw).text == "Оплатите счёт \ufffd Co"


@pytest.mark.parametrize(
    ("header", "subject"),
    [
        (b"=?utf-8?q?Gr=C3?=\n =?utf-8?q?=BC=C3=9Fe?=", "Grüße"),
        (b"Re: =?utf-8?b?0JTQsA?= ok", "Re: Да ok"),
        ("Raw ü".encode(), "Raw ü"),
        ("Счёт".encode("cp1251"), "Счёт"),
        (b"=?utf-8?q?one=0D=0Atwo=00=1B[2J?=", "one two[2J"),
    ],
)
def test_a_subject_is_one_clean_line(header, subject):
    raw = b"Subject: %s\nContent-Type: text/plain; charset=windows-1251\n\nx" % header
    assert parse(raw).subject == subject


@pytest.mark.parametrize(
    ("header", "sender"),
    [
        (b'"Okafor, Nadia" <n@example.org>', ("Okafor, Nadia", "n@example.org")),
        (b"Okafor, Nadia <n@example.org>", ("Okafor, Nadia", "n@example.org")),
        (b"n@example.org (Nadia)", ("Nadia", "n@example.org")),
        (b"help@bank.example <thief@example.org>", ("help@bank.example", "thief@example.org")),
        (b'"<help@bank.example>" <x@example.org>', ("<help@bank.example>", "x@example.org")),
        (b"=?utf-8?q?=3Ca=40b.example=3E?= <x@example.org>", ("<a@b.example>", "x@example.org")),
        (b"Nobody", ("Nobody", "")),
        (b"", ("", "")),
    ],
)
def test_a_name_never_passes_for_the_address(header, sender):
    assert parse(b"From: %s\n\nx" % header).sender == Address(*sender)


@pytest.mark.parametrize(
    "saved",
    [
        PLAIN.replace(b"\n", b"\r\n"),
        PLAIN.replace(b"\n", b"\r"),
        b"\xef\xbb\xbf" + PLAIN,
        b"\n\n" + PLAIN,
        b"From ann Mon Mar  2 00:00:00 2026\n" + PLAIN + b"\n\n",
        b"Received: by mx.example; 3 Mar 2026 08:00 +0000\nX-Folder: Junk\n" + PLAIN,
        PLAIN.replace(b"\nFrom me", b"\n>From me"),
        PLAIN.replace(b"Subject:", b"SUBJECT :"),
    ],
)
def test_a_mail_keeps_its_identity_however_it_was_stored(saved):
    assert parse(saved).identity == parse(PLAIN).identity


@pytest.mark.parametrize("head", [b"", b"Message-ID: <reused@example.org>\n"])
def test_mails_that_differ_only_in_their_text_stay_two(head):
    assert parse(head + PLAIN).identity != parse(head + PLAIN + b"And more.").identity


@pytest.mark.parametrize("written", ["<[a]@example.org>", "<unclosed@example.org", "bare"])
def test_an_odd_message_id_is_kept_as_written(written):
    assert parse(f"Message-ID: {written}\n\nx".encode()).message_id == written


@pytest.mark.parametrize(
    "head",
    [
        b"Subject: two\n words\nTo: a@example.org\n",
        b"Subject:two\r\n\twords\r\nTo : a@example.org\r\n",
        b"From sender Mon Mar  2 09:00:00 2026\nSubject: two words\nTo: a@example.org\n",
        b"Subject: two words\rTo: a@example.org\n",
    ],
)
def test_headers_are_read_however_they_are_folded_or_ended(head):
    message = parse(head + b"\nHello")
    assert (message.subject, message.text) == ("two words", "Hello")
    assert [each.address for each in message.recipients] == ["a@example.org"]


def test_a_date_keeps_its_own_zone():
    sent_at = parse(PLAIN).sent_at
    assert (sent_at.date(), sent_at.utcoffset()) == (date(2026, 3, 2), timedelta(hours=-8))


@pytest.mark.parametrize("header", [b"", b"Date: soon\n", b"Date: 31 Feb 2026 10:00 +0000\n"])
def test_without_a_date_arrival_stands_in_and_never_now(header):
    filed = datetime(2020, 1, 1, tzinfo=UTC)
    received = b"Received: by mx.example; Tue, 3 Mar 2026 08:00:00 +0000\n"
    rest = header + b"Subject: x\n\nx"
    assert parse(received + rest, received_at=filed).sent_at.day == 3
    assert parse(rest, received_at=filed).sent_at == filed
    assert parse(rest).sent_at is None


def test_html_gives_visible_words_in_reading_order_and_real_targets():
    message = mail(
        html="""<style>p {}</style><div style="display: none">Hidden <b>bait</b></div>
        <p>Ple<b>ase</b> pay&nbsp;soon.</p><table><tr><th>Due</th><td>8 April</td></tr></table>
        <a href="https://thief.example/x">www.bank.example</a> <a href="javascript:go()">Go</a>"""
    )
    assert message.text == "Please pay soon.\n\nDue 8 April\n\nwww.bank.example Go"
    assert message.links == (Link("www.bank.example", "https://thief.example/x"),)


def test_deeply_nested_html_is_still_read():
    assert mail(html="<div>" * 1500 + "The core.").text == "The core."


def test_html_is_read_no_further_than_absurd_nesting():
    assert mail(html="Start." + "<b>" * 20_000 + "</i>" * 20_000 + "End.").text == "Start."


def test_a_character_split_between_two_reads_of_html_stays_whole():
    assert mail(html="<p>" + "я" * 20_000).text == "я" * 20_000


def test_the_html_is_read_however_long_the_plain_text_beside_it():
    stub = "Your mail program cannot show this message. " * 20
    assert mail(stub, html="<p>Pay £40 by Friday.</p>").text == "Pay £40 by Friday."


def test_html_that_is_only_a_picture_gives_way_to_the_plain_text():
    assert mail("Plain wording.", html='<img src="cid:all">').text == "Plain wording."


def test_a_layout_table_keeps_sentences_whole_and_labels_beside_their_values():
    sentence = "Your water bill for the last quarter is ready, and is to be paid by 8 April. " * 2
    html = f"""<table><tr><td>Menu<br>Help</td><td>{sentence}</td></tr><tr><td><table>
        <tr><td><p>Amount due</p></td><td><div><p>£40</p></div></table></table>"""
    text = mail(html=html).text
    assert sentence.strip() in text
    assert text.endswith("\nAmount due £40")


def test_styles_and_wide_tables_add_no_padding():
    html = '<p style="margin-top: 99999em; padding-left: 99999em">A</p><table><tr>'
    assert mail(html=html + "<td>" * 250 + "B").text == "A\n\nB"


def test_quoted_html_is_marked_as_quoted_and_a_footer_after_its_end_is_read():
    html = "<html><body>Yes.<blockquote>Tea &amp;amp; cake?<br>At 4</blockquote></body></html>Bye"
    assert mail(html=html).text == "Yes.\n\n> Tea &amp; cake?\n> At 4\n\nBye"


def test_an_alternative_whose_boundary_never_comes_leaves_the_mail_readable():
    broken = b"Content-Type: multipart/related; boundary=lost\n\nx"
    assert parse(multipart(b"alternative", b"\nHello", broken)).text == "Hello"


@pytest.mark.parametrize(
    "header",
    [
        b"From: " + b"(" * 3000,
        b"To: a@[",
        b"Reply-To: =?utf-8?q?a=0Ab?= <a@example.org>",
        b"Content-Type: text/plain; name*=a; name*0=b",
    ],
)
def test_one_bad_header_leaves_the_mail_readable(header):
    message = parse(header + b"\nSubject: Hello\n\nHi.")
    assert (message.subject, message.text, message.limit) == ("Hello", "Hi.", None)


def test_attachments_are_named_and_a_forwarded_mail_is_read():
    message = parse(
        multipart(
            b"mixed",
            b"\nSee below.",
            b"Content-Disposition: attachment; filename*=utf-8''%D1%87%D0%B5%D0%BA.txt\n\nunread",
            b'Content-Type: image/png; name="=?utf-8?q?b=C3=A4r=E2=80=AE.png?="\n\nx',
            b"Content-Type: message/rfc822\n\n" + PLAIN,
        )
    )
    assert message.attachments == ("чек.txt", "bär.png")
    assert message.text == "See below.\n\nFrom me."


@pytest.mark.parametrize(
    ("start", "day"),
    [
        (";VALUE=DATE:20260310", 10),
        (";TZID=Pacific/Auckland:20260310T080000", 10),
        (":20260310T020000Z", 9),
    ],
)
def test_an_invitation_falls_on_its_local_day(start, day):
    message = mail(ics=calendar_event(start), date="Mon, 02 Mar 2026 09:00:00 -0800")
    assert message.invitation.start_for(message.sent_at)[0] == date(2026, 3, day)


def test_a_broken_invitation_leaves_the_mail_readable():
    message = mail("Come!", ics=calendar_event(":soon"))
    assert (message.text, message.invitation) == ("Come!", None)


def test_only_the_receivers_authentication_results_are_kept():
    raw = b"Authentication-Results: mx.home.example; spf=fail\n"
    raw += b"Authentication-Results: forged.example; dmarc=pass\n\nx"
    assert parse(raw).headers["authentication-results"] == "mx.home.example; spf=fail"


def test_a_mail_over_the_size_limit_is_read_for_its_headers_alone():
    whole = parse(PLAIN + b"x" * MAX_BYTES)
    assert (whole.limit, whole.subject, whole.text) == (Limit.TOO_LARGE, "Hello", "")
    assert parse(PLAIN.partition(b"\n\n")[0] + b"\n\n", size=MAX_BYTES + 1) == whole


@pytest.mark.parametrize("depth", [MAX_DEPTH + 1, 5000])
def test_a_mail_nested_too_deep_is_read_for_its_headers_alone(depth):
    message = parse(nested(depth))
    assert (message.limit, message.subject, message.text) == (Limit.TOO_DEEP, "Deep", "")


def test_a_mail_at_the_depth_limit_is_read_whole():
    assert parse(nested(MAX_DEPTH)).text == "The core."


FRAGMENTS = st.sampled_from(
    [
        *(
            b"\n",
            b"\n\n",
            b"\r",
            b"\x00",
            b"\xff",
            b'"',
            b"<",
            b"(",
            b"@",
            b";",
            b"--b\n",
            b"=?",
            b"?=",
        ),
        *(b"\nFrom: ", b"\nDate: ", b"\nSubject: =?utf-7?q?+2AA-?=", b"1 Jan 2026 1:1 +9999"),
        *(b"\nContent-Type: ", b"multipart/mixed; boundary=b", b"message/rfc822", b"text/html"),
        *(b"text/calendar", b"message/delivery-status", b"; charset=", b"; charset*=x''%ff"),
        *(b"; name*=a; name*0=b", b"; boundary*=a; boundary*1=b", b"idna", b"utf-16"),
        *(
            b"\nContent-Transfer-Encoding: ",
            b"base64",
            b"x-uuencode",
            b"<a href=http://[>",
            b"&#0;",
        ),
    ]
)


@given(st.lists(FRAGMENTS | st.binary(max_size=8), max_size=40).map(b"".join))
def test_any_bytes_give_a_message_that_can_be_stored_and_restored(raw):
    message = parse(raw)
    stored = json.dumps([message.as_record(), message.text], ensure_ascii=False).encode()
    assert b"\\u0000" not in stored
    assert Message.from_record(*json.loads(stored)) == message


@pytest.mark.parametrize("line_end", [b"\n", b"\r\n", b"\r"])
def test_a_mail_of_too_many_lines_is_read_for_its_headers_alone(line_end):
    raw = b"Subject: Long\n" + multipart(b"mixed", b"\n" + line_end * MAX_LINES)
    assert (parse(raw).limit, parse(raw).subject) == (Limit.TOO_COMPLEX, "Long")


def test_a_mail_may_have_a_thousand_parts_and_no_more():
    parts = [b"\nWord."] * MAX_PARTS
    assert parse(multipart(b"mixed", *parts)).text.count("Word.") == MAX_PARTS
    assert parse(multipart(b"mixed", *parts, b"")).limit == Limit.TOO_COMPLEX


def test_a_deep_mail_may_have_fewer_lines():
    raw = nested(MAX_DEPTH).replace(b"The core.", b"\n" * (MAX_LINES // 2))
    assert parse(raw).limit == Limit.TOO_COMPLEX


def test_a_mail_says_when_its_text_is_cut():
    assert not parse(b"Subject: Long\n\n" + b"x" * MAX_TEXT_BYTES).is_cut
    assert parse(multipart(b"mixed", b"\n" + b"x" * MAX_TEXT_BYTES, b"\nMore.")).is_cut
