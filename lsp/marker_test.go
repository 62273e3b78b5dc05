package lsp

import (
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/rogpeppe/go-internal/txtar"
)

var updateGolden = flag.Bool("update", false, "rewrite the golden sections of testdata/*.txtar")

// TestMarkers runs each testdata/*.txtar, once as it is and once with CRLF, a
// byte order mark and UTF-8 positions.
//
// The archive's files make the workspace, and its specs and those named open.* are opened.
// A line of its comment that starts with "options:" holds initializationOptions.
//
// A line of a file may end in markers, each ` #@ NAME "PLACE" "ARGUMENT"…`,
// which are taken out first. PLACE is text on that line, and "|" in it is the
// cursor; alone, that is the end of the line. The markers are listed in checks.
// A wanted text that starts with "!" must be absent.
//
// After the markers, each section named FILE@WHAT is compared with the answer to
// a request about FILE; see dumps.
func TestMarkers(t *testing.T) {
	paths, _ := filepath.Glob("testdata/*.txtar")
	if len(paths) == 0 {
		t.Fatal("there are no marker tests")
	}
	for _, path := range paths {
		for _, variant := range []string{"plain", "windows"} {
			t.Run(strings.TrimSuffix(filepath.Base(path), ".txtar")+"/"+variant, func(t *testing.T) {
				t.Parallel()
				runArchive(t, path, variant == "windows")
			})
		}
	}
}

type marker struct {
	name, file string
	// start and end cover the place's text, and cursor is at its start or "|".
	start, end, cursor int
	args               []string
	line               int
}

var checks = map[string]func(*editor, marker){
	// diag CODE TEXT…: a diagnostic has exactly this range.
	"diag": checkDiagnostic,
	// complete LABEL…: these are proposed; only LABEL…: exactly these are, in order.
	"complete": checkProposed,
	"only":     checkProposed,
	// accept LABEL LINES: that proposal turns the line into these, with its stops.
	"accept": checkAccepted,
	// hover TEXT…: the hover holds these, or with none, there is no hover.
	"hover": checkHover,
	// signature LABEL PARAMETER TEXT…: this is shown with that parameter active, or with none, nothing is.
	"signature": checkSignature,
	// colon LINES: typing the colon before the cursor turns the line into these.
	"colon": checkFormatted,
	// format LINES: formatting this place turns the line into these.
	"format": checkFormatted,
	// action TITLE LINES: the code action turns the line into these.
	"action": checkAction,
	// edit TITLE LINE…: the code action changes some lines anywhere into these.
	"edit": checkEdit,
	// actions TITLE…: exactly these are offered.
	"actions": checkActionTitles,
	// def PLACE… and refs PLACE…: exactly these, each as "FILE:LINE TEXT".
	"def":  checkPlaces,
	"refs": checkPlaces,
	// source FILE TEXT: the definition is on a line that holds this, in a file whose path ends so.
	"source": checkSource,
	// rename NAME LINE…: these are the changed lines, or this is the error.
	"rename": checkRename,
	// run SUMMARY: running at this position ends so.
	"run": checkRun,
}

func runArchive(t *testing.T, path string, windows bool) {
	archive, err := txtar.ParseFile(path)
	if err != nil {
		t.Fatal(err)
	}
	with := setup{files: map[string]string{}, utf8: windows}
	if _, options, given := strings.Cut(string(archive.Comment), "\noptions:"); given {
		if err := json.Unmarshal([]byte(options), &with.options); err != nil {
			t.Fatal(err)
		}
	}
	var markers []marker
	for _, file := range archive.Files {
		if text := string(file.Data); !strings.Contains(file.Name, "@") {
			if windows && filepath.Ext(file.Name) == ".zsdl" {
				text = "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n")
			}
			with.files[file.Name] = extractMarkers(t, file.Name, text, &markers)
		}
	}

	e := start(t, with)
	for name, text := range with.files {
		if filepath.Ext(name) == ".zsdl" || strings.HasPrefix(name, "open.") {
			e.open(name, text)
		}
	}
	for _, m := range markers {
		t.Run(fmt.Sprintf("%s:%d:%s", m.file, m.line, m.name), func(inner *testing.T) {
			defer func() { e.t = t }()
			e.t = inner
			checks[m.name](e, m)
		})
	}
	for i, golden := range archive.Files {
		name, what, isGolden := strings.Cut(golden.Name, "@")
		if !isGolden {
			continue
		}
		got := unixText(strings.Join(dumps[what](e, name), "\n")) + "\n"
		if *updateGolden && !windows {
			archive.Files[i].Data = []byte(got)
			e.must(os.WriteFile(path, txtar.Format(archive), 0o644))
		} else if diff := cmp.Diff(string(golden.Data), got); diff != "" {
			t.Errorf("%s (-want +got):\n%s", golden.Name, diff)
		}
	}
}

