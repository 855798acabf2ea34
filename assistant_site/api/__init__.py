"""Doors for other programs: tokens, the JSON API and the MCP tools.

`v1` imports django-ninja and `mcp` imports the MCP SDK. Both are heavy, so each is imported only
when a request for it arrives.
"""
