"""The tools. Each docstring and description is written for the model that will choose it."""

from assistant_site.api.mcp.tools import mail, memory, overview, tasks

__all__ = ["mail", "memory", "overview", "tasks"]
