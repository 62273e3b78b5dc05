//go:build !windows

package cli

import "os"

// enableEscapes reports whether the terminal takes ANSI sequences.
func enableEscapes(*os.File) bool { return true }
