package lsp

import (
	"cmp"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/zsdl-lang/zsdl/internal/base/phrase"
)

// traceFrame is one call in the stack of a failure. Its line counts from 1.
type traceFrame struct {
	function, path string
	line           int
}

// stackFrame is a frame as docs/lsp.md gives it to clients.
type stackFrame struct {
	Name     string            `json:"name"`
	Location protocol.Location `json:"location"`
}

var (
	pythonFrame = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?m)^  File "(.+)", line (\d+), in (.+)$`) })
	// A frame in the steps has no column.
	nodeFrame = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?m)^ +at (?:async )?(?:([^/\\\n]+?) \()?(.+?):(\d+)(?::\d+)?\)?$`)
	})
)

// framesOf reads a Python traceback or a JavaScript stack, innermost call first. It keeps the frames whose files exist.
func framesOf(trace string) []traceFrame {
	var frames []traceFrame
	add := func(function, path, line string) {
		if strings.HasPrefix(path, "file:") {
			path = nameOf(uri.URI(path))
		}
		number, _ := strconv.Atoi(line)
		_, err := os.Stat(path)
		if err == nil && filepath.IsAbs(path) && number > 0 {
			frames = append(frames, traceFrame{cmp.Or(function, "<anonymous>"), path, number})
		}
	}
	// The tracebacks before the last are those of the exception's causes.
	last := trace[max(0, strings.LastIndex(trace, "Traceback (most recent call last):")):]
	for _, match := range slices.Backward(pythonFrame().FindAllStringSubmatch(last, -1)) {
		add(match[3], match[1], match[2])
	}
	if frames != nil {
		return frames
	}
	for _, match := range nodeFrame().FindAllStringSubmatch(trace, -1) {
		add(match[1], match[2], match[3])
	}
	return frames
}

// stack returns the frames of a failure. The last frame is the place in the spec that made the call.
func (p places) stack(o outcome, called protocol.Location) []stackFrame {
	if len(o.frames) == 0 || !p.settings.LibrarySource {
		return nil
	}
	var stack []stackFrame
	for _, f := range o.frames {
		start := protocol.Position{Line: uint32(f.line - 1)}
		stack = append(stack, stackFrame{phrase.Visible(f.function), protocol.Location{URI: p.uriOf(f.path),
			Range: protocol.Range{Start: start, End: start}}})
	}
	return append(stack, stackFrame{phrase.Visible(o.ID), called})
}
