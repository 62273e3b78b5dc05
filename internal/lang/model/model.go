// Package model reads executable specifications written in Starlark, and runs
// them on go.starlark.net within limits. Parsing and checking run nothing.
package model

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"go.starlark.net/resolve"
	"go.starlark.net/starlark"
	"go.starlark.net/syntax"

	"github.com/zsdl-lang/zsdl/grammar/source"
	"github.com/zsdl-lang/zsdl/internal/lang/codes"
)

const maxSourceBytes = 1 << 20

var dialect = syntax.FileOptions{Set: true, While: true, TopLevelControl: true, GlobalReassign: true, Recursion: true}

// Model is a checked model. Nothing changes it after Parse.
type Model struct {
	File *source.File
	// Syntax has its names resolved.
	Syntax *syntax.File
	// Markers are those whose names can be read off the source, in its order.
	Markers []Marker
	// Functions are the top-level definitions, in order.
	Functions []*syntax.DefStmt
}

// Path returns where a file is that a spec names.
func Path(spec *source.File, name string) string {
	if name = filepath.FromSlash(name); filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(filepath.Dir(spec.Name), name)
}

// Parse reads and checks a model. The result is nil if any diagnostic is an error.
func Parse(file *source.File) (*Model, []source.Diagnostic) {
	if problem := file.Problem(); problem != nil {
		return nil, []source.Diagnostic{*problem}
	}
	if len(file.Text) > maxSourceBytes {
		return nil, []source.Diagnostic{mistake(file, source.Span{}, "this model is larger than the limit of %d MiB", maxSourceBytes>>20)}
	}
	// Starlark's scanner would take it for the end of the file, and drop the rest.
	if at := strings.IndexByte(file.Text, 0); at >= 0 {
		return nil, []source.Diagnostic{mistake(file, source.Span{Start: at, End: at + 1},
			`a model cannot hold a NUL character; in a string, write \x00`)}
	}
	tree, err := dialect.Parse(file.Name, file.Text, 0)
	if err != nil {
		return nil, []source.Diagnostic{syntaxMistake(file, err)}
	}
	m := &Model{File: file, Syntax: tree}
	if node := tooDeep(tree); node != nil {
		return nil, []source.Diagnostic{mistake(file, m.wordAt(anchor(node)), "this is nested more than %d levels deep; split it", maxNesting)}
	}
	for _, statement := range tree.Stmts {
		if def, ok := statement.(*syntax.DefStmt); ok {
			m.Functions = append(m.Functions, def)
		}
	}
	found := m.resolveNames()
	found = append(found, m.checkSubset()...)
	found = append(found, m.findMarkers()...)
	slices.SortStableFunc(found, func(a, b source.Diagnostic) int { return a.Span.Start - b.Span.Start })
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

func (m *Model) resolveNames() []source.Diagnostic {
	var problems resolve.ErrorList
	errors.As(resolve.File(m.Syntax, IsMarkerFunction, starlark.Universe.Has), &problems)
	found := make([]source.Diagnostic, len(problems))
	for i, problem := range problems {
		found[i] = mistake(m.File, m.wordAt(problem.Pos), "%s", problem.Msg)
	}
	return found
}

func syntaxMistake(file *source.File, err error) source.Diagnostic {
	var problem syntax.Error
	if !errors.As(err, &problem) {
		return mistake(file, source.Span{}, "%v", err)
	}
	return mistake(file, (&Model{File: file}).wordAt(problem.Pos), "this is not Starlark: %s", problem.Msg)
}

func mistake(file *source.File, span source.Span, format string, args ...any) source.Diagnostic {
	return source.Diagnostic{File: file, Span: span, Severity: source.Error, Code: codes.BadModel.Name, Message: fmt.Sprintf(format, args...)}
}

// offset converts a position of Starlark's, whose column counts characters.
func (m *Model) offset(at syntax.Position) int {
	line := m.File.Line(int(at.Line))
	offset := line.Start
	for column := int32(1); column < at.Col && offset < line.End; column++ {
		_, size := utf8.DecodeRuneInString(m.File.Text[offset:])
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
	rest := m.File.Text[start:max(start, m.File.Line(int(at.Line)).End)]
	_, first := utf8.DecodeRuneInString(rest)
	return source.Span{Start: start, End: start + max(first, len(rest)-len(strings.TrimLeft(rest, nameCharacters)))}
}

func is[T syntax.Expr](expr syntax.Expr) bool {
	_, ok := expr.(T)
	return ok
}
