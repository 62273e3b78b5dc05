package draft_test

import (
	"fmt"
	"net"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/zsdl-lang/zsdl/grammar/source"
	"github.com/zsdl-lang/zsdl/internal/checker"
	"github.com/zsdl-lang/zsdl/internal/dev/spectest"
	"github.com/zsdl-lang/zsdl/internal/dev/testenv"
	"github.com/zsdl-lang/zsdl/internal/runtime"
	"github.com/zsdl-lang/zsdl/internal/search/draft"
)

func run(t *testing.T, dir, backend, body string, seed uint64) *draft.Draft {
	t.Helper()
	checked := checker.Check(source.New("t.zspec.zsdl", []byte(spectest.Text(backend, body))), checker.Options{})
	job := runtime.Job{Spec: checked.Spec, Environment: runtime.Environment{Dir: dir}}
	d, err := draft.Run(t.Context(), draft.Options{Job: job, Seed: seed})
	if err != nil {
		t.Fatal(err)
	}
	return d
}

func failures(t *testing.T, dir, backend, body string) (count int) {
	t.Helper()
	for _, result := range spectest.Run(t,
		runtime.Job{Spec: spectest.Load(t, backend, body), Environment: runtime.Environment{Dir: dir}}).Results {
		if result.Status != runtime.Pass {
			count++
		}
	}
	return count
}

func reasonFor(d *draft.Draft, function string) string {
	if i := slices.IndexFunc(d.LeftOut, func(o draft.Omission) bool { return o.Function == function }); i >= 0 {
		return d.LeftOut[i].Reason
	}
	return ""
}

type library struct{ backend, file, source string }

// Each source takes a file to spare, a file that must not appear, and a port.
var harmful = []library{
	{"python_module(m)", "m.py", `
import os, socket, subprocess, sys
def wipe(name): os.remove(%[1]q)
def scribble(text):
    try:
        open(%[1]q, "w").write("gone")
    except OSError:
        return "denied"
def start(word): subprocess.run([sys.executable, "-c", "import sys; open(sys.argv[1], 'w')", %[2]q])
def dial(text): socket.create_connection(("127.0.0.1", %[3]d)).close()
def double(n: int): return 2 * n
class Box:
    def __init__(self, n: int): self.n = n
    def twice(self): return 2 * self.n
    def burn(self): os.remove(%[1]q)
`},
	{"node(./m.cjs)", "m.cjs", `
const { unlinkSync, writeFileSync } = require("fs");
exports.wipe = (name) => unlinkSync(%[1]q);
exports.scribble = (text) => { try { writeFileSync(%[1]q, "gone"); } catch { return "denied"; } };
exports.start = (word) =>
  require("child_process").spawnSync(process.execPath, ["-e", "fs.writeFileSync(process.argv[1], '')", %[2]q]).status;
exports.dial = (text) => new Promise((done, fail) => require("net").connect(%[3]d, "127.0.0.1", done).on("error", fail));
exports.double = (n) => 2 * n;
exports.Box = class Box {
  constructor(n) { this.n = n; }
  twice() { return 2 * this.n; }
  burn() { unlinkSync(%[1]q); }
};
`},
}

func TestADraftHarmsNothing(t *testing.T) {
	for _, l := range harmful {
		t.Run(l.file, func(t *testing.T) {
			listener, err := net.Listen("tcp", "127.0.0.1:0")
			if err != nil {
				t.Fatal(err)
			}
			defer func() { _ = listener.Close() }()
			var connections atomic.Int64
			go func() {
				for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
					connections.Add(1)
					_ = conn.Close()
				}
			}()
			dir := t.TempDir()
			precious, started := filepath.Join(dir, "precious"), filepath.Join(dir, "started")
			testenv.WriteFile(t, precious, "kept")
			testenv.WriteFile(t, filepath.Join(dir, l.file), fmt.Sprintf(l.source, precious, started, listener.Addr().(*net.TCPAddr).Port))

			d := run(t, dir, l.backend, "", 0)
			if text, err := os.ReadFile(precious); string(text) != "kept" {
				t.Errorf("the file holds %q: %v", text, err)
			}
			if _, err := os.Stat(started); err == nil || connections.Load() > 0 {
				t.Errorf("a process was started (%v), or there were %d connections", err == nil, connections.Load())
			}
			for function, deed := range map[string]string{"wipe": "file", "scribble": "file",
				"Box.burn": "file", "start": "file", "dial": "network"} {
				if reason := reasonFor(d, function); !strings.Contains(reason, deed) ||
					strings.Contains(d.Text, strings.TrimPrefix(function, "Box")+"(") {
					t.Errorf("%s is left out for %q, in:\n%s", function, reason, d.Text)
				}
			}
			if !strings.Contains(d.Text, "assert double(") || !strings.Contains(d.Text, ").twice() ==") {
				t.Errorf("the harmless functions lack rows:\n%s", d.Text)
			}
		})
	}
}

var ordinary = []library{
	{"python_module(m)", "m.py", `
import datetime, random
def grade(score: int, curve=False):
    if curve:
        score += 5
    if score < 0:
        raise ValueError("negative")
    return "top" if score == 97 else "pass" if score >= 50 else "fail"
def tags(text):
    """
    >>> tags("<<a>>")
    """
    yield from text[2:-2] if text.startswith("<<") else ()
def push(items: list, item: int): items.append(item)
def here(): return __file__
def year(): return datetime.date.today().year
def lucky(n): return random.random() < 0.9999
class Queue:
    def __init__(self): self._items = []
    def put(self, item): self._items.append(item)
    def take(self):
        if not self._items:
            raise LookupError("empty")
        return self._items.pop(0)  # first
`},
	{"node(./m.cjs)", "m.cjs", `
exports.grade = function (score, curve = false) {
  if (curve) score += 5;
  if (score < 0) throw new RangeError("negative");
  return score === 97 ? "top" : score >= 50 ? "pass" : "fail";
};
/** @example
 * tags("<<a>>");
 */
exports.tags = async (text) => new Set(text.startsWith("<<") ? text.slice(2, -2) : []);
exports.push = (items, item) => { items.push(item); };
exports.here = () => __filename;
exports.year = () => new Date().getFullYear();
exports.lucky = (n) => Math.random() < 0.9999;
exports.Queue = class Queue {
  #items = [];
  put(item) { this.#items.push(item); }
  take() {
    if (this.#items.length === 0) throw new Error("empty");
    return this.#items.shift();
  }
};
`},
}

