package checker_test

import (
	"flag"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/rogpeppe/go-internal/txtar"

	"github.com/zsdl-lang/zsdl/grammar/source"
	"github.com/zsdl-lang/zsdl/internal/checker"
	"github.com/zsdl-lang/zsdl/internal/lang/codes"
	"github.com/zsdl-lang/zsdl/internal/lang/spec"
)

var update = flag.Bool("update", false, "rewrite the expected sections of testdata/*.txtar")

// Each archive's first file is checked. Its sections "diagnostics", "invariants"
// and "fixed", where present, are what must come out. A comment line
// "options: …" can name compat, qualified and CODE=SEVERITY.
func TestArchives(t *testing.T) {
	for path, archive := range archives(t) {
		t.Run(filepath.Base(path), func(t *testing.T) {
			file, options := source.New(archive.Files[0].Name, archive.Files[0].Data), optionsOf(archive)
			result := checker.Check(file, options)
			fixed, _ := checker.Fix(file, options)
			got := map[string]string{"diagnostics": showDiagnostics(result), "invariants": showInvariants(result), "fixed": fixed}
			compared := 0
			for i, section := range archive.Files {
				text, isResult := got[section.Name]
				if !isResult {
					continue
				}
				compared++
				if diff := cmp.Diff(string(section.Data), text); diff != "" && !*update {
					t.Errorf("%s (-want +got):\n%s", section.Name, diff)
				}
				archive.Files[i].Data = []byte(text)
			}
			if compared == 0 {
				t.Error("the archive expects nothing")
			}
			if *update {
				if err := os.WriteFile(path, txtar.Format(archive), 0o644); err != nil {
					t.Fatal(err)
				}
			}
		})
	}
}

func archives(t testing.TB) map[string]*txtar.Archive {
	paths, _ := filepath.Glob("testdata/*.txtar")
	if len(paths) == 0 {
		t.Fatal("no archives")
	}
	all := map[string]*txtar.Archive{}
	for _, path := range paths {
		archive, err := txtar.ParseFile(path)
		if err != nil {
			t.Fatal(err)
		}
		all[path] = archive
	}
	return all
}

func optionsOf(archive *txtar.Archive) checker.Options {
	options := checker.Options{Rules: map[string]source.Severity{}}
	_, words, _ := strings.Cut(string(archive.Comment), "options:")
	for _, word := range strings.Fields(words) {
		options.Compat = options.Compat || word == "compat"
		options.QualifiedIDs = options.QualifiedIDs || word == "qualified"
		if code, severity, ok := strings.Cut(word, "="); ok {
			options.Rules[code] = source.Severity(severity)
		}
	}
	options.ReadFile = func(path string) (*source.File, error) {
		for _, file := range archive.Files {
			if file.Name == filepath.ToSlash(path) {
				return source.New(path, file.Data), nil
			}
		}
		return nil, &fs.PathError{Op: "open", Path: path, Err: fs.ErrNotExist}
	}
	return options
}

func showDiagnostics(result *checker.Result) string {
	var out strings.Builder
	for _, d := range result.Diagnostics {
		fmt.Fprintf(&out, "%d «%s» %s %s: %s\n", d.File.LineAt(d.Span.Start), d.File.Slice(d.Span), d.Severity, d.Code, d.Message)
	}
	return out.String()
}

func showInvariants(result *checker.Result) string {
	var out strings.Builder
	if len(result.Spec.Problems) > 0 {
		out.WriteString("the spec cannot run\n")
	}
	for _, inv := range result.Spec.Invariants {
		state := "runs"
		if len(inv.Problems) > 0 {
			state = inv.Problems[0].Code
		}
		fmt.Fprintln(&out, inv.ID, state)
	}
	return out.String()
}

func TestEveryCodeShowsItsExample(t *testing.T) {
	for _, code := range codes.All {
		if code.Bad == "" {
			continue
		}
		t.Run(code.Name, func(t *testing.T) {
			options := checker.Options{Compat: code == codes.NotPortable}
			bad := checker.Check(source.New("example.zspec.zsdl", []byte(code.Bad)), options)
			if !slices.ContainsFunc(bad.Diagnostics, func(d source.Diagnostic) bool { return d.Code == code.Name && d.Severity == code.Severity }) {
				t.Errorf("the bad example gets:\n%s", showDiagnostics(bad))
			}
			if good := checker.Check(source.New("example.zspec.zsdl", []byte(code.Good)), options); len(good.Diagnostics) > 0 {
				t.Errorf("the good example gets:\n%s", showDiagnostics(good))
			}
		})
	}
}

