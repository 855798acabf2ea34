"""One reader for each file format, and what the readers share. None touches the database.

`detection` picks the reader for a `document`, and every reader yields `entries`.
"""
