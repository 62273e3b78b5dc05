// Package model reads executable specifications written in Starlark, and runs
// them on go.starlark.net within limits. Parsing and checking run nothing.
package model

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"go.starlark.net/resolve"
	"go.starlark.net/syntax"

	"github.com/zsdl-lang/zsdl/grammar/source"
	"github.com/zsdl-lang/zsdl/internal/lang/codes"
)

var dialect = syntax.FileOptions{Set: true, While: true, TopLevelControl: true, GlobalReassign: true, Recursion: true}

// Model is a checked model. Nothing changes it after Parse.
type Model struct {
	File *source.File
	// Syntax has its names resolved, and holds the loaded files too: see Locate.
	Syntax *syntax.File
	// Markers are those whose names can be read off the source, in its order.
	Markers []Marker
	// Functions are the top-level definitions, in order.
	Functions []*syntax.DefStmt

	parts []part
}

// Path returns where a file is that a spec names.
func Path(spec *source.File, name string) string {
	name = filepath.FromSlash(name)
	if filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(filepath.Dir(spec.Name), name)
}

// Parse reads and checks a model. The result is nil if any diagnostic is an
// error. With a nil read, the files that it loads come from the disk.
func Parse(file *source.File, read Reader) (*Model, []source.Diagnostic) {
	if read == nil {
		read = func(name string) (*source.File, error) { return source.Read(Path(file, name)) }
	}
	m := &Model{File: file}
	tree, err := m.link(read)
	if problem, failed := errors.AsType[source.Diagnostic](err); failed {
		return nil, []source.Diagnostic{problem}
	}
	m.Syntax = tree
	for _, statement := range tree.Stmts {
		if def, ok := statement.(*syntax.DefStmt); ok && int(def.Def.Line) <= file.LineCount() {
			m.Functions = append(m.Functions, def)
		}
	}
	found := slices.Concat(m.resolveNames(tree), m.checkSubset(), m.findMarkers())
	slices.SortStableFunc(found, func(a, b source.Diagnostic) int {
		return cmp.Or(cmp.Compare(a.File.Name, b.File.Name), a.Span.Start-b.Span.Start)
	})
	if slices.ContainsFunc(found, isError) {
		return nil, found
	}
	return m, found
}

func isError(d source.Diagnostic) bool { return d.Severity == source.Error }

// Function returns the top-level definition of that name, or nil.
func (m *Model) Function(name string) *syntax.DefStmt {
	for _, def := range slices.Backward(m.Functions) {
		if def.Name.Name == name {
			return def
		}
	}
	return nil
}

// FunctionNames returns the names of the top-level definitions.
func (m *Model) FunctionNames() []string {
	names := make([]string, len(m.Functions))
	for i, def := range m.Functions {
		names[i] = def.Name.Name
	}
	return names
}

// Signature returns the parameters of a definition as written, in parentheses.
func (m *Model) Signature(def *syntax.DefStmt) string {
	return m.File.Slice(source.Span{Start: m.offset(def.Lparen), End: m.offset(def.Rparen) + 1})
}

// Takes reports whether a call of def may give count arguments by position alone.
func Takes(def *syntax.DefStmt, count int) bool {
	required, optional := 0, 0
	for i, param := range def.Params {
		switch param := param.(type) {
		case *syntax.Ident:
			required++
		case *syntax.BinaryExpr:
			optional++
		case *syntax.UnaryExpr:
			needsKeyword := slices.ContainsFunc(def.Params[i:], is[*syntax.Ident])
			takesRest := param.Op == syntax.STAR && param.X != nil
			return !needsKeyword && count >= required && (takesRest || count <= required+optional)
		}
	}
	return required <= count && count <= required+optional
}

func (m *Model) resolveNames(tree *syntax.File) []source.Diagnostic {
	var problems resolve.ErrorList
	errors.As(resolve.File(tree, IsMarkerFunction, Universe().Has), &problems)
	found := make([]source.Diagnostic, len(problems))
	for i, problem := range problems {
		found[i] = m.mistakeAt(problem.Pos, "%s", advised(problem.Msg))
	}
	return found
}

func (m *Model) syntaxMistake(err error) source.Diagnostic {
	problem, ok := errors.AsType[syntax.Error](err)
	if !ok {
		return mistake(m.File, source.Span{}, "%v", err)
	}
	file, line := m.Locate(int(problem.Pos.Line))
	return m.mistakeAt(problem.Pos, "this is not Starlark: %s%s", problem.Msg, syntaxAdvice(file.Slice(file.Line(line))))
}

func (m *Model) fileAt(at syntax.Position) *source.File {
	file, _ := m.Locate(int(at.Line))
	return file
}

func (m *Model) mistakeAt(at syntax.Position, format string, args ...any) source.Diagnostic {
	return mistake(m.fileAt(at), m.wordAt(at), format, args...)
}

// MistakeIn returns an error placed at a node of the syntax.
func (m *Model) MistakeIn(node syntax.Node, format string, args ...any) source.Diagnostic {
	return mistake(m.fileAt(syntax.Start(node)), m.Span(node), format, args...)
}

func (m *Model) warning(code *codes.Code, node syntax.Node, message string) source.Diagnostic {
	d := m.MistakeIn(node, "%s", message)
	d.Code, d.Severity = code.Name, source.Warning
	return d
}

func mistake(file *source.File, span source.Span, format string, args ...any) source.Diagnostic {
	return source.Diagnostic{File: file, Span: span, Severity: source.Error, Code: codes.BadModel.Name, Message: fmt.Sprintf(format, args...)}
}

// offset converts a position of Starlark's, whose column counts characters.
func (m *Model) offset(at syntax.Position) int {
	file, number := m.Locate(int(at.Line))
	line := file.Line(number)
	offset := line.Start
	for column := int32(1); column < at.Col && offset < line.End; column++ {
		_, size := utf8.DecodeRuneInString(file.Text[offset:])
		offset += size
	}
	return offset
}

// Span returns where a node of the syntax is written.
func (m *Model) Span(node syntax.Node) source.Span {
	start, end := node.Span()
	return source.Span{Start: m.offset(start), End: max(m.offset(start), m.offset(end))}
}

// wordAt returns the span of the name, or else the character, at a position.
func (m *Model) wordAt(at syntax.Position) source.Span {
	const nameCharacters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_"
	start := m.offset(at)
	file, line := m.Locate(int(at.Line))
	rest := file.Text[start:max(start, file.Line(line).End)]
	_, first := utf8.DecodeRuneInString(rest)
	return source.Span{Start: start, End: start + max(first, len(rest)-len(strings.TrimLeft(rest, nameCharacters)))}
}

func is[T syntax.Expr](expr syntax.Expr) bool {
	_, ok := expr.(T)
	return ok
}
