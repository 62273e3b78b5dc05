// Package compiler writes a checked spec as schema 0.2 JSON. The same spec always gives the same bytes. The checker
// reads that JSON back.
package compiler

import (
	"io"
	"iter"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/zsdl-lang/zsdl/internal/base/jsonout"
	"github.com/zsdl-lang/zsdl/internal/checker"
	"github.com/zsdl-lang/zsdl/internal/lang/spec"
	"github.com/zsdl-lang/zsdl/internal/lang/value"
)

const schemaVersion = "0.2"

var buffers = sync.Pool{New: func() any { return new([]byte) }}

// OutputName returns the name of the file that a source compiles to.
func OutputName(sourcePath string) string {
	base := filepath.Base(sourcePath)
	return strings.TrimSuffix(strings.TrimSuffix(base, filepath.Ext(base)), ".zspec") + ".zspec.json"
}

// Compile writes the spec's JSON. It writes a spec with errors too, as far as
// that could be expanded.
func Compile(w io.Writer, s *checker.Spec) error { return Stream(w, s, slices.Values(s.Invariants)) }

// Stream is like Compile, but takes the invariants one at a time, for specs too large to hold in memory.
func Stream(w io.Writer, s *checker.Spec, invariants iter.Seq[*spec.Invariant]) error {
	buffer := buffers.Get().(*[]byte)
	defer buffers.Put(buffer)
	out := &jsonout.Writer{Out: (*buffer)[:0], Layout: jsonout.Indented, Sink: w}
	out.Open('{')
	writeText(out, "schema_version", schemaVersion)
	for key, section := range s.Document.All() {
		if key == "error_model" {
			writeInvariants(out, invariants)
		}
		out.Key(key)
		value.WriteJSON(out, section)
	}
	if !s.Document.Has("error_model") {
		writeInvariants(out, invariants)
	}
	out.Close('}')
	err := out.Finish()
	*buffer = out.Out
	return err
}

func writeInvariants(out *jsonout.Writer, all iter.Seq[*spec.Invariant]) {
	out.Key("invariants")
	out.Open('[')
	for inv := range all {
		if !inv.Placeholder {
			writeInvariant(out, inv)
		}
	}
	out.Close(']')
}

func writeInvariant(out *jsonout.Writer, inv *spec.Invariant) {
	out.Open('{')
	writeText(out, "id", inv.ID)
	writeText(out, "kind", inv.KindName)
	writeText(out, "description", inv.Description)
	writeText(out, "category", inv.Category)
	if inv.RFC != "" {
		writeText(out, "rfc_reference", inv.RFC)
	}
	if inv.SkipIf != "" {
		writeText(out, "skip_if", inv.SkipIf)
	}
	out.Key("spec")
	out.Open('{')
	for _, field := range inv.Fields {
		out.Key(field.Name)
		value.WriteJSON(out, field.Plain.JSON)
	}
	out.Close('}')
	out.Close('}')
}

func writeText(out *jsonout.Writer, key, text string) {
	out.Key(key)
	out.String(text)
}
