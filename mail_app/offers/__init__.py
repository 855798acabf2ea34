"""Changes that a mail calls for. Each is shown with its evidence and waits for the owner's word."""
