"""The ground floor: accounts, ownership, history and undo, and words."""
