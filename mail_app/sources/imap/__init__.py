"""Talk to mail servers, only ever to read."""
