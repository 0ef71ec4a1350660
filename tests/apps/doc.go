// Package apps does everyday chores in real applications, from the tools' results alone.
package apps
