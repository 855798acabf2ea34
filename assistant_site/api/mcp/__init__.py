"""The MCP tools, and the two transports that serve them."""
