package report

import (
	"bytes"
	"fmt"
	"io"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/zsdl-lang/zsdl/internal/base/phrase"
)

// GitHub's runner treats a line that starts with `::`, or contains `##[`, as a command. The writers here escape both.

// Inert returns a writer that escapes workflow commands. Each write must consist of whole lines.
func Inert(w io.Writer) io.Writer { return inertLines{&inertBrackets{w: w, escape: `\x5b`}} }

// InertJSON returns a writer that escapes workflow commands in JSON without changing its meaning, and also the characters
// that JSON allows but a terminal would act on. Each write must consist of whole characters.
func InertJSON(w io.Writer) io.Writer { return visibleJSON{&inertBrackets{w: w, escape: `\u005b`}} }

type visibleJSON struct{ w io.Writer }

func (v visibleJSON) Write(p []byte) (int, error) {
	isHidden := func(r rune) bool { return r > '~' && phrase.IsHidden(r) }
	var out []byte
	rest := p
	for at := bytes.IndexFunc(rest, isHidden); at >= 0; at = bytes.IndexFunc(rest, isHidden) {
		r, size := utf8.DecodeRune(rest[at:])
		out, rest = fmt.Appendf(append(out, rest[:at]...), `\u%04x`, r), rest[at+size:]
	}
	_, err := v.w.Write(append(out, rest...))
	return len(p), err
}

// inertMarkup is the same for XML and HTML.
func inertMarkup(w io.Writer) io.Writer { return &inertBrackets{w: w, escape: "&#91;"} }

type inertLines struct{ w io.Writer }

func (i inertLines) Write(p []byte) (int, error) {
	var out strings.Builder
	for line := range strings.Lines(string(p)) {
		if strings.HasPrefix(strings.TrimSpace(line), "::") {
			line = strings.Replace(line, "::", `\x3a:`, 1)
		}
		out.WriteString(line)
	}
	_, err := io.WriteString(i.w, out.String())
	return len(p), err
}

// inertBrackets escapes each `[` that follows `##`, even if they come in separate writes.
type inertBrackets struct {
	w      io.Writer
	escape string

	mutex sync.Mutex
	// tail is the last two bytes that were written.
	tail string
}

func (i *inertBrackets) Write(p []byte) (int, error) {
	i.mutex.Lock()
	defer i.mutex.Unlock()
	written := len(i.tail)
	text := strings.ReplaceAll(i.tail+string(p), "##[", "##"+i.escape)
	i.tail = text[max(len(text)-len("##"), 0):]
	_, err := io.WriteString(i.w, text[written:])
	return len(p), err
}
