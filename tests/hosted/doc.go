// Package hosted tests polder-mcp --http, with real clients and a real browser.
package hosted
