"""PDFs written by program, and mails that carry them."""

import zlib
from email import message_from_bytes, policy
from io import BytesIO

from pypdf import PdfWriter

from tests.support.mail import letter

_COLUMN_WIDTH, _LINE_HEIGHT = 170, 13


def pdf(*pages, password=None, embedded=None):
    """A PDF with a page for each text, in any script. A bar in a line starts the next column."""
    codes = {letter: code for code, letter in enumerate(sorted(set("".join(pages) + " ")), 33)}
    codes = {letter: 32 if letter == " " else code for letter, code in codes.items()}
    streams = [
        "\n".join(
            f"BT /F 9 Tf {40 + column * _COLUMN_WIDTH} {800 - row * _LINE_HEIGHT} Td "
            f"<{bytes(codes[each] for each in cell.strip()).hex()}> Tj ET"
            for row, line in enumerate(page.strip().splitlines())
            for column, cell in enumerate(line.split("|"))
        ).encode()
        for page in pages
    ]
    content = drawn(*streams, codes=codes)
    if password is None and embedded is None:
        return content
    writer, written = PdfWriter(clone_from=BytesIO(content)), BytesIO()
    if embedded:
        writer.add_attachment("factur-x.xml", embedded)
    if password is not None:
        writer.encrypt(password, "owner", algorithm="AES-128")
    writer.write(written)
    return written.getvalue()


def drawn(*streams, codes=None):
    """A PDF whose pages have these content streams."""

    def stream(data):
        packed = zlib.compress(data, 1)
        return b"<< /Length %d /Filter /FlateDecode >>\nstream\n%s\nendstream" % (
            len(packed),
            packed,
        )

    pairs = [f"<{code:02x}> <{ord(letter):04x}>" for letter, code in (codes or {}).items()]
    letters = "\n".join([f"{len(pairs)} beginbfchar", *pairs, "endbfchar"])
    kids = b" ".join(b"%d 0 R" % (5 + 2 * number) for number in range(len(streams)))
    objects = [
        b"<< /Type /Catalog /Pages 2 0 R >>",
        b"<< /Type /Pages /Kids [%s] /Count %d >>" % (kids, len(streams)),
        b"<< /Type /Font /Subtype /Type1 /BaseFont /Courier /ToUnicode 4 0 R >>",
        stream(letters.encode()),
    ]
    for data in streams:
        page = b"<< /Type /Page /Parent 2 0 R /MediaBox [0 0 900 842] /Contents %d 0 R "
        objects += [page % (len(objects) + 2) + b"/Resources << /Font << /F 3 0 R >> >> >>"]
        objects += [stream(data)]
    content, table = b"%PDF-1.4\n", b"0000000000 65535 f \n"
    for number, body in enumerate(objects, 1):
        table += b"%010d 00000 n \n" % len(content)
        content += b"%d 0 obj\n%s\nendobj\n" % (number, body)
    size = len(objects) + 1
    ending = b"xref\n0 %d\n%strailer\n<< /Size %d /Root 1 0 R >>\nstartxref\n%d\n%%%%EOF\n"
    return content + ending % (size, table, size, len(content))


def carrying(files, subject="Document", text="See attached.", **headers):
    """A mail's bytes with files, which are given by name."""
    headers = {"sender": "Hartley Plumbing <office@hartleyplumbing.example>"} | headers
    message = message_from_bytes(letter(subject, text, **headers), policy=policy.default)
    for name, content in files.items():
        message.add_attachment(content, "application", "octet-stream", filename=name)
    message.set_boundary("between-the-parts")
    return message.as_bytes()
