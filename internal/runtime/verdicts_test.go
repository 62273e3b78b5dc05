package runtime_test

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/zsdl-lang/zsdl/grammar/source"
	"github.com/zsdl-lang/zsdl/internal/checker"
	"github.com/zsdl-lang/zsdl/internal/compiler"
	"github.com/zsdl-lang/zsdl/internal/dev/testenv"
	"github.com/zsdl-lang/zsdl/internal/lang/kinds"
	"github.com/zsdl-lang/zsdl/internal/lang/spec"
	"github.com/zsdl-lang/zsdl/internal/lang/value"
	"github.com/zsdl-lang/zsdl/internal/runtime"
)

// Each archive in testdata holds specs, less their headers' first keys, and the
// targets that they run. An invariant's description says how it must end: its
// status, then parts of its account, separated by " | ". A part that starts
// with "!" must be absent.

const specHeader = "spec: t\nversion: \">=0\"\nprovenance: {derived_from: [a manual]}\n"

// realPython is past any version manager's shim, which is slow to start.
var realPython = sync.OnceValue(func() string {
	path, _ := exec.Command("python3", "-c", "import sys; print(sys.executable)").Output()
	return strings.TrimSpace(string(path))
})

func specOf(dir, text string) *spec.Spec {
	return checker.Check(&source.File{Name: filepath.Join(dir, "t.zspec.zsdl"), Text: specHeader + text}, checker.Options{}).Spec
}

func jobOf(dir, text string) runtime.Job {
	return runtime.Job{Spec: specOf(dir, text), Environment: runtime.Environment{Dir: dir, Python: realPython()}}
}

func runAll(t *testing.T, opts runtime.Options, jobs ...runtime.Job) []runtime.SpecResult {
	t.Helper()
	results, err := runtime.Run(t.Context(), jobs, opts)
	if err != nil {
		t.Fatal(err)
	}
	return results
}

// unpack writes an archive's targets into a folder and returns a job for each spec.
func unpack(t *testing.T, path string) []runtime.Job {
	archive, err := txtar.ParseFile(path)
	if err != nil {
		t.Fatal(err)
	}
	files := map[string]string{}
	for _, file := range archive.Files {
		files[file.Name] = string(file.Data)
	}
	dir := testenv.WriteFiles(t, files)
	var jobs []runtime.Job
	for _, file := range archive.Files {
		if strings.HasSuffix(file.Name, ".zsdl") {
			job := jobOf(dir, string(file.Data))
			if strings.HasPrefix(file.Name, "npm/") {
				job.Environment.Dir = testenv.NodeProject(t)
			}
			jobs = append(jobs, job)
		}
	}
	return jobs
}

func archives(t *testing.T) []string {
	paths, _ := filepath.Glob("testdata/*.txtar")
	if len(paths) == 0 {
		t.Fatal("there are no archives")
	}
	return paths
}

func account(result runtime.Result) string {
	text := result.Message
	if e := result.Evidence; e != nil {
		text += fmt.Sprintf("\ncall=%s;\ntrace=%s;\noutput=%s;\nsignal=%s;\nwarning=%s;", e.Call, e.Trace, e.Output, e.Signal, e.Warning)
		if e.Variables != "" {
			text += "\nwhere=" + e.Variables + ";"
		}
		if m := e.Mismatch; m != nil {
			text += fmt.Sprintf("\nactual=%s;\nfield=%s;", value.Source(m.Actual), m.Field)
		}
	}
	return text
}

func checkAccounts(t *testing.T, results []runtime.SpecResult) {
	t.Helper()
	for _, ran := range results {
		if ran.Err != nil || len(ran.Results) == 0 {
			t.Errorf("%s did not run: %v", ran.Spec.Library, ran.Err)
		}
		for _, result := range ran.Results {
			got, wanted := account(result), strings.Split(result.Invariant.Description, " | ")
			right := string(result.Status) == wanted[0] && (len(wanted) > 1 || got == "")
			for _, part := range wanted[1:] {
				part, absent := strings.CutPrefix(part, "!")
				right = right && strings.Contains(got, part) != absent
			}
			if !right {
				t.Errorf("%s, %s: want %s\ngot %s: %.3000s", ran.Spec.Library, result.ID, result.Invariant.Description, result.Status, got)
			}
		}
	}
}

func TestVerdicts(t *testing.T) {
	for _, path := range archives(t) {
		t.Run(filepath.Base(path), func(t *testing.T) {
			t.Parallel()
			checkAccounts(t, runAll(t, runtime.Options{}, unpack(t, path)...))
		})
	}
}

func TestCompiledSpecsEndAsTheirSourcesDo(t *testing.T) {
	t.Parallel()
	jobs := append(unpack(t, "testdata/python_kinds.txtar"), unpack(t, "testdata/node_kinds.txtar")...)
	for i, job := range jobs {
		var compiled strings.Builder
		if err := compiler.Compile(&compiled, job.Spec); err != nil {
			t.Fatal(err)
		}
		jobs[i].Spec = checker.Check(&source.File{Name: "t.zspec.json", Text: compiled.String()}, checker.Options{Compiled: true}).Spec
		if got, want := len(jobs[i].Spec.Invariants), len(job.Spec.Invariants); got != want {
			t.Errorf("%d of %d invariants were compiled", got, want)
		}
	}
	checkAccounts(t, runAll(t, runtime.Options{}, jobs...))
}

func TestEveryKindPassesAndFails(t *testing.T) {
	seen := map[string]bool{}
	for _, path := range archives(t) {
		for _, job := range unpack(t, path) {
			for _, inv := range job.Spec.Invariants {
				status, _, _ := strings.Cut(inv.Description, " ")
				seen[inv.KindName+" "+status] = true
			}
		}
	}
	for _, kind := range kinds.All {
		if kind.On&(kinds.Python|kinds.Node) != 0 && (!seen[kind.Name+" pass"] || !seen[kind.Name+" fail"]) {
			t.Errorf("%s needs an invariant that passes and one that fails", kind.Name)
		}
	}
}
