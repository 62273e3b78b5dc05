// Package jsonout writes all of the toolchain's JSON, piece by piece. Package
// jsontext cannot serve: it replaces the lone surrogates that specs may hold.
package jsonout

import (
	"fmt"
	"io"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// Layout says where white space goes.
type Layout uint8

// The layouts.
const (
	// Compact is one line with no spaces.
	Compact Layout = iota
	// Spaced is one line with a space after each comma and colon.
	Spaced
	// Indented has a line for each member, and two spaces for each level.
	Indented
)

// flushAbove keeps a huge document out of memory, and most in one write.
const flushAbove = 256 << 10

// Writer appends one document to Out. Its zero value writes compact JSON.
type Writer struct {
	Out    []byte
	Layout Layout
	// Escape picks further characters to write as \uXXXX. It may be nil.
	Escape func(rune) bool
	// Sink, if set, takes Out whenever that has grown large, and at Finish.
	Sink io.Writer

	depth int
	// hasMember says that the innermost open bracket is not empty.
	hasMember, afterKey bool
	err                 error
}

// Open starts an object or an array.
func (w *Writer) Open(bracket byte) {
	w.separate()
	w.Out, w.hasMember = append(w.Out, bracket), false
	w.depth++
}

// Close ends an object or an array.
func (w *Writer) Close(bracket byte) {
	w.depth--
	if w.hasMember {
		w.newline()
	}
	w.Out, w.hasMember = append(w.Out, bracket), true
	if w.Sink != nil && len(w.Out) > flushAbove {
		w.flush()
	}
}

// Key writes the key of the value that follows.
func (w *Writer) Key(key string) {
	w.String(key)
	w.Out, w.afterKey = append(w.Out, ':'), true
	if w.Layout != Compact {
		w.Out = append(w.Out, ' ')
	}
}

// Literal writes a number, `true`, `false` or `null`.
func (w *Writer) Literal(text string) {
	w.separate()
	w.Out = append(w.Out, text...)
}

var needsNoEscape = func() (table [256]bool) {
	for c := ' '; c <= '~'; c++ {
		table[c] = c != '"' && c != '\\'
	}
	return table
}()

// String writes text in quotes.
func (w *Writer) String(text string) {
	w.separate()
	out, copied := append(w.Out, '"'), 0
	for i := 0; i < len(text); {
		c := text[i]
		if needsNoEscape[c] {
			i++
			continue
		}
		r, size := DecodeRune(text[i:])
		if (size > 1 || c == 0x7f) && !utf16.IsSurrogate(r) && (w.Escape == nil || !w.Escape(r)) {
			i += size
			continue
		}
		out = append(out, text[copied:i]...)
		short := strings.IndexByte("\"\\\n\r\t\b\f", c)
		if short >= 0 {
			out = append(out, '\\', `"\nrtbf`[short])
		} else if r > 0xffff {
			high, low := utf16.EncodeRune(r)
			out = fmt.Appendf(out, `\u%04x\u%04x`, high, low)
		} else {
			out = fmt.Appendf(out, `\u%04x`, r)
		}
		i += size
		copied = i
	}
	w.Out = append(append(out, text[copied:]...), '"')
}

// Finish ends the last line, and returns the Sink's first error.
func (w *Writer) Finish() error {
	w.Out = append(w.Out, '\n')
	w.flush()
	return w.err
}

func (w *Writer) flush() {
	if w.err == nil {
		_, w.err = w.Sink.Write(w.Out)
	}
	w.Out = w.Out[:0]
}

func (w *Writer) separate() {
	if w.afterKey || w.depth == 0 {
		w.afterKey = false
		return
	}
	if w.hasMember {
		w.Out = append(w.Out, ',')
		if w.Layout == Spaced {
			w.Out = append(w.Out, ' ')
		}
	}
	w.hasMember = true
	w.newline()
}

func (w *Writer) newline() {
	if w.Layout == Indented {
		w.Out = append(w.Out, '\n')
		for range w.depth {
			w.Out = append(w.Out, "  "...)
		}
	}
}

// DecodeRune is utf8.DecodeRuneInString, but lets lone surrogates through.
func DecodeRune(text string) (rune, int) {
	if len(text) >= 3 && text[0] == 0xed && text[1]&0xe0 == 0xa0 && text[2]&0xc0 == 0x80 {
		return 0xd000 | rune(text[1]&0x3f)<<6 | rune(text[2]&0x3f), 3
	}
	return utf8.DecodeRuneInString(text)
}
