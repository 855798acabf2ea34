from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mail_app.attachments.invoices import read_invoice
from mail_app.attachments.layout import Sheet
from mail_app.attachments.pdf import read_pdf
from tests.support.pdfs import pdf

SENT = date(2027, 3, 3)

# Each page, and what it comes to: the payment, the sum and the day.
INVOICES = {
    "INVOICE\nInvoice no | Date | Due date\nA-1042 | 02/03/2027 | 01/04/2027\n"
    "Subtotal | | £100.00\nVAT 20% | | £20.00\nTotal | | £120.00": "due £120.00 2027-04-01",
    "INVOICE | | # 88\nDate: | Mar 1, 2027\nTerms: | Net 30\nTotal: | $1,250.00\n"
    "Amount Paid: | $250.00\nBalance Due: | $1,000.00": "due $1,000.00 2027-03-31",
    "Invoice\nInvoice date: 03/02/2027\nDue: 04/01/2027\nTOTAL $86.10": "due $86.10 2027-04-01",
    "Tax invoice\nDate 2 March 2027\nTotal incl. VAT | £480.00\nDeposit paid | £100.00\n"
    "Terms & conditions\nPayment is due within 14 days.": "due £380.00 2027-03-16",
    "Your electricity bill\nPrevious balance | £91.00\nPayment received, thank you | -£91.00\n"
    "Total charges | £104.37\nPlease pay £104.37 by 24 March 2027\n"
    "Why not pay by Direct Debit?\nIf you have already paid, ignore it.": "due £104.37 2027-03-24",
    "Your bill\nGas | £70.15 | Please pay\n | | £131.35\n | | by 18 March 2027\nWays to pay\n"
    "With Direct Debit it will be collected each month.": "due £131.35 2027-03-18",
    "Card statement\nMinimum payment due | New balance | Payment due date\n"
    "$35.00 | $1,204.55 | 03/28/27": "due $1,204.55 2027-03-28",
    "Invoice 7731\nIssued 1 Mar 2027\nTotal | £60.00\nDue on receipt": "due £60.00 2027-03-01",
    "Invoice 12\nTotal Rs 1,12,939\nMust be paid in full by 20-Mar-2027": (
        "due ₹112,939.00 2027-03-20"
    ),
    "Your water bill\nTotal to pay | £38.20\n"
    "This will be collected by Direct Debit on 15 March 2027.": "automatic £38.20 2027-03-15",
    "Invoice 5512 | | PAID\nDue date: 17 March 2027\nTotal | £45.00": "paid £45.00 2027-03-17",
    "Invoice\nDue date 17 March 2027\nTotal | £45.00\nAmount paid | £45.00": (
        "paid £45.00 2027-03-17"
    ),
    "Invoice\nTotal | £45.00\nAmount due | £0.00": "paid £45.00 None",
    "Receipt\nTotal | £9.99": "paid £9.99 None",
    "Credit note CN-204\nTotal | £30.00": "credited £30.00 None",
    "Your gas bill\nYour new balance | £52.10 CR": "credited £52.10 None",
    "Invoice 9001\nGrand total | £19.00": "unstated £19.00 None",
    "Rechnung Nr. 2027-114\nRechnungsdatum: 01.03.2027\nSumme netto | 1.000,00 €\n"
    "MwSt. 19 % | 190,00 €\nRechnungsbetrag | 1.190,00 €\n"
    "Zahlbar innerhalb von 7 Tagen mit 2 % Skonto oder 30 Tage netto.": "due €1,190.00 2027-03-31",
    "Rechnung\nDatum | 02.03.27\nTotal EUR | 34,73\nZahlungsziel | 14 Tage": (
        "due €34.73 2027-03-16"
    ),
    "Rechnung 4471\nGesamtbetrag | 89,00 €\nBitte überweisen Sie den Rechnungsbetrag unter Angabe "
    "der Rechnungsnummer\nbis zum 19. März 2027 auf unser Konto.": "due €89.00 2027-03-19",
    "Ihre Mobilfunkrechnung\nZu zahlender Betrag | 24,99 €\n"
    "Der Betrag wird am 12.03.2027 von Ihrem Konto abgebucht.": "automatic €24.99 2027-03-12",
    "Rechnung\nEndbetrag | 59,50 €\nBetrag dankend erhalten.": "paid €59.50 None",
    "Facture n° F2703\nTotal HT | 1 000,00 €\nTotal TTC | 1 200,00 €\nAcompte | 200,00 €\n"
    "Net à payer | 1 000,00 €\nDate d’échéance : 2 avril 2027": "due €1,000.00 2027-04-02",
    "Facture du 01/03/2027\nTotal TTC | 56,02 €\nRèglement à 30 jours fin de mois": (
        "due €56.02 2027-03-31"
    ),
    "Facture\nTotal à payer | 29,99 €\nCe montant sera prélevé le 8 mars 2027.": (
        "automatic €29.99 2027-03-08"
    ),
    "Factura 2027/31\nBase imponible | 100,00 €\nTotal a pagar | 121,00 €\n"
    "Fecha de vencimiento | 20 de marzo de 2027": "due €121.00 2027-03-20",
    "Factura\nTotal | 48,40 €\nForma de pago: domiciliación bancaria": "automatic €48.40 None",
    "Fattura n. 55 del 01/03/2027\nImponibile | € 200,00\nTotale documento | € 244,00\n"
    "Scadenza | 31/03/2027": "due €244.00 2027-03-31",
    "Fatura\nVencimento | Valor do documento\n10/04/27 | R$ 1.310,50": "due R$1,310.50 2027-04-10",
    "Factuur\nFactuurdatum: 1 maart 2027\nTotaal excl. btw | € 100,00\nTotaal | € 121,00\n"
    "Gelieve binnen 14 dagen te betalen.": "due €121.00 2027-03-15",
    "Factuur\nTotaal | € 717,97\nBetaald via iDEAL": "paid €717.97 None",
    "Счёт на оплату № 418 от 1 марта 2027 г.\nВ том числе НДС | 750,00\n"
    "Всего к оплате: | 4 500,00 руб.\nОплатить не позднее 15.03.2027": "due 4500.00 RUB 2027-03-15",
    "物业管理费缴费通知单\n尊敬的业主您好\n账单日期：2027年3月1日\n应缴金额：¥860.00\n"
    "缴费截止日期：2027年3月25日": "due ¥860.00 2027-03-25",
}
NO_INVOICES = [
    "Quotation Q-118\nTotal | £2,400.00\nPayment is due within 14 days of the invoice.",
    "Angebot\nGesamtbetrag | 900,00 €\nZahlbar innerhalb 14 Tagen",
    "Dear parents,\nThe trip costs a total of £18.00, and the coach leaves at nine.",
    "Bank statement\nNew balance | £1,020.33",
]


def invoice_on(page):
    return read_invoice(Sheet("\n".join(read_pdf(pdf(page)).pages)), SENT)


@pytest.mark.parametrize(("page", "expected"), INVOICES.items(), ids=list(INVOICES.values()))
def test_an_invoice_gives_its_payment_sum_and_day(page, expected):
    invoice = invoice_on(page)
    assert f"{invoice.payment} {invoice.price} {invoice.due_on}" == expected


@pytest.mark.parametrize("page", NO_INVOICES)
def test_another_document_with_a_sum_is_no_invoice(page):
    assert invoice_on(page) is None


PIECES = sorted({piece for page in INVOICES for piece in page.replace("|", "   ").split("\n")})


@given(st.lists(st.sampled_from([*PIECES, "\n", "   ", "99 months"]) | st.text(max_size=8)))
def test_any_text_gives_no_invoice_or_one_with_a_sum(pieces):
    invoice = read_invoice(Sheet(" ".join(pieces)), SENT)
    assert invoice is None or (invoice.amount >= 0 and invoice.price in invoice.statement)
