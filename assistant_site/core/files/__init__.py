"""Files that people and senders give Forenoon: what they are, where they are kept, and serving."""
