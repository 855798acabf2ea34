"""The pages for mail."""
