"""The pages for tasks and lists."""
