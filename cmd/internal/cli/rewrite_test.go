package cli

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"go.lsp.dev/uri"
	"go.yaml.in/yaml/v3"

	"github.com/zsdl-lang/zsdl/grammar/source"
	"github.com/zsdl-lang/zsdl/internal/dev/lspclient"
	"github.com/zsdl-lang/zsdl/internal/dev/specgen"
	"github.com/zsdl-lang/zsdl/internal/dev/testenv"
	"github.com/zsdl-lang/zsdl/internal/lang/rewrite"
)

// flawedSpecs fills a new working folder, and returns what each spec in it must become.
func flawedSpecs(t *testing.T, flaw specgen.Flaw, count int) (wanted map[string]string) {
	generator, files := specgen.New(uint64(count)), map[string]string{"m.py": specgen.Library}
	wanted = map[string]string{}
	for i := range count {
		name := fmt.Sprint("s", i)
		files[name+".zspec.zsdl"], wanted[name+".zspec.zsdl"] = generator.Rewrite(name, flaw)
	}
	t.Chdir(testenv.WriteFiles(t, files))
	// A version manager's shim is slow to start.
	python := testenv.Output(t, ".", nil, "python3", "-c", "import sys; print(sys.executable)")
	testenv.WriteFile(t, "zsdl.toml", fmt.Sprintf("python = %q\n", strings.TrimSpace(python)))
	return wanted
}

func wantFiles(t *testing.T, wanted map[string]string) {
	t.Helper()
	for path, want := range wanted {
		if diff := cmp.Diff(want, content(".", path)); diff != "" {
			t.Errorf("%s (-want +got):\n%s", path, diff)
		}
	}
}

func TestEveryRewriteChangesNothingElse(t *testing.T) {
	t.Run("update", func(t *testing.T) {
		wanted := flawedSpecs(t, specgen.WrongValue, 20)
		zsdl(t, exitOK, "verify", "--update", ".")
		wantFiles(t, wanted)
	})
	t.Run("fix", func(t *testing.T) {
		wanted := flawedSpecs(t, specgen.Slip, 200)
		zsdl(t, exitOK, "check", "--fix", ".")
		wantFiles(t, wanted)
	})
	t.Run("record", func(t *testing.T) {
		wanted := flawedSpecs(t, specgen.NoAnswer, 12)
		zsdl(t, exitOK, "corpus", "record", ".")
		wantFiles(t, wanted)
	})
	t.Run("accept", func(t *testing.T) {
		wanted, client := flawedSpecs(t, specgen.WrongValue, 10), startServer(t)
		for path := range wanted {
			acceptAll(t, client, path)
		}
		wantFiles(t, wanted)
	})
	t.Run("draft", func(t *testing.T) {
		for path, before := range flawedSpecs(t, specgen.NoFlaw, 3) {
			zsdl(t, exitOK, "draft", path, "--function", "inc", "--max", "2")
			wantOnlyAdded(t, before, content(".", path))
		}
		// A search takes long, so more specs are given its last step alone.
		generator := specgen.New(1)
		for range 300 {
			before, _ := generator.Rewrite("t", specgen.NoFlaw)
			file := source.New("t", []byte(before))
			after, _, err := rewrite.Append(file, "# new\ninvariant new: {call: inc(1), eq: 2}\n")
			if err != nil {
				t.Fatalf("%v\n%q", err, before)
			}
			wantOnlyAdded(t, before, string(file.Encode(after.Text)))
		}
	})
}

