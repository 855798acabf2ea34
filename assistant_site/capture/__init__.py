"""Turn one typed line into a task, a series or a memory."""
