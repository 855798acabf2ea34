"""Mail, read but never changed, and judged as mattering, a scam or neither."""
