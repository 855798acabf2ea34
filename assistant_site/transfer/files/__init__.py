"""From whatever was handed over (files, folders, archives) to text of a known format."""
