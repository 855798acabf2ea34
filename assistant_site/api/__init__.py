"""What other programs use: tokens, the JSON API and the MCP tools."""
