"""Merge a file's rows with those that are here already, so that none is doubled or overwritten.

The rows are `drafts`. `matching` finds each one's stored twin, and `differences` decides from the
twin's `past` which values to take. `occurrences` moves series on. For tasks and series,
`transaction` runs all of this and writes the result.
"""
