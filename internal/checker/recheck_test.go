package checker_test

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/zsdl-lang/zsdl/grammar/source"
	"github.com/zsdl-lang/zsdl/internal/checker"
	"github.com/zsdl-lang/zsdl/internal/dev/specgen"
)

// recheck holds Recheck to Check.
func recheck(t *testing.T, earlier *checker.Result, name, text string, options checker.Options) *checker.Result {
	t.Helper()
	file := source.New(name, []byte(text))
	want, got := checker.Check(file, options), checker.Recheck(earlier, file, options)
	if diff := cmp.Diff(showDiagnostics(want)+showInvariants(want), showDiagnostics(got)+showInvariants(got)); diff != "" {
		t.Fatalf("from %q\nto %q:\n%s", earlier.Spec.File.Text, text, diff)
	}
	if !reflect.DeepEqual(want.Diagnostics, got.Diagnostics) || !reflect.DeepEqual(want.Spec.Invariants, got.Spec.Invariants) {
		t.Fatalf("from %q\nto %q: places or values differ", earlier.Spec.File.Text, text)
	}
	return got
}

func TestRecheckingEqualsStartingAfresh(t *testing.T) {
	g := specgen.New(5)
	edit := func(name, first string, options checker.Options) {
		text, earlier := first, checker.Recheck(nil, source.New(name, []byte(first)), options)
		for range 10 {
			if text = g.Edit(text); g.IntN(2) == 0 {
				text = g.Edit(first)
			}
			earlier = recheck(t, earlier, name, text, options)
		}
	}
	for range 100 {
		edit("t.zspec.zsdl", g.Spec(), checker.Options{Compat: g.IntN(4) == 0, QualifiedIDs: g.IntN(4) == 0})
	}
	all := archives(t)
	for _, path := range slices.Sorted(maps.Keys(all)) {
		edit(all[path].Files[0].Name, string(all[path].Files[0].Data), optionsOf(all[path]))
	}
}

func TestRecheckingChecksOnlyWhatAnEditTouched(t *testing.T) {
	text := "spec: t\nversion: N/A\nbackend: python_module(math)\nprovenance: {}\n" +
		"invariant first: {kind: python_call_eq, function: floor, args: [1], expected: 1}\n" +
		"table t:\n  kind: python_call_eq\n  function: floor\n  columns: [id, args, expected]\n  rows:\n"
	for i := range 4 {
		text += fmt.Sprintf("    - [r%d, [%[1]d], %[1]d]\n", i)
	}
	text += "invariant last: {call: floor(1), eq: 1}\n"
	before := checker.Recheck(nil, source.New("t.zspec.zsdl", []byte(text)), checker.Options{})
	for change, want := range map[[2]string][]string{
		{"[1], 1]", "[1.5], 1]"}:                  {"r1"},
		{"[1], 1]", "[1, 1]"}:                     {"line 12"},
		{"  function: floor", "  function: ceil"}: {"r0", "r1", "r2", "r3"},
		{"math", "cmath"}:                         {"first", "r0", "r1", "r2", "r3", "last"},
	} {
		after := recheck(t, before, "t.zspec.zsdl", strings.Replace(text, change[0], change[1], 1), checker.Options{})
		var checked []string
		for i, inv := range after.Spec.Invariants {
			// A value is made anew each time that it is checked.
			args, was := inv.Plain("args").JSON, before.Spec.Invariants[i].Plain("args").JSON
			if args == nil || reflect.ValueOf(args).Pointer() != reflect.ValueOf(was).Pointer() {
				checked = append(checked, inv.ID)
			}
		}
		if !slices.Equal(checked, want) {
			t.Errorf("%q: checked %v, want %v", change, checked, want)
		}
	}
}

func FuzzRecheck(f *testing.F) {
	g := specgen.New(6)
	for range 20 {
		text := g.Spec()
		f.Add(text, uint16(g.IntN(len(text))), uint8(g.IntN(3)), "1")
	}
	options := checker.Options{ReadFile: func(path string) (*source.File, error) { return source.New(path, nil), nil }}
	f.Fuzz(func(t *testing.T, text string, at uint16, cut uint8, typed string) {
		if strings.Contains(strings.ToLower(text+typed), "nan") {
			t.Skip("NaN equals nothing")
		}
		start := int(at) % (len(text) + 1)
		first := checker.Recheck(nil, source.New("t.zspec.zsdl", []byte(text)), options)
		edited := recheck(t, first, "t.zspec.zsdl", text[:start]+typed+text[min(start+int(cut), len(text)):], options)
		recheck(t, edited, "t.zspec.zsdl", text, options)
	})
}
