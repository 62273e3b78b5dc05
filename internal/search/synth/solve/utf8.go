package solve

import "github.com/zsdl-lang/zsdl/internal/search/synth/term"

// ValidUTF8 returns the literal that holds when the bytes are UTF-8.
func ValidUTF8(terms *term.Arena, bytes []*term.Term) Literal {
	within := func(at int, lo, hi int64) *term.Term {
		if at < 0 || at >= len(bytes) {
			return terms.Bool(false)
		}
		return terms.Between(bytes[at], lo, hi)
	}
	valid := terms.Bool(true)
	require := func(holds *term.Term) { valid = terms.Binary(term.And, valid, holds) }
	forbid := func(a, b *term.Term) { require(terms.Not(terms.Binary(term.And, a, b))) }
	for at := range len(bytes) + 3 {
		announced := terms.Binary(term.Or, within(at-1, 0xc2, 0xf4), terms.Binary(term.Or, within(at-2, 0xe0, 0xf4), within(at-3, 0xf0, 0xf4)))
		require(terms.Binary(term.Eq, within(at, 0x80, 0xbf), announced))
		require(terms.Not(terms.Binary(term.Or, within(at, 0xc0, 0xc1), within(at, 0xf5, 0xff))))
		// Overlong forms, surrogates, and code points past the last.
		forbid(within(at, 0xe0, 0xe0), within(at+1, 0x80, 0x9f))
		forbid(within(at, 0xf0, 0xf0), within(at+1, 0x80, 0x8f))
		forbid(within(at, 0xed, 0xed), within(at+1, 0xa0, 0xbf))
		forbid(within(at, 0xf4, 0xf4), within(at+1, 0x90, 0xbf))
	}
	return Literal{valid, true}
}
