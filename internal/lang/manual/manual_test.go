package manual_test

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/zsdl-lang/zsdl/internal/lang/kinds"
	"github.com/zsdl-lang/zsdl/internal/lang/manual"
)

// The other entries are held to docs/kinds.md and docs/diagnostics.md.
func TestField(t *testing.T) {
	step := &kinds.Record{Fields: []kinds.Field{{Name: "on", Type: &kinds.Type{Form: kinds.Bool}, Doc: "Whether."}}}
	field := &kinds.Field{
		Name: "steps", Alias: "chain", Required: true, Addition: true, Doc: "What to do.", Example: "[{on: true}]",
		Type: &kinds.Type{Form: kinds.List, Elem: &kinds.Type{Form: kinds.Struct, Record: step}},
	}
	want := "`steps` (a list of mappings; required)\n\n" +
		"What to do. It can also be spelt `chain`. The Theseus tools cannot run it.\n\n" +
		"- `on` (true or false): Whether.\n\n" +
		"```yaml\nsteps: [{on: true}]\n```\n"
	if diff := cmp.Diff(want, manual.Field(field)); diff != "" {
		t.Error(diff)
	}
}
