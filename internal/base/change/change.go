// Package change finds the lines that two versions of a text have in common at
// their start and at their end.
package change

import (
	"math"
	"strings"
)

// Change is the one stretch of a text that differs from its earlier version.
type Change struct {
	// The new text is as it was before the line at start, and from end on.
	start, end int
	// growth is how much longer the new text is.
	growth int
}

// Between compares two versions of a text.
func Between(earlier, text string) Change {
	const stride = 256 // Comparing strings is many times faster than comparing bytes.
	limit, prefix, suffix := min(len(earlier), len(text)), 0, 0
	for _, step := range []int{stride, 1} {
		for prefix+step <= limit && earlier[prefix:prefix+step] == text[prefix:prefix+step] {
			prefix += step
		}
	}
	tail := func(s string, step int) string { return s[len(s)-suffix-step : len(s)-suffix] }
	for _, step := range []int{stride, 1} {
		for prefix+suffix+step <= limit && tail(earlier, step) == tail(text, step) {
			suffix += step
		}
	}
	return Change{start: strings.LastIndexAny(text[:prefix], "\r\n") + 1, end: len(text) - suffix, growth: len(text) - len(earlier)}
}

// KeptFrom reports whether the line that starts at an offset of the new text is
// as it was. If so, it has moved by shift, and so have all lines that start before until.
func (c Change) KeptFrom(lineStart int) (shift, until int, kept bool) {
	if lineStart < c.start {
		return 0, c.start, true
	}
	return c.growth, math.MaxInt, lineStart > c.end
}
