// Package clients checks what MCP clients get: the list of tools, the size of
// results, and that other people's clients can use both.
package clients
