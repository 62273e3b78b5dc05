package runtime_test

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/zsdl-lang/zsdl/internal/dev/testenv"
	"github.com/zsdl-lang/zsdl/internal/lang/value"
	"github.com/zsdl-lang/zsdl/internal/runtime"
)

func TestResultsKeepTheOrderOfTheJobs(t *testing.T) {
	t.Parallel()
	// The first job cannot end before the last has run, so they must overlap too.
	dir := testenv.WriteFiles(t, map[string]string{"relay.py": `import os, time
def wait():
    while not os.path.exists("go"): time.sleep(0.01)
def go(): os.mkdir("go")
`})
	var order []int
	results := runAll(t,
		runtime.Options{Jobs: 2, Timeout: time.Minute, OnSpec: func(job int, _ runtime.SpecResult) { order = append(order, job) }},
		jobOf(dir, "backend: python_module(relay)\ninvariant a: {call: wait(), eq: null, description: pass}"),
		jobOf(dir, "backend: python_module(math)\ninvariant a: {call: floor(1), eq: 1, description: pass}"),
		jobOf(dir, "backend: python_module(relay)\ninvariant a: {call: go(), eq: null, description: pass}"))
	checkAccounts(t, results)
	if !slices.Equal(order, []int{0, 1, 2}) {
		t.Errorf("the jobs were reported in the order %v", order)
	}
}

func TestIsolateAndSelection(t *testing.T) {
	t.Parallel()
	dir := testenv.WriteFiles(t, map[string]string{
		"counter.py": "import itertools\ncount = itertools.count(1).__next__",
		"counter.js": "let n = 0; module.exports = () => ++n",
	})
	python := jobOf(dir, `backend: python_module(counter)
invariant left_out: {call: count(), eq: 1}
invariant a: {call: count(), eq: 1, description: pass}
invariant b: {call: count(), eq: 1, description: pass}`)
	python.Invariants = python.Spec.Invariants[1:]
	node := jobOf(dir, `backend: node(./counter.js)
invariant a: {kind: node_module_call_eq, expected: 1, description: pass}
invariant b: {kind: node_module_call_eq, expected: 2, description: 'fail | got 1'}`)
	reported := 0
	checkAccounts(t, runAll(t, runtime.Options{Isolate: true, OnResult: func(int, runtime.Result) { reported++ }}, python, node))
	if reported != 4 {
		t.Errorf("%d of 4 results were reported", reported)
	}
}

func TestMissingLibraries(t *testing.T) {
	t.Parallel()
	dir := testenv.WriteFiles(t, map[string]string{"needy.py": "import _absent_part", "node_modules/present/index.js": ""})
	cases := []struct{ backend, want string }{
		{"python_module(absent.sub)", "Install the distribution that provides absent with"},
		{"python_module(needy)", `"_absent_part", which needy imports`},
		{"rust_module(absent)", "maturin"},
		{"python_cleanroom(json)", filepath.Join(dir, "cleanroom", "python")},
		{"node(absent)", "npm install absent`"},
		{"node(@scope/absent/sub)", "npm install @scope/absent`"},
		{"node(present)", ""},
		{"node_cleanroom(absent)", filepath.Join(dir, "cleanroom", "node", "absent")},
		{"python_module(math)", `Python interpreter "no-python" was not found; looked in PATH`},
	}
	var jobs []runtime.Job
	for _, c := range cases {
		jobs = append(jobs, jobOf(dir, "backend: "+c.backend))
	}
	jobs[len(jobs)-1].Environment.Python = "no-python"
	for i, result := range runAll(t, runtime.Options{Jobs: 1}, jobs...) {
		_, missing := errors.AsType[*runtime.MissingError](result.Err)
		if missing != (cases[i].want != "") || !strings.Contains(fmt.Sprint(result.Err), cases[i].want) {
			t.Errorf("%s: got %v, want %q", cases[i].backend, result.Err, cases[i].want)
		}
	}
}

func TestSpecsThatCannotRun(t *testing.T) {
	unknown, nowhere := jobOf("", "backend: python_module(math)"), jobOf("/no/such/folder", "backend: python_module(math)")
	unknown.Implementation = "other"
	broken := jobOf("", "backend: python_module(math)")
	broken.Environment.Python = testenv.Tool(t, "false")
	want := []string{"the header has an error", `no implementation "other"`, "cannot use the working directory",
		"false did not start: it exited with status 1"}
	for i, result := range runAll(t, runtime.Options{}, jobOf("", "backend: pascal(x)"), unknown, nowhere, broken) {
		if !strings.Contains(fmt.Sprint(result.Err), want[i]) {
			t.Errorf("got %v, want %q", result.Err, want[i])
		}
	}
}