// Whatever the text, every error must keep something from running.
func FuzzCheck(f *testing.F) {
	for _, archive := range archives(f) {
		f.Add(string(archive.Files[0].Data), strings.HasSuffix(archive.Files[0].Name, ".json"))
	}
	for _, code := range codes.All {
		f.Add(code.Bad, false)
	}
	f.Fuzz(func(t *testing.T, text string, compiled bool) {
		options := optionsOf(&txtar.Archive{})
		options.Compiled, options.Compat = compiled, true
		file := source.New("t.zspec.zsdl", []byte(text))
		result := checker.Check(file, options)
		for _, d := range result.Diagnostics {
			if codes.Lookup(d.Code) == nil || d.Span.Start > d.Span.End || d.Span.End > len(d.File.Text) {
				t.Fatalf("malformed diagnostic %+v", d)
			}
		}
		stopped := len(result.Spec.Problems) > 0 || len(result.Spec.Invariants) == 0
		for _, inv := range result.Spec.Invariants {
			stopped = stopped || len(inv.Problems) > 0
			if inv.Kind == nil && len(inv.Problems) == 0 {
				t.Fatalf("%s has neither a kind nor a problem", inv.ID)
			}
		}
		if result.HasErrors() && !stopped {
			t.Fatalf("this would run green:\n%s", showDiagnostics(result))
		}
		checker.Fix(file, options)
	})
}

func TestDroppingRowsChangesNoDiagnosticAndStreamsEveryInvariant(t *testing.T) {
	var long strings.Builder
	long.WriteString("table t:\n  kind: python_call_eq\n  function: f\n  columns: [id, args, expected]\n  rows:\n")
	odd := []string{"[r1, [1], 1]", "[a, [“x”], 1e3]", "[b, 1, [2,\n      x\n      y, ], ]",
		"[c, [!b46 x], *none]", "[d, [], {k: 1, k: 2}]", "[]", "x"}
	for i := range 1500 {
		if fmt.Fprintf(&long, "    - [r%d, [%[1]d, 'x'], 1] # c\n", i); i%50 == 0 {
			fmt.Fprintf(&long, "    - %s\n", odd[i/50%len(odd)])
		}
	}
	all := archives(t)
	for name, text := range map[string]string{
		"long": long.String(), "shared": strings.Replace(long.String(), "rows:", "rows: &r", 1) + "invariant i: {call: f(), eq: *r}\n",
		"overridden": long.String() + "table t: {kind: python_call_eq, function: g, columns: [id, expected], rows: [[z, 1]]}\n",
		"typed": "functions: {f: {params: {n: {type: int, mn: 1}}}}\n" +
			"table t: {kind: outcome, function: f, columns: [id, args, expected], rows: [[a, [1], 1]]}\n",
	} {
		all[name] = &txtar.Archive{Files: []txtar.File{{Name: "t.zspec.zsdl", Data: []byte(text)}}}
	}
	for path, archive := range all {
		file, options := source.New(archive.Files[0].Name, archive.Files[0].Data), optionsOf(archive)
		whole := checker.Check(file, options)
		options.DiagnosticsOnly = true
		lean := checker.Check(file, options)
		if diff := cmp.Diff(showDiagnostics(whole), showDiagnostics(lean)); diff != "" {
			t.Errorf("%s:\n%s", path, diff)
		}
		var streamed []*spec.Invariant
		checker.Stream(file, options, func(inv *spec.Invariant) { streamed = append(streamed, inv) })
		if !slices.EqualFunc(streamed, whole.Spec.Invariants, func(a, b *spec.Invariant) bool {
			return a.ID == b.ID && len(a.Fields) == len(b.Fields) && len(a.Problems) == len(b.Problems)
		}) {
			t.Errorf("%s: %d invariants were streamed for %d, or other ones", path, len(streamed), len(whole.Spec.Invariants))
		}
		if path == "long" && (len(lean.Spec.Invariants) > 50 || lean.Tree.Blocks[0].Value.Pairs[3].Value.Items[0].Items != nil) {
			t.Error("the rows were kept")
		}
	}
}
