"""Import, export, backup and the calendar feed."""
