// Package compiler writes a checked spec as schema 0.2 JSON, and reads 0.1 or
// 0.2 JSON back. The same spec always gives the same bytes.
package compiler

import (
	"io"
	"path/filepath"
	"strings"
	"sync"

	"github.com/zsdl-lang/zsdl/checker"
	"github.com/zsdl-lang/zsdl/grammar/source"
	"github.com/zsdl-lang/zsdl/internal/spec"
	"github.com/zsdl-lang/zsdl/internal/value"
)

const schemaVersion = "0.2"

// flushAbove keeps a huge spec's JSON out of memory, and most specs in one write.
const flushAbove = 256 << 10

var buffers = sync.Pool{New: func() any { return new([]byte) }}

// OutputName returns the name of the file that a source compiles to.
func OutputName(sourcePath string) string {
	base := filepath.Base(sourcePath)
	return strings.TrimSuffix(strings.TrimSuffix(base, filepath.Ext(base)), ".zspec") + ".zspec.json"
}

// Load reads compiled JSON, whatever the file is named, and checks it as its
// source would be checked.
func Load(file *source.File, options checker.Options) *checker.Result {
	options.Compiled = true
	return checker.Check(file, options)
}

// Compile writes the spec's JSON. It writes a spec with errors too, as far as
// that could be expanded.
func Compile(w io.Writer, s *checker.Spec) error {
	buffer := buffers.Get().(*[]byte)
	defer buffers.Put(buffer)
	e := emitter{w: w, out: (*buffer)[:0]}

	e.open('{')
	e.member("schema_version", schemaVersion)
	for key, section := range s.Document.All() {
		if key == "error_model" {
			e.invariants(s.Invariants)
		}
		e.member(key, section)
	}
	if !s.Document.Has("error_model") {
		e.invariants(s.Invariants)
	}
	e.close('}')
	e.out = append(e.out, '\n')
	e.flush()
	*buffer = e.out
	return e.err
}

// emitter writes indented JSON piece by piece.
type emitter struct {
	w     io.Writer
	out   []byte
	err   error
	depth int
	// empty is true until the innermost open bracket has a member.
	empty bool
}

func (e *emitter) invariants(all []*spec.Invariant) {
	e.key("invariants")
	e.open('[')
	for _, inv := range all {
		if !inv.Placeholder {
			e.next()
			e.invariant(inv)
		}
		if len(e.out) > flushAbove {
			e.flush()
		}
	}
	e.close(']')
}

func (e *emitter) invariant(inv *spec.Invariant) {
	e.open('{')
	e.text("id", inv.ID)
	e.text("kind", inv.KindName)
	e.text("description", inv.Description)
	e.text("category", inv.Category)
	if inv.RFC != "" {
		e.text("rfc_reference", inv.RFC)
	}
	if inv.SkipIf != "" {
		e.text("skip_if", inv.SkipIf)
	}
	e.key("spec")
	e.open('{')
	for _, field := range inv.Fields {
		e.member(field.Name, field.Value)
	}
	e.close('}')
	e.close('}')
}

func (e *emitter) member(key string, v value.Value) {
	e.key(key)
	e.out = value.AppendIndentedJSON(e.out, v, e.depth)
}

// text is member without the allocation of a Value.
func (e *emitter) text(key, text string) {
	e.key(key)
	e.out = value.AppendJSONString(e.out, text)
}

func (e *emitter) key(key string) {
	e.next()
	e.out = append(value.AppendJSONString(e.out, key), ": "...)
}

func (e *emitter) next() {
	if !e.empty {
		e.out = append(e.out, ',')
	}
	e.empty = false
	e.newline()
}

func (e *emitter) open(bracket byte) {
	e.out, e.empty = append(e.out, bracket), true
	e.depth++
}

func (e *emitter) close(bracket byte) {
	if e.depth--; !e.empty {
		e.newline()
	}
	e.out, e.empty = append(e.out, bracket), false
}

func (e *emitter) newline() {
	e.out = append(e.out, '\n')
	for range e.depth {
		e.out = append(e.out, "  "...)
	}
}

func (e *emitter) flush() {
	if e.err == nil {
		_, e.err = e.w.Write(e.out)
	}
	e.out = e.out[:0]
}
