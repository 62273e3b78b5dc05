package grammar

import "github.com/zsdl-lang/zsdl/grammar/source"

// ParseThoroughly is ParseFile with no fast path.
func ParseThoroughly(file *source.File) *File { return (&parser{thorough: true}).parse(file) }
