// Package approval tests the gate and the operator's questions through the real
// server and browser. Each test judges by what the shop received.
package approval
