// Package field tests the tools against the pages that trip up browser
// automation, in a real Chromium. An action is judged by what the page or its
// server received.
package field
