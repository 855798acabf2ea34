"""The pages that join the domains."""
