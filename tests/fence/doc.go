// Package fence tests what the browser refuses to load in the server's tabs.
// Each test is judged by the log of the server that must not be reached, and
// has a control which shows that the same request does arrive when admitted.
package fence
