"""The JSON API and the MCP tools."""