// wantOnlyAdded asks another YAML parser whether each block means what it did, and looks for each old line.
func wantOnlyAdded(t *testing.T, before, after string) {
	t.Helper()
	var old, now map[string]any
	if err := yaml.Unmarshal([]byte(before), &old); err != nil {
		t.Fatalf("%v in %q", err, before)
	}
	if err := yaml.Unmarshal([]byte(after), &now); err != nil || len(now) <= len(old) {
		t.Fatalf("nothing was added (%v): %q", err, after)
	}
	for key, block := range old {
		if diff := cmp.Diff(block, now[key]); diff != "" {
			t.Errorf("%s changed in %q:\n%s", key, after, diff)
		}
	}
	// A block scalar that ends the file keeps its value by a change of its indicator.
	unchomped, rest := strings.NewReplacer("|-", "|", ">-", ">", ">+", ">"), after
	for line := range strings.Lines(before) {
		var found bool
		if _, rest, found = strings.Cut(unchomped.Replace(rest), unchomped.Replace(line)); !found {
			t.Fatalf("%q is lost from %q", line, after)
		}
	}
	if strings.Contains(before, "\r") && strings.Count(after, "\n") != strings.Count(after, "\r\n") {
		t.Errorf("line endings are mixed in %q", after)
	}
}

type object = lspclient.Object

func startServer(t *testing.T) *lspclient.Client {
	serverIn, toServer := io.Pipe()
	fromServer, serverOut := io.Pipe()
	done := make(chan int)
	go func() { done <- Zsdl(t.Context(), []string{"lsp"}, serverIn, serverOut, io.Discard) }()
	client := lspclient.New(fromServer, toServer, func(string) any { return nil })
	t.Cleanup(func() {
		_, _ = toServer.Close(), serverOut.Close()
		<-done
	})
	root, _ := os.Getwd()
	literals := object{"codeActionLiteralSupport": object{"codeActionKind": object{"valueSet": []string{"quickfix"}}}}
	params := object{"rootUri": uri.File(root), "capabilities": object{"textDocument": object{"codeAction": literals}}}
	must(t, call(t, client, "initialize", params, nil), client.Notify(t.Context(), "initialized", object{}))
	return client
}

func call(t *testing.T, client *lspclient.Client, method string, params, result any) error {
	_, err := client.Call(t.Context(), method, params, result)
	return err
}

func must(t *testing.T, errs ...error) {
	t.Helper()
	for _, err := range errs {
		if err != nil {
			t.Fatal(err)
		}
	}
}

type position struct{ Line, Character int }

type textEdit struct {
	Range   struct{ Start, End position }
	NewText string
}

// acceptAll runs a spec in the server, and saves it with each actual value accepted.
func acceptAll(t *testing.T, client *lspclient.Client, path string) {
	absolute, _ := filepath.Abs(path)
	file, err := source.Read(path)
	must(t, err)
	document := object{"uri": uri.File(absolute), "languageId": "zsdl", "version": 1, "text": file.Text}
	whole := object{"start": object{"line": 0, "character": 0}, "end": object{"line": file.LineCount(), "character": 0}}
	var reply any
	must(t, client.Notify(t.Context(), "textDocument/didOpen", object{"textDocument": document}),
		call(t, client, "workspace/executeCommand", object{"command": "zsdl.run", "arguments": []any{object{"uri": document["uri"]}}}, nil),
		call(t, client, "textDocument/codeAction", object{"textDocument": document, "range": whole, "context": object{}}, &reply))
	var actions []struct {
		Title string
		Edit  struct{ Changes map[string][]textEdit }
	}
	data, err := json.Marshal(reply)
	must(t, err, json.Unmarshal(data, &actions))
	offset := func(at position) int {
		start := file.Line(at.Line + 1).Start
		return start + len(string([]rune(file.Text[start:])[:at.Character]))
	}
	var edits []source.Edit
	for _, action := range actions {
		for _, edit := range action.Edit.Changes[string(uri.File(absolute))] {
			if strings.HasPrefix(action.Title, "Accept the actual") {
				edits = append(edits, source.Edit{Span: source.Span{Start: offset(edit.Range.Start), End: offset(edit.Range.End)}, Text: edit.NewText})
			}
		}
	}
	must(t, os.WriteFile(path, file.Encode(file.Apply(edits)), 0o644))
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func content(dir, name string) string {
	data, _ := os.ReadFile(filepath.Join(dir, name))
	return string(data)
}
