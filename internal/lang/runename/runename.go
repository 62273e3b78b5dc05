// Package runename resolves the \N{NAME} escape of Python's strings and patterns.
package runename

import (
	"strings"
	"sync"
	"unicode"

	"golang.org/x/text/unicode/runenames"
)

var byName = sync.OnceValue(func() map[string]rune {
	// Past the first two planes, names are computed or of no use in a spec.
	const last = 0x1ffff
	names := map[string]rune{}
	for r := range rune(last + 1) {
		name := runenames.Name(r)
		if name != "" && unicode.IsLetter(rune(name[0])) {
			names[name] = r
		}
	}
	return names
})

// Lookup returns the character that has a Unicode name, in either case.
func Lookup(name string) (rune, bool) {
	r, ok := byName()[strings.ToUpper(name)]
	return r, ok
}