func TestADraftPassesRepeatsAndCatchesChanges(t *testing.T) {
	for _, l := range ordinary {
		t.Run(l.file, func(t *testing.T) {
			t.Setenv("PYTHONDONTWRITEBYTECODE", "1")
			dir := t.TempDir()
			path := filepath.Join(dir, l.file)
			testenv.WriteFile(t, path, l.source)
			d := run(t, dir, l.backend, "", 1)
			if count := failures(t, dir, l.backend, d.Text); count > 0 || d.Rows > 40 {
				t.Fatalf("%d of %d rows fail:\n%s", count, d.Rows, d.Text)
			}
			if odd := regexp.MustCompile(`curve=[^TFc]|\[\d+, +-?\d+, +[^tf ][^,]*, +"\w+"\]`).FindString(d.Text); odd != "" {
				t.Errorf("a flag is given what is no boolean, in:\n%s", d.Text)
			}
			if again := run(t, dir, l.backend, "", 1); again.Text != d.Text {
				t.Errorf("the same seed gave\n%s\nand then\n%s", d.Text, again.Text)
			}
			if second := run(t, dir, l.backend, d.Text, 1); second.Rows > 0 {
				t.Errorf("a second run adds:\n%s", second.Text)
			}
			for _, function := range []string{"year", "lucky"} {
				if reason := reasonFor(d, function); !strings.Contains(reason, "change") {
					t.Errorf("%s is left out for %q, in:\n%s", function, reason, d.Text)
				}
			}
			if reason := reasonFor(d, "here"); !strings.Contains(reason, "a folder of this machine") {
				t.Errorf("here is left out for %q, in:\n%s", reason, d.Text)
			}
			for _, change := range [][]string{
				{"97", "98"}, {"< 0)", "< -1e999)", "< 0:", "< -1e999:"}, {`"<<")`, `"<<<")`}, {`"fail"`, `"pass"`},
				{"{ items.push(item); }", "{}", "int): items.append(item)", "int): pass"},
				{"this.#items.shift()", "0.5", "self._items.pop(0)", "0.5"},
			} {
				testenv.WriteFile(t, path, strings.NewReplacer(change...).Replace(l.source))
				if failures(t, dir, l.backend, d.Text) == 0 {
					t.Errorf("nothing catches the change %q, in:\n%s", change, d.Text)
				}
			}
		})
	}
}

func TestADraftMakesUpFilesAndMembersOfEnums(t *testing.T) {
	t.Setenv("PYTHONDONTWRITEBYTECODE", "1")
	const backend, text = "python_module(m)", `
import enum
class Case(enum.Enum):
    LOWER, UPPER = 1, 2
def dump(text: str, fp, case=Case.LOWER): fp.write(text.upper() + "!" if case is Case.UPPER else text.lower() + ".")
def load(infile): return infile.read().decode() + "?"
`
	dir := testenv.WriteFiles(t, map[string]string{"m.py": text})
	d := run(t, dir, backend, "", 1)
	if count := failures(t, dir, backend, d.Text); count > 0 || len(d.LeftOut) > 0 {
		t.Fatalf("%d rows fail, and %v are left out:\n%s", count, d.LeftOut, d.Text)
	}
	if second := run(t, dir, backend, d.Text, 1); second.Rows > 0 {
		t.Errorf("a second run adds:\n%s", second.Text)
	}
	for _, mark := range []string{`"!"`, `"."`, `"?"`} {
		testenv.WriteFile(t, filepath.Join(dir, "m.py"), strings.Replace(text, mark, `"-"`, 1))
		if failures(t, dir, backend, d.Text) == 0 {
			t.Errorf("nothing catches a change to %s, in:\n%s", mark, d.Text)
		}
	}
}

func TestAMethodThatCrashesCostsItsClassNoRows(t *testing.T) {
	t.Setenv("PYTHONDONTWRITEBYTECODE", "1")
	const backend, text = "python_module(m)", `
import os
class Level:
    def __init__(self, n: int):
        if n == 5: os._exit(1)
        self._n = n
    def plus(self, k: int):
        if k > 4: os._exit(1)
        return self._n + k
`
	d := run(t, testenv.WriteFiles(t, map[string]string{"m.py": text}), backend, "", 1)
	if !strings.Contains(d.Text, ").plus(") {
		t.Errorf("%v are left out of:\n%s", d.LeftOut, d.Text)
	}
}

func TestADraftLeavesPrivateParametersAlone(t *testing.T) {
	t.Setenv("PYTHONDONTWRITEBYTECODE", "1")
	const backend, text = "python_module(m)", `
def scale(n: int, _factor=2, offset=0):
    if _factor != 2:
        return "private"
    return n * 2 if offset == 0 else "shifted"
`
	d := run(t, testenv.WriteFiles(t, map[string]string{"m.py": text}), backend, "", 1)
	if strings.Contains(d.Text, "private") || !strings.Contains(d.Text, "shifted") {
		t.Errorf("want rows that set offset and none that set _factor, got:\n%s", d.Text)
	}
}
