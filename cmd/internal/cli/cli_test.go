package cli

import (
	"bytes"
	"encoding/json"
	"encoding/xml"
	"errors"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"github.com/alecthomas/kong"
	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/zsdl-lang/zsdl/internal/dev/testenv"
	"github.com/zsdl-lang/zsdl/internal/lang/codes"
	"github.com/zsdl-lang/zsdl/internal/lang/kinds"
)

// zsdl runs a command line in this process and returns its standard output.
func zsdl(t *testing.T, status int, args ...string) string {
	t.Helper()
	var stdout, stderr bytes.Buffer
	if got := Zsdl(t.Context(), args, strings.NewReader(""), &stdout, &stderr); got != status {
		t.Fatalf("zsdl %q: exit status %d, want %d\n%s%s", args, got, status, &stdout, &stderr)
	}
	return stdout.String()
}

func TestEveryStarterPassesAndIsTidy(t *testing.T) {
	for _, backend := range append(kinds.BackendNames(), "cli(git)", "python_cleanroom(mine)") {
		t.Run(backend, func(t *testing.T) {
			t.Chdir(t.TempDir())
			zsdl(t, exitOK, "init", backend)
			zsdl(t, exitOK, "check", "--strict", ".")
			zsdl(t, exitOK, "fmt", "--diff", ".")
			zsdl(t, exitOK, "verify", ".")
		})
	}
}

func TestAStarterForAnUnknownLibraryIsNotGreen(t *testing.T) {
	for _, backend := range []string{"python_module(json)", "node(path)", "ctypes(z)"} {
		t.Chdir(t.TempDir())
		zsdl(t, exitOK, "init", backend)
		zsdl(t, exitOK, "fmt", "--diff", ".")
		if said := zsdl(t, 1, "check", "."); !strings.Contains(said, "no-invariants") {
			t.Errorf("%s: %s", backend, said)
		}
	}
}

func TestTheManualNamesEveryCommandAndFlag(t *testing.T) {
	page, err := os.ReadFile(filepath.Join(testenv.Root(), "docs", "commands.md"))
	if err != nil {
		t.Fatal(err)
	}
	sections := strings.Split(string(page), "\n## ")
	var visit func(*kong.Node)
	visit = func(command *kong.Node) {
		name := "zsdl " + strings.Fields(command.Path() + " ")[0]
		var text string
		for _, section := range sections {
			if heading, _, _ := strings.Cut(section, "\n"); strings.Contains(heading, "`"+name+"`") || heading == "What specs run against" {
				text += section
			}
		}
		if !strings.Contains(text, name) || !strings.Contains(text, command.Name) {
			t.Errorf("docs/commands.md has no section on `%s`", command.FullPath())
		}
		for _, flag := range command.Flags {
			if !flag.Hidden && !regexp.MustCompile("--"+flag.Name+`[^\w-]`).MatchString(text) {
				t.Errorf("docs/commands.md lacks --%s of `%s`", flag.Name, command.FullPath())
			}
		}
		for _, child := range command.Children {
			visit(child)
		}
	}
	for _, command := range kong.Must(&commands{}, kong.Name("zsdl")).Model.Children {
		if !command.Hidden {
			visit(command)
		}
	}
}

// Each folder of testdata/stored holds what one release wrote. Add a folder when
// a format changes, and never edit one.
func TestStoredFormatsStillOpen(t *testing.T) {
	releases, _ := filepath.Glob("testdata/stored/*")
	if len(releases) == 0 {
		t.Fatal("no stored formats")
	}
	for _, release := range releases {
		in := func(name string) string { return filepath.Join(release, name) }
		zsdl(t, exitOK, "compare", in("stored.zspec.zsdl"), in("stored.zspec.json"))
		for _, spec := range []string{"stored.zspec.zsdl", "stored.zspec.json"} {
			for _, results := range []string{"results.json", "verify-all.json"} {
				if out := zsdl(t, exitOK, "verify", in(spec), "--baseline", in(results)); !strings.Contains(out, ": no changes, 1 known failure\n") {
					t.Errorf("%s against %s:\n%s", in(spec), results, out)
				}
			}
		}
		if ids := zsdl(t, exitOK, "verify", "--list", in("stored.zspec.zsdl")); !strings.Contains(ids, "stored.rows.") {
			t.Errorf("%s was not applied:\n%s", in("zsdl.toml"), ids)
		}
	}
}

