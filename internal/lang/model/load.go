package model

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"go.starlark.net/resolve"
	"go.starlark.net/syntax"

	"github.com/zsdl-lang/zsdl/grammar/source"
	"github.com/zsdl-lang/zsdl/internal/base/atomicfile"
	"github.com/zsdl-lang/zsdl/internal/base/phrase"
)

// A model and the files that it loads become one tree. Lines are numbered on
// from one file to the next, and the global x of lib.star is renamed lib.x.

// Extension ends the name of a model's file.
const Extension = ".star"

const maxSourceBytes = 1 << 20

// Reader returns a file by its path from the model's folder.
type Reader func(name string) (*source.File, error)

// part is one file of a model, whose first line has the number firstLine.
type part struct {
	*source.File
	firstLine int
}

// Locate returns the file of a line of the syntax, and its number there.
func (m *Model) Locate(line int) (*source.File, int) {
	for _, p := range slices.Backward(m.parts) {
		if line >= p.firstLine {
			return p.File, line - p.firstLine + 1
		}
	}
	return m.File, line
}

// Where names a line of the syntax in a message.
func (m *Model) Where(line int) string {
	file, line := m.Locate(line)
	if file != m.File {
		return fmt.Sprintf("line %d of %s", line, filepath.Base(file.Name))
	}
	return fmt.Sprint("line ", line)
}

type linker struct {
	*Model
	read Reader
	// globals has the names that each file defines, and nil while it is being read.
	globals    map[string][]string
	statements []syntax.Stmt
}

// link returns a fresh tree of the whole model, or the first mistake in reading it.
func (m *Model) link(read Reader) (*syntax.File, error) {
	m.parts = nil
	l := &linker{Model: m, read: read, globals: map[string][]string{filepath.Base(m.File.Name): nil}}
	tree, err := l.add(m.File, "")
	if err != nil {
		return nil, err
	}
	tree.Stmts = l.statements
	return tree, nil
}

// add appends the statements of a file, after those of the files that it loads.
func (l *linker) add(file *source.File, name string) (*syntax.File, error) {
	tree, err := l.parse(file)
	if err != nil {
		return nil, err
	}
	var own []syntax.Stmt
	renamed := map[*syntax.Ident]string{}
	for _, statement := range tree.Stmts {
		load, ok := statement.(*syntax.LoadStmt)
		if !ok {
			own = append(own, statement)
			continue
		}
		if err := l.load(load, renamed); err != nil {
			return nil, err
		}
	}
	l.statements = append(l.statements, own...)
	if name == "" && len(renamed) == 0 {
		return tree, nil
	}
	found := l.resolveNames(tree)
	if len(found) > 0 {
		return nil, found[0]
	}
	if name != "" {
		l.globals[name] = []string{}
		for _, global := range tree.Module.(*resolve.Module).Globals {
			l.globals[name], renamed[global.First] = append(l.globals[name], global.First.Name), qualified(name, global.First.Name)
		}
	}
	syntax.Walk(tree, func(node syntax.Node) bool {
		if id, ok := node.(*syntax.Ident); ok && renamed[variable(id)] != "" {
			id.Name = renamed[variable(id)]
		}
		return true
	})
	return tree, nil
}

func qualified(file, name string) string { return strings.TrimSuffix(file, Extension) + "." + name }

func (l *linker) load(load *syntax.LoadStmt, renamed map[*syntax.Ident]string) error {
	name := load.ModuleName()
	globals, known := l.globals[name]
	switch {
	case strings.ContainsAny(name, `/\:`) || filepath.Ext(name) != Extension:
		return l.MistakeIn(load.Module, "`load` takes the name of a %s file in the model's own folder", Extension)
	case known && globals == nil:
		return l.MistakeIn(load.Module, "%s loads itself, or a file that loads it", name)
	case !known:
		file, err := l.read(name)
		if err != nil {
			return l.MistakeIn(load.Module, "cannot read %s: %v", name, atomicfile.Cause(err))
		}
		l.globals[name] = nil
		if _, err := l.add(file, name); err != nil {
			return err
		}
	}
	for i, from := range load.From {
		if !slices.Contains(l.globals[name], from.Name) {
			return l.MistakeIn(from, "%s does not define `%s`%s", name, from.Name, phrase.DidYouMean(from.Name, l.globals[name], ""))
		}
		renamed[load.To[i]] = qualified(name, from.Name)
	}
	return nil
}

func (l *linker) parse(file *source.File) (*syntax.File, error) {
	if problem := file.Problem(); problem != nil {
		return nil, *problem
	}
	if len(file.Text) > maxSourceBytes {
		return nil, mistake(file, source.Span{}, "this model is larger than the limit of %d MiB", maxSourceBytes>>20)
	}
	// Starlark's scanner would take it for the end of the file, and drop the rest.
	at := strings.IndexByte(file.Text, 0)
	if at >= 0 {
		return nil, mistake(file, source.Span{Start: at, End: at + 1}, `a model cannot hold a NUL character; in a string, write \x00`)
	}
	first := 1
	for _, p := range l.parts {
		first += p.LineCount() + 1
	}
	l.parts = append(l.parts, part{file, first})
	tree, err := dialect.Parse(file.Name, syntax.FilePortion{Content: []byte(file.Text), FirstLine: int32(first), FirstCol: 1}, 0)
	if err != nil {
		return nil, l.syntaxMistake(err)
	}
	if node := tooDeep(tree); node != nil {
		return nil, l.mistakeAt(anchor(node), "this is nested more than %d levels deep; split it", maxNesting)
	}
	return tree, nil
}