func unixText(text string) string {
	return strings.NewReplacer("\r\n", "\n", "\ufeff", "").Replace(text)
}

// extractMarkers returns text less its markers.
func extractMarkers(t testing.TB, file, text string, markers *[]marker) string {
	var out strings.Builder
	for number, line := range strings.SplitAfter(text, "\n") {
		content := strings.TrimRight(line, "\r\n")
		parts := strings.Split(content, " #@ ")
		for _, written := range parts[1:] {
			name, rest, _ := strings.Cut(written, " ")
			m := marker{name: name, file: file, line: number + 1}
			for rest != "" {
				quoted, err := strconv.QuotedPrefix(rest)
				if err != nil || checks[name] == nil {
					t.Fatalf("%s:%d: bad marker %s", file, m.line, written)
				}
				argument, _ := strconv.Unquote(quoted)
				m.args, rest = append(m.args, argument), strings.TrimSpace(rest[len(quoted):])
			}
			needle := strings.Replace(m.args[0], "|", "", 1)
			at := strings.Index(parts[0], needle)
			if needle == "" {
				at = len(parts[0])
			}
			if at < 0 {
				t.Fatalf("%s:%d: the line has no %q", file, m.line, needle)
			}
			m.start = out.Len() + at
			m.end, m.cursor, m.args = m.start+len(needle), m.start+max(strings.Index(m.args[0], "|"), 0), m.args[1:]
			*markers = append(*markers, m)
		}
		out.WriteString(parts[0] + line[len(content):])
	}
	return out.String()
}

func same(t testing.TB, want, got []string) {
	t.Helper()
	if !slices.Equal(want, got) {
		t.Errorf("got  %q\nwant %q", got, want)
	}
}

func checkDiagnostic(e *editor, m marker) {
	text := e.text(m.file)
	place := extent{e.point(text, m.start), e.point(text, m.end)}
	isWanted := func(d finding) bool { return d.Code == m.args[0] && d.Range == place }
	found := e.diagnosticsWhen(m.file, func(found []finding) bool { return slices.ContainsFunc(found, isWanted) })
	contains(e.t, found[slices.IndexFunc(found, isWanted)].Message, m.args[1:]...)
}

func checkSignature(e *editor, m marker) {
	var help struct {
		ActiveSignature int
		ActiveParameter int
		Signatures      []struct {
			Label         string
			Documentation struct{ Value string }
			Parameters    []struct{ Label string }
		}
	}
	if e.call("textDocument/signatureHelp", e.at(m.file, m.cursor), &help); len(help.Signatures) == 0 || len(m.args) == 0 {
		same(e.t, m.args, make([]string, len(help.Signatures)))
		return
	}
	shown, active := help.Signatures[help.ActiveSignature], ""
	if help.ActiveParameter >= len(shown.Parameters) {
		help.ActiveParameter = 0 // So the protocol has it.
	}
	if len(shown.Parameters) > 0 {
		active = shown.Parameters[help.ActiveParameter].Label
	}
	same(e.t, m.args[:2], []string{shown.Label, active})
	contains(e.t, shown.Documentation.Value, m.args[2:]...)
}

func checkFormatted(e *editor, m marker) {
	var edits []textEdit
	params, text := e.at(m.file, m.cursor), e.text(m.file)
	params["ch"], params["range"], params["options"] = ":", extent{e.point(text, m.start), e.point(text, m.end)}, object{"tabSize": 2}
	e.call(map[string]string{"colon": "textDocument/onTypeFormatting", "format": "textDocument/rangeFormatting"}[m.name], params, &edits)
	same(e.t, m.args, strings.Split(changedLines(e, m, e.applied(text, edits)), "\n"))
}

func checkSource(e *editor, m marker) {
	var places []place
	if e.call("textDocument/definition", e.at(m.file, m.cursor), &places); len(places) == 0 {
		e.t.Fatal("there is no definition")
	}
	last := places[len(places)-1]
	path := filepath.Join(e.root, e.nameOf(last.URI))
	if filepath.IsAbs(e.nameOf(last.URI)) {
		path = e.nameOf(last.URI)
	}
	text, err := os.ReadFile(path)
	e.must(err)
	contains(e.t, path+"|", m.args[0]+"|")
	contains(e.t, strings.Split(string(text), "\n")[last.Range.Start.Line], m.args[1])
}

func checkProposed(e *editor, m marker) {
	got := labels(e.complete(m.file, m.cursor))
	if m.name == "only" {
		same(e.t, m.args, got)
		return
	}
	for _, label := range m.args {
		if unwanted, negated := strings.CutPrefix(label, "!"); slices.Contains(got, unwanted) == negated {
			e.t.Errorf("want %q among %q", label, got)
		}
	}
}

