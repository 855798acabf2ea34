"""Mails that belong together: what a later one changes, and what the owner did about them."""
