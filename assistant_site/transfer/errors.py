"""What can go wrong with a file. Each message is a finished sentence for its owner."""


class Unreadable(Exception):
    """One file cannot be read; the others of the same import still can."""


class TooLarge(Exception):
    """The import is past a stated limit, and none of it is stored."""
