package lsp

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"sync"

	"go.lsp.dev/uri"

	"github.com/zsdl-lang/zsdl/grammar"
	"github.com/zsdl-lang/zsdl/grammar/source"
	"github.com/zsdl-lang/zsdl/internal/checker"
	"github.com/zsdl-lang/zsdl/internal/lang/spec"
	"github.com/zsdl-lang/zsdl/internal/project"
	"github.com/zsdl-lang/zsdl/internal/project/introspect"
	"github.com/zsdl-lang/zsdl/lsp/internal/position"
	"github.com/zsdl-lang/zsdl/lsp/internal/site"
)

// analysis is a checked spec, with what it was checked against.
type analysis struct {
	*project.Loaded
	inputs
	file *source.File
	// configErr says why Settings holds the defaults in place of a zsdl.toml.
	configErr error
	// stamps holds the files that were looked for, open or not.
	stamps project.Stamps
	// names is shared by all the versions of an open spec. It is nil for a spec that is not open.
	names *introspect.Memory

	// These are worked out when a feature first needs them.
	root     func() *site.Site
	blocks   func() []block
	mentions func() []mention
}

// inputs is what checking a spec takes from a snapshot.
type inputs struct {
	// dir is the spec's folder, or the workspace's for a spec with no path.
	dir string
	// unsaved holds the open files that a spec can read.
	unsaved map[string]*source.File
}

// block is an `invariant` or a `table`, with what it expands to.
type block struct {
	*grammar.Block
	invariants []*spec.Invariant
}

func (s *snapshot) inputsOf(name string) inputs {
	from := inputs{dir: filepath.Dir(name), unsaved: map[string]*source.File{}}
	if !onDisk(name) {
		from.dir, _ = filepath.Abs(s.folderOf(name))
	}
	for other, open := range s.documents {
		if !open.isSpec() {
			from.unsaved[other] = open.file
		}
	}
	return from
}

// analyze checks a spec. It goes faster with the result for an earlier version, which may be nil.
func analyze(file *source.File, from inputs, earlier *checker.Result) *analysis {
	a := &analysis{inputs: from, file: file, stamps: project.Stamps{}}
	a.stamps.NoteSettings(a.dir)
	settings, err := new(project.Loader).SettingsIn(a.dir)
	a.configErr = err
	if err != nil {
		settings = &project.Settings{}
	}
	options := settings.CheckerOptions()
	options.ReadFile = a.reader(a.stamps)
	a.Loaded = &project.Loaded{Result: checker.Recheck(earlier, file, options), Path: file.Name, Settings: settings, Options: options}
	a.root = sync.OnceValue(a.rootSite)
	a.blocks, a.mentions = sync.OnceValue(a.groupByBlock), sync.OnceValue(a.findMentions)
	return a
}

// rootSite returns the root of the spec's tree. If there are syntax errors, it parses again leniently, so that features work
// in the broken blocks too.
func (a *analysis) rootSite() *site.Site {
	if a.HasSyntaxErrors() {
		return site.Root(grammar.ParseUnfinished(a.file))
	}
	return site.Root(a.Syntax)
}

// reader reads open files as the client has them, and notes in seen every file that is asked for.
func (a *analysis) reader(seen project.Stamps) func(string) (*source.File, error) {
	return func(path string) (*source.File, error) {
		path = a.resolve(path)
		if open := a.unsaved[path]; open != nil {
			seen.Note(path)
			return open, nil
		}
		return seen.Read(path)
	}
}

// checkerOptions are for checking another text in this spec's place.
func (a *analysis) checkerOptions() checker.Options {
	options := a.Options
	options.ReadFile = a.reader(project.Stamps{})
	return options
}

// resolve makes a path that is relative to the spec absolute.
func (a *analysis) resolve(path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(a.dir, path)
}

func (a *analysis) reads(name string) bool {
	_, read := a.stamps[name]
	return read
}

