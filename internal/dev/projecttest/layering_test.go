package projecttest

import (
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/zsdl-lang/zsdl/internal/dev/testenv"
)

// layers lists the folders from the lowest up. A package is in the layer of the nearest folder above it.
var layers = [][]string{
	{"grammar/source"},
	{"internal/base"},
	{"grammar"},
	{"internal/lang"},
	{"internal/checker", "internal/runtime"},
	{"internal/compiler", "internal/output"},
	{"internal/project"},
	{"internal/search"},
	{"lsp", "checker", "compiler", "runtime"},
	{"cmd"},
	{"internal/dev", "examples"},
}

// listed returns, for each of our packages, a list that `go list` has of it.
func listed(t *testing.T, field string) map[string][]string {
	lists := map[string][]string{}
	format := `{{if .GoFiles}}{{.ImportPath}} {{join .` + field + ` " "}}{{end}}`
	output := testenv.Output(t, testenv.Root(), nil, "go", "list", "-f", format, "./...")
	for line := range strings.Lines(output) {
		names := strings.Fields(line)
		lists[strings.TrimPrefix(names[0], module+"/")] = names[1:]
	}
	return lists
}

func TestNoPackageImportsAHigherLayer(t *testing.T) {
	layer := func(name string) int {
		for at := name; at != "."; at = path.Dir(at) {
			if layer := slices.IndexFunc(layers, func(folders []string) bool { return slices.Contains(folders, at) }); layer >= 0 {
				return layer
			}
		}
		t.Fatalf("%s is in no layer's folder", name)
		return 0
	}
	for name, imports := range listed(t, "Imports") {
		own := layer(name)
		for _, imported := range imports {
			if imported, ours := strings.CutPrefix(imported, module+"/"); ours && layer(imported) > own {
				t.Errorf("%s, in layer %d, imports %s, in layer %d", name, own, imported, layer(imported))
			}
		}
	}
}

func TestForbiddenDependencies(t *testing.T) {
	dependencies := listed(t, "Deps")
	for _, rule := range []struct{ user, used, why string }{
		{"checker", "os/exec", "checking starts no process"},
		{"grammar/format", "os/exec", "formatting starts no process"},
		{"runtime", module + "/internal/checker", "the runtime takes a Spec and reads no spec file"},
		{"internal/lang/plan", module + "/internal/runtime/judge", "a plan does not say what is right"},
		{"cmd/zsdl", "go.yaml.in/yaml/v3", "no YAML library reads specs"},
	} {
		if all, known := dependencies[rule.user]; !known || slices.Contains(all, rule.used) {
			t.Errorf("%s must not depend on %s: %s", rule.user, rule.used, rule.why)
		}
	}
}