func TestVersions(t *testing.T) {
	t.Parallel()
	dir := testenv.WriteFiles(t, map[string]string{
		"space/part.py":                        "__version__ = 'not this'",
		"Other_Name-2.1.dist-info/RECORD":      "space/part.py,,\n",
		"Other_Name-2.1.dist-info/METADATA":    "Name: Other-Name\nVersion: 2.1.post0\n",
		"space-9.dist-info/RECORD":             "space/another.py,,\n",
		"space-9.dist-info/METADATA":           "Version: 9\n",
		"old.py":                               "",
		"old-0.3.egg-info":                     "Version: 0.3\n",
		"colorsys.py":                          "__version__ = '0.1'",
		"unversioned.py":                       "",
		"specs/node_modules/@s/p/package.json": "\ufeff" + `{"version": "0.4.0", "exports": {"./sub": {"import": "./sub.mjs"}}}`,
		"specs/node_modules/@s/p/sub.mjs":      "",
	})
	want := map[string]string{
		"python_module(space.part)": "2.1.post0", "python_module(old)": "0.3", "python_module(colorsys)": "0.1",
		"python_module(unversioned)": "", "node(@s/p/sub)\nesm: true": "0.4.0",
	}
	var jobs []runtime.Job
	var backends []string
	for backend := range want {
		job := jobOf(filepath.Join(dir, "specs"), "backend: "+backend)
		job.Environment.Dir, job.Spec.Versions = dir, ">=1"
		jobs, backends = append(jobs, job), append(backends, backend)
	}
	for i, result := range runAll(t, runtime.Options{}, jobs...) {
		version := want[backends[i]]
		if outside := strings.HasPrefix(version, "0."); result.Err != nil ||
			result.LibVersion != version || outside != (len(result.Warnings) == 1) {
			t.Errorf("%s: got version %q, warnings %q and error %v; want version %q", backends[i],
				result.LibVersion, result.Warnings, result.Err, version)
		}
	}
}

func TestSessions(t *testing.T) {
	t.Parallel()
	dir := testenv.WriteFiles(t, map[string]string{
		"inspect.py": "raise SystemExit('the standard module was shadowed')",
		"lib.py": `import os
LIMIT = 3
_hidden = 1
def echo(x, *rest):
    """Gives x back."""
    return x
def refuse(): raise ValueError
def opaque(): return object()
class Box:
    def __init__(self, size): pass
    def open(self): pass
`,
		"lib.js": `module.exports = { LIMIT: 3, _hidden: 1, echo: async (x, ...rest) => x, refuse() { throw new Error(); },
  opaque: () => new WeakSet(), Box: class { constructor(size) {} open() {} } };`,
	})
	for backend, doc := range map[string]string{"python_module(lib)": "Gives x back.", "node(./lib.js)": ""} {
		t.Run(backend, func(t *testing.T) {
			session, err := runtime.Open(t.Context(), jobOf(dir, "backend: "+backend), runtime.Options{})
			if err != nil {
				t.Fatal(err)
			}
			defer session.Close()
			checkNames(t, session, doc)
			checkAnswers(t, session)
		})
	}
}

func checkNames(t *testing.T, session *runtime.Session, doc string) {
	names, err := session.Names(t.Context(), true)
	var got []string
	for _, n := range names {
		if n.Name == "echo" && n.Doc != doc {
			t.Errorf("echo has the doc %q", n.Doc)
		}
		if n.Class == "" || n.Kind == "function" {
			got = append(got, n.Kind+" "+n.Name+strings.Replace(n.Signature(), "...", "*", 1))
		}
	}
	want := []string{"class Box(size)", "function Box.open()", "value LIMIT", "function echo(x, *rest)",
		"function opaque()", "function refuse()"}
	if diff := cmp.Diff(want, got); diff != "" || err != nil {
		t.Errorf("error %v, names (-want +got):\n%s", err, diff)
	}
}

func checkAnswers(t *testing.T, session *runtime.Session) {
	data := value.List{value.Bytes{0, 255}, "\x00\xed\xa0\x80", value.NewMap(value.Entry{Key: "k", Value: 0.5}), nil}
	answers, err := session.Ask(t.Context(), []runtime.Question{
		{Function: "echo", Args: []value.Value{data}}, {Function: "refuse"}, {Function: "absent"}, {Function: "opaque"},
	})
	if err != nil {
		t.Fatal(err)
	}
	if !value.Equal(data, answers[0].Value) || !answers[3].Opaque {
		t.Errorf("echo %s; opaque %s", answers[0], answers[3])
	}
	if !strings.HasPrefix(answers[1].String(), "rejects") || !strings.HasPrefix(answers[2].String(), "cannot be called") {
		t.Errorf("refuse %s; absent %s", answers[1], answers[2])
	}
}