// diagnostics returns the checker's diagnostics, and any about zsdl.toml.
func (a *analysis) diagnostics() []source.Diagnostic {
	if a.configErr == nil {
		return a.Diagnostics
	}
	notice := source.Diagnostic{File: a.file, Severity: source.Error,
		Message: fmt.Sprintf("this spec is checked with the default settings: %v", a.configErr)}
	var invalid *project.InvalidSettings
	if errors.As(a.configErr, &invalid) {
		return slices.Concat([]source.Diagnostic{notice}, invalid.Diagnostics, a.Diagnostics)
	}
	return append([]source.Diagnostic{notice}, a.Diagnostics...)
}

func (a *analysis) groupByBlock() []block {
	members := map[*grammar.Block][]*spec.Invariant{}
	for _, invariant := range a.Spec.Invariants {
		members[invariant.Origin.Block] = append(members[invariant.Origin.Block], invariant)
	}
	var blocks []block
	for _, b := range a.Tree.Blocks {
		if b.Kind != grammar.SectionBlock && b.ID != "" {
			blocks = append(blocks, block{b, members[b]})
		}
	}
	return blocks
}

// rows returns a table's rows, without the placeholder that a broken table gets.
func (b block) rows() []*spec.Invariant {
	if b.Kind != grammar.TableBlock {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(b.invariants),
		func(row *spec.Invariant) bool { return row.Origin.Span == b.Span && row.Placeholder })
}

// blockAt returns the block that has the line of an offset, or nil.
func (a *analysis) blockAt(offset int) *block {
	blocks := a.blocks()
	i := slices.IndexFunc(blocks, func(b block) bool { return wholeLines(a.file, b.Span).Contains(offset) })
	if i >= 0 {
		return &blocks[i]
	}
	return nil
}

// rowAt returns the row at an offset of the spec or of a file that it reads, or
// else the first on that line; or nil.
func (a *analysis) rowAt(file *source.File, offset int) (found *spec.Invariant) {
	line := file.Line(file.LineAt(offset))
	for _, b := range a.blocks() {
		for _, row := range b.rows() {
			origin := row.Origin
			switch {
			case origin.File != file:
			case origin.Span.Contains(offset):
				return row
			case overlap(origin.Span, line):
				found = cmp.Or(found, row)
			}
		}
	}
	return found
}

func wholeLines(file *source.File, span source.Span) source.Span {
	return source.Span{Start: file.Line(file.LineAt(span.Start)).Start, End: file.Line(file.LineAt(span.End)).End}
}

func overlap(a, b source.Span) bool { return a.Start <= b.End && b.Start <= a.End }

// view is an open spec, as a request sees it.
type view struct {
	*analysis
	*position.Mapper
}

// view returns the open spec at a URI, or nil.
func (s *snapshot) view(address uri.URI) *view {
	open := s.documents[nameOf(address)]
	if open == nil || !open.isSpec() {
		return nil
	}
	return &view{open.analysis(), s.places().in(open.file)}
}

// load returns a spec as the client has it, or else as the disk does.
func (s *snapshot) load(name string) (*analysis, error) {
	if !namesSpec(name) {
		return nil, fmt.Errorf("%s is not the source of a spec", name)
	}
	if open := s.documents[name]; open != nil {
		return open.analysis(), nil
	}
	if !onDisk(name) {
		return nil, fmt.Errorf("%q is neither open nor a file", name)
	}
	own := project.Stamps{}
	file, err := own.Read(name)
	if err != nil {
		return nil, err
	}
	a := analyze(file, s.inputsOf(name), nil)
	a.stamps[name] = own[name]
	return a, nil
}

// concerning returns an open file and the specs that it belongs to. A spec belongs to itself, and any other file to the open
// specs that read it. The file is nil if it is not open.
func (s *snapshot) concerning(address uri.URI) (*source.File, []*analysis) {
	open := s.documents[nameOf(address)]
	switch {
	case open == nil:
		return nil, nil
	case open.isSpec():
		return open.file, []*analysis{open.analysis()}
	}
	var readers []*analysis
	for _, spec := range s.specs() {
		if spec.analysis().reads(open.file.Name) {
			readers = append(readers, spec.analysis())
		}
	}
	return open.file, readers
}
