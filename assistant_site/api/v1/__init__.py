"""The JSON API under /api/v1/, with one router for each subject."""
