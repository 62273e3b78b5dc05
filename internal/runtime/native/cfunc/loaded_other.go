//go:build !darwin

package cfunc

import "github.com/zsdl-lang/zsdl/internal/runtime/native/soname"

// LoadedExports is for macOS. Elsewhere every library is a file.
func (l *Library) LoadedExports() []soname.Export { return nil }
