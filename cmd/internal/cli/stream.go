package cli

import (
	"fmt"
	"io"
	"os"
	"sync"

	"golang.org/x/term"

	"github.com/zsdl-lang/zsdl/internal/base/phrase"
	"github.com/zsdl-lang/zsdl/internal/output/report"
)

// stream is standard output or standard error. It keeps its first error, so
// that a closed pipe stops no other work and is reported once, at the end.
type stream struct {
	mu  sync.Mutex
	w   io.Writer
	err error
	// text writes the lines meant for people. In CI it escapes anything that the runner would take for a command, so it
	// does not keep exact bytes.
	text  io.Writer
	style report.Style
	// columns is the width of a terminal, and 0 for anything else.
	columns int
}

func newStream(w io.Writer) *stream {
	s := &stream{w: w}
	s.text = s
	if onGitHub() {
		s.makeInert()
	}
	if file, ok := w.(*os.File); ok && os.Getenv("TERM") != "dumb" && term.IsTerminal(int(file.Fd())) && enableEscapes(file) {
		s.style.Color = os.Getenv("NO_COLOR") == ""
		s.columns, _, _ = term.GetSize(int(file.Fd()))
		if s.columns <= 0 {
			s.columns = 80
		}
	}
	return s
}

func (s *stream) makeInert() { s.text = report.Inert(s) }

// Write always succeeds. It keeps any error in s.err.
func (s *stream) Write(p []byte) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.err == nil && len(p) > 0 {
		_, s.err = s.w.Write(p)
	}
	return len(p), nil
}

func (s *stream) line(text string) { fmt.Fprintln(s.text, phrase.Visible(text)) }

func onGitHub() bool { return os.Getenv("GITHUB_ACTIONS") == "true" }

// useFormat escapes workflow commands in all output if the format is GitHub's annotations.
func (a *app) useFormat(format string) {
	if format == "github" {
		a.stdout.makeInert()
		a.stderr.makeInert()
	}
}
