package project

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/zsdl-lang/zsdl/grammar/source"
	"github.com/zsdl-lang/zsdl/internal/base/phrase"
	"github.com/zsdl-lang/zsdl/internal/lang/codes"
)

// Keys lists the settings.
var Keys = []string{"qualified_ids", "out_dir", "python", "node", "lib_dirs", "allow_write", "pass_env", "unconfined", "rules"}

var severities = []string{string(source.Error), string(source.Warning), string(source.Hint), "off"}

// ParseSettings reads the text of a settings file. The error is an *InvalidSettings.
func ParseSettings(file *source.File) (*Settings, error) {
	if problem := file.Problem(); problem != nil {
		return nil, &InvalidSettings{[]source.Diagnostic{*problem}}
	}
	root, err := filepath.Abs(filepath.Dir(file.Name))
	if err != nil {
		return nil, err
	}
	r := &reader{file: file, settings: &Settings{Path: file.Name, Root: root}}
	var document map[string]any
	if err := toml.Unmarshal([]byte(file.Text), &document); err != nil {
		r.reportSyntax(err)
	}
	if r.problems == nil {
		for key, v := range document {
			r.setting(key, v)
		}
	}
	if r.problems != nil {
		slices.SortStableFunc(r.problems, func(a, b source.Diagnostic) int { return a.Span.Start - b.Span.Start })
		return nil, &InvalidSettings{r.problems}
	}
	return r.settings, nil
}

type reader struct {
	file     *source.File
	settings *Settings
	problems []source.Diagnostic
}

func (r *reader) setting(key string, v any) {
	switch key {
	case "qualified_ids":
		r.settings.QualifiedIDs = r.flag(v, key)
	case "out_dir":
		r.settings.OutDir = r.path(r.text(v, `a folder in quotes, such as "_build/zspecs"`, key))
	case "python":
		r.settings.Python = r.program(r.text(v, `a program in quotes, such as ".venv/bin/python"`, key))
	case "node":
		r.settings.Node = r.program(r.text(v, `a program in quotes, such as "node"`, key))
	case "lib_dirs":
		r.settings.LibDirs = r.folders(v, key)
	case "allow_write":
		r.settings.AllowWrite = r.folders(v, key)
	case "pass_env":
		r.settings.PassEnv = r.texts(v, `a list of names in quotes, such as ["APP_MODE"]`, key)
	case "unconfined":
		r.settings.Unconfined = r.flag(v, key)
	case "rules":
		r.rules(v)
	default:
		r.reportUnknown("setting", Keys, "the settings are "+strings.Join(Keys, ", "), key)
	}
}

func (r *reader) flag(v any, key string) bool {
	flag, ok := v.(bool)
	if !ok {
		r.reportType(v, "true or false, with no quotes", key)
	}
	return flag
}

func (r *reader) texts(v any, wanted, key string) (texts []string) {
	items, ok := v.([]any)
	if !ok {
		r.reportType(v, wanted, key)
	}
	for _, item := range items {
		texts = append(texts, r.text(item, wanted, key))
	}
	return texts
}

func (r *reader) folders(v any, key string) []string {
	folders := r.texts(v, `a list of folders in quotes, such as ["build/lib"]`, key)
	for i, folder := range folders {
		folders[i] = r.path(folder)
	}
	return folders
}

func (r *reader) rules(v any) {
	rules, ok := v.(map[string]any)
	if !ok {
		r.reportType(v, "a table: write [rules] on a line of its own, and the rules below it", "rules")
	}
	r.settings.Rules = map[string]source.Severity{}
	for _, name := range slices.Sorted(maps.Keys(rules)) {
		severity, _ := rules[name].(string)
		switch {
		case codes.Lookup(name) == nil && slices.Contains(Keys, name):
			r.report(r.locate("rules", name).key, fmt.Sprintf("`%s` is a setting, not a rule; move it above [rules]", name))
		case codes.Lookup(name) == nil:
			r.reportUnknown("rule", codes.Names(), "`zsdl explain` lists the rules", "rules", name)
		case !slices.Contains(severities, severity):
			message := fmt.Sprintf(`the severity of `+"`%s`"+` must be "error", "warning", "hint" or "off"`, name)
			r.report(r.locate("rules", name).value, message)
		default:
			r.settings.Rules[name] = source.Severity(severity)
		}
	}
}

func (r *reader) text(v any, wanted, key string) string {
	text, _ := v.(string)
	if text == "" {
		r.reportType(v, wanted, key)
	}
	return text
}

// path resolves a path against the project root, or with `~/` the home folder.
func (r *reader) path(written string) string {
	if rest, ok := strings.CutPrefix(written, "~/"); ok {
		if home, err := os.UserHomeDir(); err == nil {
			return filepath.Join(home, rest)
		}
	}
	return resolve(r.settings.Root, written)
}

// program leaves a bare name for PATH to resolve, as a shell does.
func (r *reader) program(written string) string {
	if filepath.Base(written) == written {
		return written
	}
	return r.path(written)
}

func (r *reader) reportSyntax(err error) {
	var span source.Span
	decodeErr := (*toml.DecodeError)(nil)
	if errors.As(err, &decodeErr) {
		number, column := decodeErr.Position()
		line := r.file.Line(number)
		span.Start = min(line.Start+column-1, line.End)
		span.End = span.Start
	}
	message := "this is not valid TOML: " + strings.TrimPrefix(err.Error(), "toml: ")
	line := r.file.Slice(r.file.Line(r.file.LineAt(span.Start)))
	switch {
	case strings.HasPrefix(r.file.Text[span.Start:], "\r") && !strings.HasPrefix(r.file.Text[span.Start:], "\r\n"):
		message += "; save the file with LF or CRLF line endings"
	case strings.Contains(line, "\u00a0"):
		message += "; replace the no-break space with an ordinary one"
	case strings.ContainsAny(line, "“”‘’"):
		message += "; replace the curly quotes with straight ones"
	case strings.Contains(line, ":") && !strings.Contains(line, "="):
		message += "; write `key = value`"
	case strings.Contains(message, "escape"):
		message += "; put a path with backslashes in single quotes"
	case strings.Contains(line, "=") && !strings.ContainsAny(line, `"'[`):
		message += "; text needs quotes, and true and false are in lower case"
	}
	r.report(span, message)
}

func (r *reader) reportUnknown(what string, known []string, otherwise string, path ...string) {
	name, span := path[len(path)-1], r.locate(path...).key
	meant, ok := phrase.Closest(name, known)
	if !ok {
		r.report(span, fmt.Sprintf("unknown %s `%s`; %s", what, name, otherwise))
		return
	}
	r.report(span, fmt.Sprintf("unknown %s `%s`; did you mean `%s`?", what, name, meant))
	r.problems[len(r.problems)-1].Fix = &source.Fix{Title: "Change to `" + meant + "`", Edits: []source.Edit{{Span: span, Text: meant}}}
}

func (r *reader) reportType(v any, wanted, key string) {
	message := fmt.Sprintf("`%s` must be %s", key, wanted)
	if v == "" {
		message = fmt.Sprintf("`%s` is empty; it must be %s", key, wanted)
	}
	r.report(r.locate(key).value, message)
}

func (r *reader) report(span source.Span, message string) {
	r.problems = append(r.problems,
		source.Diagnostic{File: r.file, Span: span, Severity: source.Error, Code: codes.Config.Name, Message: message})
}
