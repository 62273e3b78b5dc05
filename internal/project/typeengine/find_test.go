package typeengine

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/zsdl-lang/zsdl/internal/dev/testenv"
	"github.com/zsdl-lang/zsdl/internal/lang/kinds"
	"github.com/zsdl-lang/zsdl/internal/runtime"
)

func TestTheOrderOfPlacesAndWhatMayStart(t *testing.T) {
	const manifest = `{"name": "pyright", "version": "1.0.0"}`
	root := resolved(testenv.WriteFiles(t, map[string]string{
		"node_modules/pyright/package.json": manifest, "bundle/pyright/package.json": manifest,
		"node_modules/typescript/package.json": `{"name": "typescript", "version": "5.9.3"}`,
	}))
	in := func(path string) string { return filepath.Join(root, path) }
	for _, name := range []string{"own", "work/venv/python", "work/venv/pyright-langserver", "bin/python3", "bin/pyright-langserver"} {
		testenv.WriteFile(t, in(name), "#!/bin/sh\n")
		if err := os.Chmod(in(name), 0o755); err != nil {
			t.Fatal(err)
		}
	}
	t.Setenv("VIRTUAL_ENV", "")
	t.Setenv("PATH", in("work/venv")+string(filepath.ListSeparator)+in("bin"))
	search := Search{Family: kinds.Python, Setting: in("own"), Dir: in("work/specs"), MayRunWorkspace: true,
		Environment: runtime.Environment{Root: in("work"), Python: in("work/venv/python")}, Bundled: Bundle{in("bundle"), "node"}}
	expect := func(path, python string) {
		t.Helper()
		got, err := Find(search)
		if err != nil || got.Path != in(path) || got.Python != in(python) {
			t.Fatalf("got %#v, %v; want %s with %s", got, err, path, python)
		}
		if !search.MayRunWorkspace && (strings.Contains(got.searchPath, in("work")) || holds(in("work"), got.dir)) {
			t.Errorf("the engine could run the workspace's programs: %#v", got)
		}
	}
	expect("own", "work/venv/python")
	search.Setting = ""
	expect("node_modules/pyright/langserver.index.js", "work/venv/python")
	search.MayRunWorkspace = false
	expect("bin/pyright-langserver", "bin/python3")
	_ = os.RemoveAll(in("node_modules/pyright"))
	search.MayRunWorkspace = true
	expect("work/venv/pyright-langserver", "work/venv/python")
	_ = os.Remove(in("bin/pyright-langserver"))
	search.MayRunWorkspace = false
	expect("bundle/pyright/langserver.index.js", "bin/python3")

	search.Family, search.MayRunWorkspace = kinds.Node, true
	if got, err := Find(search); err == nil || !strings.Contains(err.Error(), "typescript@7") {
		t.Errorf("TypeScript 5 has no server, but got %v, %v", got, err)
	}
}

func TestProbeStartsTheRealEngines(t *testing.T) {
	for family, launcher := range map[kinds.Family]string{kinds.Python: "pyright-langserver", kinds.Node: "tsc"} {
		found, err := Probe(t.Context(), Search{Family: family, Dir: t.TempDir(), Setting: filepath.Join(testenv.Engines(t), ".bin", launcher)})
		if err != nil || !strings.Contains(found, " at /") || strings.Contains(found, "npm install") {
			t.Errorf("got %q, %v", found, err)
		}
	}
	if _, err := Probe(t.Context(), Search{Family: kinds.Node, Dir: t.TempDir(), Setting: "true"}); err == nil {
		t.Error("a program that is no server was taken for one")
	}
}
