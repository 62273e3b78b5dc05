// Package projecttest tests the project as a whole: its layering and its exported API.
package projecttest
