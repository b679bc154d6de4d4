"""The MCP server. Its SDK takes a second to import, so only a request to /mcp loads these modules."""
