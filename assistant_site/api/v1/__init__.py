"""The JSON API under /api/v1/. `doors.json_api` has recognised the token before it gets here."""
