// Package projecttest tests the project as a whole: its layering, its exported
// API, and that it installs.
package projecttest
