package project_test

import (
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/google/go-cmp/cmp"

	"github.com/zsdl-lang/zsdl/grammar/source"
	"github.com/zsdl-lang/zsdl/internal/dev/testenv"
	"github.com/zsdl-lang/zsdl/internal/project"
)

const everySetting = `qualified_ids = true
out_dir = "out/é"
python = ".venv/bin/python"
node = "node22"
lib_dirs = ["lib", "/opt/lib"]

[rules]
unknown-field = "off"
`

func TestEverySettingInEveryEncoding(t *testing.T) {
	wide := "\xff\xfe"
	for _, unit := range utf16.Encode([]rune(everySetting)) {
		wide += string([]byte{byte(unit), byte(unit >> 8)})
	}
	for name, text := range map[string]string{
		"plain": everySetting, "BOM": "\ufeff" + everySetting, "UTF-16": wide,
		"CRLF": strings.ReplaceAll(everySetting, "\n", "\r\n"), "no final newline": strings.TrimSpace(everySetting),
	} {
		root := testenv.WriteFiles(t, map[string]string{"zsdl.toml": text})
		got, err := new(project.Loader).SettingsFor(filepath.Join(root, "deep", "er", "a.zsdl"))
		if err != nil {
			t.Fatal(name, err)
		}
		want := &project.Settings{
			Path: filepath.Join(root, "zsdl.toml"), Root: root, QualifiedIDs: true, OutDir: filepath.Join(root, "out", "é"),
			Python: filepath.Join(root, ".venv", "bin", "python"), Node: "node22",
			LibDirs: []string{filepath.Join(root, "lib"), "/opt/lib"}, Rules: map[string]source.Severity{"unknown-field": "off"},
		}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Error(name, diff)
		}
	}
}

func TestTheNearestFileAloneApplies(t *testing.T) {
	root := testenv.WriteFiles(t, map[string]string{"a/zsdl.toml": "qualified_ids = true", "a/b/zsdl.toml": ""})
	t.Chdir(root)
	var cache project.Loader
	for spec, want := range map[string]string{"a/x.zsdl": "a true", "a/c/x.zsdl": "a true",
		"a/b/c/x.zsdl": "a/b false", "z/x.zsdl": ". false"} {
		found, err := cache.SettingsFor(spec)
		if err != nil {
			t.Fatal(err)
		}
		folder, _ := filepath.Rel(root, found.Root)
		if got := fmt.Sprint(folder, " ", found.QualifiedIDs); got != want {
			t.Errorf("%s: got %s, want %s", spec, got, want)
		}
	}
}

func TestMistakesNameTheirPlace(t *testing.T) {
	for _, c := range []struct{ text, marked, message string }{
		{"qualified-ids = true", "qualified-ids", "did you mean `qualified_ids`?"},
		{"[tool.zsdl]\nx = 1", "tool", "the settings are qualified_ids, "},
		{`qualified_ids = "yes" # why`, `"yes"`, "true or false"},
		{`lib_dirs = "lib"`, `"lib"`, "a list of folders"},
		{"lib_dirs = [1]", "[1]", "a list of folders"},
		{`python = ""`, `""`, "is empty"},
		{"rules = 3", "3", "write [rules]"},
		{"[rules]\nunknown-feild = \"off\"", "unknown-feild", "did you mean `unknown-field`?"},
		{`rules = {unknown-field = "warn"}`, `"warn"`, `"error", "warning", "hint" or "off"`},
		{"rules.unknown-field = false", "false", `"off"`},
		{"[rules]\npython = \"x\"", "python", "move it above [rules]"},
		{"node = \"a\"\nnode = \"b\"", "", "2:1: this is not valid TOML"},
		{"\npython: x", "", "write `key = value`"},
		{"qualified_ids = True", "", "lower case"},
		{"node = \"a\"\rpython = \"b\"", "", "LF or CRLF"},
		{"node =\u00a0\"a\"", "", "no-break space"},
		{"python = “x”", "", "curly quotes"},
		{`python = "C:\Python\python.exe"`, "", "single quotes"},
		{"# caf\xe9", "\ufffd", "not UTF-8"},
	} {
		_, err := project.ParseSettings(source.New("zsdl.toml", []byte(c.text)))
		var d source.Diagnostic
		if !errors.As(err, &d) || d.File.Slice(d.Span) != c.marked || !strings.Contains(d.Error(), c.message) {
			t.Errorf("%q: got %v at %v, want %q at %q", c.text, err, d.Span, c.message, c.marked)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add(everySetting)
	f.Add("rules = {a = {b = 1}}\n[[python]]\nx.y = [1,\n2]")
	f.Fuzz(func(t *testing.T, text string) {
		file := source.New("zsdl.toml", []byte(text))
		_, err := project.ParseSettings(file)
		if invalid := (*project.InvalidSettings)(nil); errors.As(err, &invalid) {
			for _, d := range invalid.Diagnostics {
				if d.Span.Start < 0 || d.Span.Start > d.Span.End || d.Span.End > len(file.Text) {
					t.Errorf("%v lies outside the file", d.Span)
				}
			}
		}
	})
}