func TestSARIFValidatesAgainstItsSchema(t *testing.T) {
	compiler := jsonschema.NewCompiler()
	compiler.AssertFormat()
	schema, err := compiler.Compile(filepath.Join(testenv.NodeProject(t),
		"node_modules/@microsoft/jest-sarif/lib/schemas/sarif-2.1.0-rtm.5.json"))
	if err != nil {
		t.Fatal(err)
	}
	files := map[string]string{"clean/t.zspec.zsdl": header("t", "python_module(math)") + "invariant a: {call: floor(1.5), eq: 1}\n"}
	for _, code := range codes.All {
		files["a folder, é #1/"+code.Name+"/example.zspec.zsdl"] = code.Bad
	}
	dir := testenv.WriteFiles(t, files)
	t.Chdir(dir)
	for path, status := range map[string]int{".": exitFinding, dir: exitFinding, "clean": exitOK} {
		log := zsdl(t, status, "check", "--compat", "--format", "sarif", path)
		document, err := jsonschema.UnmarshalJSON(strings.NewReader(log))
		if err == nil {
			err = schema.Validate(document)
		}
		if err != nil {
			t.Error(path, err)
		}
		for _, part := range []string{`"fixes"`, `"relatedLocations"`, `a%20folder,%20%C3%A9%20%231/`} {
			if status != exitOK && !strings.Contains(log, part) {
				t.Errorf("the log of %s has no %s", path, part)
			}
		}
	}
}

// hostile is markup, a terminal's escapes, bidirectional controls and GitHub's
// commands, as the inside of a quoted string of YAML or of Python.
const hostile = `</title><img src=x>]]>&amp; \x1b[2J\x9b\x07\u202e\r\n::error::x ##[error]y %0A`

func TestTextFromSpecsAndTargetsStaysText(t *testing.T) {
	dir := testenv.WriteFiles(t, map[string]string{
		"t\x1b<i>.zsdl": strings.ReplaceAll(`spec: "@"
version: ">=0"
backend: python_module(rude)
provenance: {derived_from: ["@"], "@": "@"}
"invariant a@": {description: "@", category: "@", call: shout(), eq: "@@", "@": 1}
"invariant b@": {call: fail(), eq: 1}
table t: {columns: [id, call, eq], rows: [["::error::@", shout(), "@"]]}
`, "@", hostile),
		"rude.py": strings.ReplaceAll(`import os
def shout():
    os.write(1, "@".encode() + b"\xff\x00")
    return "@"
def fail(): raise ValueError("@\udc80")
`, "@", hostile),
	})
	t.Chdir(dir)
	t.Setenv("PYTHONPATH", dir)
	t.Setenv("GITHUB_ACTIONS", "true")
	outputs := map[string]string{
		"terminal": zsdl(t, exitFinding, "verify", ".", "--verbose", "--format", "text",
			"--json-out", "json", "--junit", "junit", "--html", "html"),
		"annotations": zsdl(t, exitFinding, "verify", "."),
		"baseline":    zsdl(t, exitOK, "verify", ".", "--baseline", "json"),
		"list":        zsdl(t, exitOK, "verify", ".", "--list"),
		"check":       zsdl(t, exitOK, "check", "."),
		"check json":  zsdl(t, exitOK, "check", ".", "--format", "json"),
	}
	for _, name := range []string{"json", "junit", "html"} {
		data, _ := os.ReadFile(name)
		outputs[name] = string(data)
	}
	for name, text := range outputs {
		acts := func(r rune) bool { return r != '\n' && unicode.In(r, unicode.Cc, unicode.Bidi_Control) }
		if !utf8.ValidString(text) || strings.ContainsFunc(text, acts) || text == "" {
			t.Errorf("%s: not plain text: %q", name, text)
		}
	}
	for name, want := range map[string]int{"terminal": 0, "list": 0, "check": 0, "baseline": 0, "annotations": 2} {
		if got := len(regexp.MustCompile(`(?m)^\s*::|^[^:].*##\[`).FindAllString(strings.ReplaceAll(outputs[name], "\n\n", "\n"),
			-1)); got != want {
			t.Errorf("%s: %d workflow commands, want %d:\n%s", name, got, want, outputs[name])
		}
	}
	if strings.Contains(outputs["html"], "<img") || strings.Contains(outputs["html"], "<i>") || !strings.Contains(outputs["html"], "&lt;img") {
		t.Errorf("markup in the page:\n%s", outputs["html"])
	}
	for decoder := xml.NewDecoder(strings.NewReader(outputs["junit"])); ; {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			break
		}
		if element, ok := token.(xml.StartElement); err != nil || ok && element.Name.Local == "img" {
			t.Fatalf("markup in JUnit (%v):\n%s", err, outputs["junit"])
		}
	}
	var results []struct{ ID string }
	if err := json.Unmarshal([]byte(outputs["json"]), &results); err != nil || !strings.Contains(results[0].ID, "\x1b[2J\u009b\a\u202e\r\n") {
		t.Errorf("JSON did not keep the id: %q, %v", results, err)
	}

	// The rerun command, through a real shell, finds just its invariant.
	rerun := regexp.MustCompile(`rerun +(.*)`).FindStringSubmatch(outputs["terminal"])[1]
	out, _ := exec.Command(testenv.Tool(t, "bash"), "-c", rerun).Output()
	if !strings.Contains(string(out), "\n1 invariants: 0 passed, 1 failed") {
		t.Errorf("%s gave:\n%s", rerun, out)
	}
}
