"""The dates in notes, which are offered as tasks.

statements   a note cut into sentences and cells, each with what stands above and beside it
cues         the words that say what a date is for
reading      which dates are worth a task, under what title and from when
models       the dates that were found, and the answers to them
"""