// changedLines returns what the marker's line has become, when no other has changed.
func changedLines(e *editor, m marker, after string) string {
	lines := strings.SplitAfter(e.text(m.file), "\n")
	after = strings.TrimSuffix(strings.TrimPrefix(after, strings.Join(lines[:m.line-1], "")), strings.Join(lines[m.line:], ""))
	return strings.TrimSuffix(unixText(after), "\n")
}

func checkAccepted(e *editor, m marker) {
	proposals, text := e.complete(m.file, m.cursor), e.text(m.file)
	i := slices.Index(labels(proposals), m.args[0])
	if i < 0 {
		e.t.Fatalf("%q is not among %q", m.args[0], labels(proposals))
	}
	if filter := proposals[i].FilterText; filter == "" || !strings.HasSuffix(m.args[0], filter) {
		e.t.Errorf("the filter text is %q", filter)
	}
	edit := proposals[i].TextEdit
	if proposals[i].InsertTextFormat == 2 {
		// An editor indents a snippet's lines as the one it is put in.
		line := strings.Split(text, "\n")[m.line-1]
		edit.NewText = strings.ReplaceAll(edit.NewText, "\n", "\n"+line[:len(line)-len(strings.TrimLeft(line, " "))])
	}
	same(e.t, m.args[1:], strings.Split(changedLines(e, m, e.applied(text, []textEdit{edit})), "\n"))
}

func checkHover(e *editor, m marker) {
	got := e.hover(m.file, m.cursor)
	if contains(e.t, got, m.args...); len(m.args) == 0 && got != "" {
		e.t.Errorf("want no hover, got %q", got)
	}
}

func titles(actions []codeAction) []string {
	var found []string
	for _, action := range actions {
		found = append(found, action.Title)
	}
	return found
}

func (e *editor) afterAction(m marker) string {
	actions := e.actions(m.file, m.cursor)
	i := slices.Index(titles(actions), m.args[0])
	if i < 0 {
		e.t.Fatalf("%q is not among %q", m.args[0], titles(actions))
	}
	return e.applied(e.text(m.file), actions[i].Edit.Changes[e.uri(m.file)])
}

func checkAction(e *editor, m marker) {
	same(e.t, m.args[1:], strings.Split(changedLines(e, m, e.afterAction(m)), "\n"))
}

// checkEdit compares the lines from the first that changes to the last.
func checkEdit(e *editor, m marker) {
	before, after := strings.Split(unixText(e.text(m.file)), "\n"), strings.Split(unixText(e.afterAction(m)), "\n")
	for len(before) > 0 && len(after) > 0 && before[0] == after[0] {
		before, after = before[1:], after[1:]
	}
	for len(before) > 0 && len(after) > 0 && before[len(before)-1] == after[len(after)-1] {
		before, after = before[:len(before)-1], after[:len(after)-1]
	}
	same(e.t, m.args[1:], after)
}

func checkActionTitles(e *editor, m marker) { same(e.t, m.args, titles(e.actions(m.file, m.cursor))) }

func checkPlaces(e *editor, m marker) {
	var places []place
	params := e.at(m.file, m.cursor)
	params["context"] = object{"includeDeclaration": true}
	e.call(map[string]string{"def": "textDocument/definition", "refs": "textDocument/references"}[m.name], params, &places)
	var got, inFile, highlighted []string
	for _, at := range places {
		if got = append(got, e.shown(at)); e.nameOf(at.URI) == m.file {
			inFile = append(inFile, e.shown(at))
		}
	}
	if same(e.t, m.args, got); m.name == "def" {
		return
	}
	var highlights []struct{ Range extent }
	e.call("textDocument/documentHighlight", params, &highlights)
	for _, highlight := range highlights {
		highlighted = append(highlighted, e.shown(place{e.uri(m.file), highlight.Range}))
	}
	same(e.t, inFile, highlighted)
}

func checkRename(e *editor, m marker) {
	params := e.at(m.file, m.cursor)
	params["newName"] = m.args[0]
	var edit workspaceEdit
	if err := e.try("textDocument/rename", params, &edit); err != nil {
		same(e.t, m.args[1:], []string{err.Error()})
		return
	}
	var old extent
	e.call("textDocument/prepareRename", params, &old)
	same(e.t, []string{e.text(m.file)[m.start:m.end]}, []string{e.slice(e.text(m.file), old)})

	var changed []string
	for address, edits := range edit.Changes {
		before := e.text(e.nameOf(address))
		for line := range strings.SplitSeq(e.applied(before, edits), "\n") {
			if !slices.Contains(strings.Split(before, "\n"), line) {
				changed = append(changed, strings.TrimSpace(line))
			}
		}
	}
	same(e.t, slices.Sorted(slices.Values(m.args[1:])), slices.Sorted(slices.Values(changed)))
}

func checkRun(e *editor, m marker) {
	ended := e.click(running(object{"uri": e.uri(m.file), "position": e.point(e.text(m.file), m.cursor)}))
	same(e.t, m.args, []string{ended.Message})
}
