//go:build unix

package cli

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/zsdl-lang/zsdl/internal/dev/testenv"
)

// roundsOf returns a function that waits for the next run under --watch, and checks what it printed.
func roundsOf(t *testing.T, p *process) func(want, unwanted string) {
	rounds := 0
	return func(want, unwanted string) {
		t.Helper()
		rounds++
		p.await("a run", func() bool { return strings.Count(p.output(), "Watching") >= rounds })
		if got := strings.Split(p.output(), "Watching")[rounds-1]; !strings.Contains(got, want) || strings.Contains(got, unwanted) {
			t.Fatalf("round %d should have %q and not %q:\n%s", rounds, want, unwanted, got)
		}
	}
}

func TestWatch(t *testing.T) {
	t.Parallel()
	good := header("a", "python_module(math)") + "table t: {kind: outcome, function: floor, rows_from: ../cases.jsonl}\n"
	dir := testenv.WriteFiles(t, map[string]string{
		"specs/a.zspec.zsdl": good, "cases.jsonl": `{"id": "one", "args": [1.5], "expected": 1}`,
		"specs/b.zspec.zsdl": header("b", "python_module(math)") + "invariant b: {call: floor(1.5), eq: 1}\n",
	})
	p := command(t, dir, "zsdl", "verify", "--watch", "--verbose", "specs").start()
	round := roundsOf(t, p)
	saveByRenaming := func(name, text string) {
		check(t, os.WriteFile(filepath.Join(dir, "new"), []byte(text), 0o644))
		check(t, os.Rename(filepath.Join(dir, "new"), filepath.Join(dir, name)))
	}
	round("2 invariants: 2 passed", "FAIL")
	saveByRenaming("specs/a.zspec.zsdl", good+"invariant broken: [\n")
	round("error[", "b.zspec.zsdl")
	saveByRenaming("specs/a.zspec.zsdl", good)
	round("2 invariants: 2 passed", "b.zspec.zsdl")
	saveByRenaming("cases.jsonl", `{"id": "one", "args": [1.5], "expected": 7}`)
	round("FAIL  one", "b.zspec.zsdl")
	saveByRenaming("zsdl.toml", "qualified_ids = yes")
	round("not valid TOML", "invariants:")
	saveByRenaming("zsdl.toml", "qualified_ids = true")
	round("FAIL  a.one", "error")
	saveByRenaming("specs/c.zspec.zsdl", header("c", "python_module(math)")+"invariant c: {call: floor(1.5), eq: 1}\n")
	round("3 invariants: 2 passed", "a.zspec.zsdl")
	check(t, os.Remove(filepath.Join(dir, "specs/a.zspec.zsdl")))
	round("2 invariants: 2 passed", "FAIL")
	check(t, p.Process.Signal(os.Interrupt))
	p.wantExit(exitOK)
}

const goAdapter = `package main

import ("bufio"; "encoding/json"; "fmt"; "os"; "port/rates")

func main() {
	for lines := bufio.NewScanner(os.Stdin); lines.Scan(); {
		var call struct{ ID json.RawMessage }
		json.Unmarshal(lines.Bytes(), &call)
		fmt.Printf("{\"jsonrpc\": \"2.0\", \"id\": %s, \"result\": %d}\n", call.ID, rates.Rate)
	}
}
`

