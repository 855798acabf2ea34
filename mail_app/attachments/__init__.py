"""Read what a mail carries: PDFs, e-invoices and schema.org data. Imports no Django."""
