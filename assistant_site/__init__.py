"""Forenoon's settings, and the parts that are not one domain's own."""
