package projecttest

import (
	"os"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/zsdl-lang/zsdl/internal/testenv"
)

// layers reads the table in docs/architecture.md, which is thus the rule itself.
func layers(t *testing.T) map[string]int {
	page, err := os.ReadFile("../../docs/architecture.md")
	if err != nil {
		t.Fatal(err)
	}
	layerOf := map[string]int{}
	for _, row := range regexp.MustCompile(`(?m)^\| (\d) \|([^|]*)\|`).FindAllStringSubmatch(string(page), -1) {
		for _, name := range regexp.MustCompile("`([^`]+)`").FindAllStringSubmatch(row[2], -1) {
			layerOf[name[1]], _ = strconv.Atoi(row[1])
		}
	}
	return layerOf
}

// listed returns, for each of our packages, a list that `go list` has of it.
func listed(t *testing.T, field string) map[string][]string {
	lists := map[string][]string{}
	output := run(t, testenv.Root(), nil, "go", "list", "-f", `{{if .GoFiles}}{{.ImportPath}} {{join .`+field+` " "}}{{end}}`, "./...")
	for line := range strings.Lines(output) {
		names := strings.Fields(line)
		lists[strings.TrimPrefix(names[0], module+"/")] = names[1:]
	}
	return lists
}

func TestNoPackageImportsAHigherLayer(t *testing.T) {
	layerOf := layers(t)
	// A package that the table does not name is in the layer of its nearest parent.
	layer := func(name string) int {
		for at := name; at != "."; at = path.Dir(at) {
			if layer, ok := layerOf[at]; ok {
				return layer
			}
		}
		t.Fatalf("docs/architecture.md gives %s no layer", name)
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
	for name := range layerOf {
		if _, err := os.Stat(path.Join("../..", name)); err != nil {
			t.Errorf("docs/architecture.md names %s, which is not there", name)
		}
	}
}

func TestForbiddenDependencies(t *testing.T) {
	dependencies := listed(t, "Deps")
	for _, rule := range []struct{ user, used, why string }{
		{"checker", "os/exec", "checking starts no process"},
		{"grammar/format", "os/exec", "formatting starts no process"},
		{"runtime", module + "/checker", "the runtime takes a Spec and reads no spec file"},
		{"cmd/zsdl", "go.yaml.in/yaml/v3", "no YAML library reads specs"},
	} {
		if all, known := dependencies[rule.user]; !known || slices.Contains(all, rule.used) {
			t.Errorf("%s must not depend on %s: %s", rule.user, rule.used, rule.why)
		}
	}
}
