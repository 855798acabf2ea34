"""Read a mail's PDFs and e-invoices, and keep of each only what is worth judging."""

import time
from dataclasses import replace
from datetime import date
from itertools import takewhile

from assistant_site.core.text.clipping import one_line
from mail_app.attachments.documents import Document, Invoice, Obstacle
from mail_app.attachments.e_invoices import read_e_invoice
from mail_app.attachments.invoices import read_invoice, stated_payment
from mail_app.attachments.layout import Sheet, phrases
from mail_app.attachments.pdf import MOST_SECONDS, read_pdf
from mail_app.judge.sentences import split_sentences
from mail_app.judge.words import concept_names, words_of
from mail_app.message import Message, files_of

_MOST_PDFS = 10
_LONGEST_LETTER = 4000  # In characters. What is longer is a brochure, a report or a contract.
_LONGEST_REMARKS, _LONGEST_PRINTED = 1500, 30_000
_FEWEST_WORDS_OF_A_REMARK = 7
_APPEALS = {"new_bank_details", "gift_card", "disown", "asks_to_verify", "alarm", "prize"}
_OPENING_SENTENCES = 20
_PROSE_WORDS = 350
_HEADING_ROWS, _HEADING_WORDS = 4, 8


def with_documents(message: Message, raw: bytes, today: date) -> Message:
    """Return a message with its attachments read. `today` stands in for a missing date."""
    if not message.attachments:
        return message
    sent_on = message.sent_at.date() if message.sent_at else today
    documents, pdfs_left = [], _MOST_PDFS
    deadline = time.monotonic() + 3 * MOST_SECONDS
    for position, file in enumerate(files_of(raw)):
        document = Document(file.name, position)
        if file.name.lower().endswith(".pdf") or file.content.startswith(b"%PDF-"):
            if pdfs_left and time.monotonic() < deadline:
                document = _read_pdf(document, file.content, sent_on)
                pdfs_left = 0 if document.obstacle is Obstacle.TOO_DEMANDING else pdfs_left - 1
            else:
                document = replace(document, obstacle=Obstacle.TOO_DEMANDING)
            documents.append(document)
        elif file.name.lower().endswith(".xml"):
            documents.append(replace(document, invoice=read_e_invoice(file.content, sent_on)))
    return _as_the_mail_says(replace(message, documents=(*message.documents, *documents)))


def _as_the_mail_says(message: Message) -> Message:
    """Settle a mail's one invoice, if the mail says that it is paid or will be paid by itself."""
    invoices = message.invoices
    if len(invoices) != 1 or invoices[0].is_settled:
        return message
    opening = [
        message.subject,
        *split_sentences(message.text, message.subject)[:_OPENING_SENTENCES],
    ]
    payment = stated_payment(Sheet(".\n".join(opening)), invoices[0].amount)
    if payment is None:
        return message
    documents = (
        replace(each, invoice=each.invoice and replace(each.invoice, payment=payment))
        for each in message.documents
    )
    return replace(message, documents=tuple(documents))


def _read_pdf(document: Document, content: bytes, sent_on: date) -> Document:
    pdf = read_pdf(content)
    document = replace(document, printed=one_line(" ".join(pdf.pages), _LONGEST_PRINTED))
    pages = list(takewhile(lambda page: not _is_small_print(page), pdf.pages))
    sheet = Sheet("\n".join(pages[:1] + [page for page in pages[1:] if not _is_prose(page)]))
    embedded = (read_e_invoice(xml, sent_on) for xml in pdf.embedded)
    invoice = _combined(next(filter(None, embedded), None), read_invoice(sheet, sent_on))
    if invoice:
        return replace(document, invoice=invoice, text=_remarks(sheet))
    return replace(document, text=_letter(pages), obstacle=pdf.obstacle)


def _combined(embedded: Invoice | None, printed: Invoice | None) -> Invoice | None:
    """Return the XML's figures, with what the page adds. An unpaid rest outranks a "paid"."""
    if embedded is None or printed is None:
        return embedded or printed
    if printed.amount != embedded.amount:
        printed = replace(printed, payment=embedded.payment)
    return embedded.completed_by(printed)


def _is_small_print(page: str) -> bool:
    """Return True for a page that is headed as terms and conditions, or the like."""
    rows = Sheet(page).rows[:_HEADING_ROWS]
    headings = [cell.folded for row in rows for cell in row]
    return any(
        phrases("small_print").search(heading) and len(heading.split()) <= _HEADING_WORDS
        for heading in headings
    )


def _is_prose(page: str) -> bool:
    """Return True for a page of running text, whose sums and days are not those of an invoice."""
    lengths = (len(cell.text.split()) for cell in Sheet(page).cells)
    return sum(length for length in lengths if length >= _FEWEST_WORDS_OF_A_REMARK) > _PROSE_WORDS


def _remarks(sheet: Sheet) -> str:
    """Return the sentences of an invoice in which a fraud would make its appeal.

    The rest is left out, since any invoice's bank details and threats of fees read like a scam.
    """
    long = (cell for cell in sheet.cells if len(words_of(cell.folded)) >= _FEWEST_WORDS_OF_A_REMARK)
    appeals = (cell.text for cell in long if concept_names(cell.text) & _APPEALS)
    return "\n\n".join(appeals)[:_LONGEST_REMARKS]


def _letter(pages: list[str]) -> str:
    """Return all of a short document. Of a long one, return only a covering letter."""
    texts = [
        "\n".join(" ".join(cell.text for cell in row) for row in Sheet(page).rows) for page in pages
    ]
    if sum(map(len, texts)) <= _LONGEST_LETTER:
        return "\n".join(texts)
    short_lines = (line for line in texts[0].splitlines()[:25] if line.endswith((",", "!", ":")))
    is_letter = any("greeting" in concept_names(line[:20]) for line in short_lines)
    return texts[0][:_LONGEST_LETTER] if is_letter else ""
