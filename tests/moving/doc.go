// Package moving tests the commands with which an operator moves in:
// polder credential, polder import-diwall and polder client.
package moving