// Each library gives the number in its file `saved`, which the spec does not name.
func TestWatchFollowsTheLibrary(t *testing.T) {
	t.Parallel()
	const isTwo = "invariant a: {kind: outcome, function: rate, args: [], expected: 2}\n"
	for name, c := range map[string]struct {
		spec, saved, text, build string
		files                    map[string]string
	}{
		"a Python module that a call imports": {spec: header("a", "python_module(m)") + isTwo, saved: "lib/rates.py", text: "RATE = 2\n",
			files: map[string]string{"m.py": "def rate():\n    from lib import rates\n    return rates.RATE\n"}},
		"a Python module's data": {spec: header("a", "python_module(m)") + isTwo, saved: "rate.txt", text: "2",
			files: map[string]string{"m.py": "RATE = int(open('rate.txt').read())\ndef rate(): return RATE\n"}},
		"required JSON": {spec: header("a", "node(./src/m.cjs)") + isTwo, saved: "lib/rate.json", text: "2",
			files: map[string]string{"src/m.cjs": "exports.rate = () => require('../lib/rate.json')"}},
		"an ES module": {spec: header("a", "node(./src/m.mjs)") + "esm: true\n" + isTwo, saved: "lib/rates.mjs", text: "export default 2",
			files: map[string]string{"src/m.mjs": "import r from '../lib/rates.mjs'; export const rate = () => { debugger; return r }"}},
		"a C library": {spec: header("a", "ctypes(./librate.so)") + isTwo, saved: "rate.c", text: "int rate(void) { return 2; }",
			build: "cc -shared -fPIC -o new.so rate.c 2>/dev/null || echo broken >new.so; mv new.so librate.so"},
		"Go under jsonrpc": {spec: header("a", "jsonrpc(go run -C ./port ./adapter --flag)") + isTwo,
			saved: "port/rates/rates.go", text: "package rates\nconst Rate = 2\n",
			files: map[string]string{"port/go.mod": "module port\n", "port/adapter/main.go": goAdapter}},
		"what a script includes": {spec: header("a", "cli(sh)") + "functions: {rate: {binding: {args: [tool/main.sh, out]}}}\n" + isTwo,
			saved: "tool/rates.sh", text: "rate=2\n", files: map[string]string{"tool/main.sh": `. tool/rates.sh; echo $rate; date >"$1"`}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			dir := testenv.WriteFiles(t, c.files)
			testenv.WriteFile(t, filepath.Join(dir, "a.zspec.zsdl"), c.spec)
			testenv.WriteFile(t, filepath.Join(dir, "b.zspec.zsdl"), header("b", "python_module(math)")+"invariant b: {call: floor(1.5), eq: 1}\n")
			save := func(number string) {
				testenv.WriteFile(t, filepath.Join(dir, c.saved), strings.Replace(c.text, "2", number, 1))
				if c.build != "" {
					testenv.Output(t, dir, nil, "sh", "-c", c.build)
				}
			}
			save(")")
			p := command(t, dir, "zsdl", "verify", "--watch", "--verbose", ".").start()
			round := roundsOf(t, p)
			round("b.zspec.zsdl", "2 passed")
			save("2")
			round("2 invariants: 2 passed", "b.zspec.zsdl")
			save("3")
			round("returns 3", "b.zspec.zsdl")
			save(")")
			round("changed: ", "returns 3")
			save("2")
			round("2 invariants: 2 passed", "b.zspec.zsdl")
		})
	}
}

func TestWatchSeesAFileThatMendsTheLibrary(t *testing.T) {
	t.Parallel()
	dir := testenv.WriteFiles(t, map[string]string{"a.zspec.zsdl": header("a", "python_module(pkg)") + "invariant a: {call: rate(), eq: 2}\n"})
	round := roundsOf(t, command(t, dir, "zsdl", "verify", "--watch", ".").start())
	round("was not found", "1 passed")
	testenv.WriteFile(t, filepath.Join(dir, "pkg", "__init__.py"), "from .rates import rate\n")
	round("did not load", "1 passed")
	testenv.WriteFile(t, filepath.Join(dir, "pkg", "rates.py"), "def rate(): return 2\n")
	round("1 passed", "FAIL")
}

func TestWatchStopsForALibraryThatRewritesItself(t *testing.T) {
	t.Parallel()
	dir := testenv.WriteFiles(t, map[string]string{
		"a.zspec.zsdl": header("a", "node(./m.cjs)") + "invariant a: {kind: outcome, function: rate, args: [], expected: 2}\n",
		"m.cjs":        "require('fs').appendFileSync(__filename, ' '); exports.rate = () => 2",
	})
	p := command(t, dir, "zsdl", "verify", "--watch", ".").start()
	p.await("a warning", func() bool { return strings.Contains(p.output(), "m.cjs changed during each") })
}

func TestWatchFollowsAModuleThatCrashesAsItLoads(t *testing.T) {
	t.Parallel()
	dir := testenv.WriteFiles(t, map[string]string{
		"a.zspec.zsdl": header("a", "python_module(m)") + "invariant a: {call: rate(), eq: 2}\n",
		"m.py":         "def rate():\n    import late\n    return 2\n", "late.py": "import os; os._exit(3)\n",
	})
	round := roundsOf(t, command(t, dir, "zsdl", "verify", "--watch", ".").start())
	round("1 failed", "1 passed")
	testenv.WriteFile(t, filepath.Join(dir, "late.py"), "# mended\n")
	round("1 passed", "FAIL")
}
