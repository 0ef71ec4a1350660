// Package secrets tests, through the real server and a real browser, that no
// secret reaches the model and that a page's words stay a page's words.
package secrets
