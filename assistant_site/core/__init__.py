"""What every app stands on: ownership, transactions, history and undo, text, jobs and the model."""
