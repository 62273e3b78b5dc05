package cli

import (
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/zsdl-lang/zsdl/checker"
	"github.com/zsdl-lang/zsdl/compiler"
	"github.com/zsdl-lang/zsdl/grammar/source"
	"github.com/zsdl-lang/zsdl/internal/config"
	"github.com/zsdl-lang/zsdl/internal/spec"
	"github.com/zsdl-lang/zsdl/internal/workspace"
)

// stdinPath is the PATH that stands for standard input.
const stdinPath = "-"

// loaded is a spec with the settings that apply to it.
type loaded struct {
	path   string
	config *config.Config
	*checker.Result
	// options are those that it was checked with.
	options checker.Options
}

// isIncomplete reports whether the file may hold invariants that Spec lacks.
func (l *loaded) isIncomplete() bool {
	return l.HasSyntaxErrors() || slices.ContainsFunc(l.Spec.Invariants, func(inv *spec.Invariant) bool { return inv.Placeholder })
}

// findSources returns the source files that PATH arguments name. A path that
// cannot be read is reported and costs no other.
func (a *app) findSources(paths []string) []string {
	return a.find(paths, workspace.SourceExtension)
}

// findSpecs is findSources with compiled specs too, less those in a folder that
// also holds their source, such as a project with its `_build`.
func (a *app) findSpecs(paths []string) []string {
	files := a.find(paths, workspace.SourceExtension, workspace.CompiledExtension)
	if len(files) < 2 {
		return files
	}
	named, sources := map[string]bool{}, map[string][]string{}
	for _, path := range paths {
		named[path] = true
	}
	for _, file := range files {
		if !named[file] && !isCompiled(file) {
			name := compiler.OutputName(file)
			sources[name] = append(sources[name], file)
		}
	}
	return slices.DeleteFunc(files, func(file string) bool {
		return !named[file] && slices.ContainsFunc(sources[filepath.Base(file)], func(sourceFile string) bool {
			return slices.ContainsFunc(paths, func(folder string) bool { return isUnder(folder, file) && isUnder(folder, sourceFile) })
		})
	})
}

func isUnder(folder, path string) bool {
	relative, err := filepath.Rel(folder, path)
	return err == nil && filepath.IsLocal(relative)
}

func isCompiled(path string) bool { return strings.EqualFold(filepath.Ext(path), ".json") }

func (a *app) find(paths []string, extensions ...string) []string {
	files, err := workspace.Find(paths, extensions...)
	if err == nil && len(files) == 0 {
		err = fmt.Errorf("found no *%s files in %s", strings.Join(extensions, " or *"), listed(paths))
	}
	a.fail(err)
	return files
}

// read returns a file's text and the settings that apply to it.
func (a *app) read(path string) (*source.File, *config.Config, error) {
	settings, err := a.configs.For(path)
	if err != nil {
		return nil, nil, err
	}
	file, err := readFile(path)
	return file, settings, err
}

func readFile(path string) (*source.File, error) {
	file, err := source.Read(path)
	if err != nil {
		return nil, fmt.Errorf("cannot read %s: %w", path, cause(err))
	}
	return file, nil
}

func (a *app) readStdin() (*source.File, error) {
	// Twice the limit of a file is enough for source.New to refuse it.
	raw, err := io.ReadAll(io.LimitReader(a.stdin, 128<<20))
	if err != nil {
		return nil, fmt.Errorf("cannot read standard input: %w", cause(err))
	}
	return source.New("<stdin>", raw), nil
}

// load reads and checks a spec. adjust lets flags win over the settings.
func (a *app) load(path string, adjust func(*checker.Options)) (*loaded, error) {
	file, settings, err := a.read(path)
	if err != nil {
		return nil, err
	}
	options := settings.CheckerOptions()
	if adjust != nil {
		adjust(&options)
	}
	return &loaded{path, settings, checker.Check(file, options), options}, nil
}

// loadOne reads and checks a spec by its project's settings.
func (a *app) loadOne(path string) (*loaded, error) {
	return interruptible(a.ctx, func() (*loaded, error) { return a.load(path, nil) })
}

// loadAll is loadOne for each spec that PATH arguments name. It reports those
// that cannot be read, and leaves them out.
func (a *app) loadAll(paths []string) []*loaded {
	type attempt struct {
		spec *loaded
		err  error
	}
	attempts, err := inParallel(a.ctx, a.findSpecs(paths), func(path string) attempt {
		l, err := a.load(path, nil)
		return attempt{l, err}
	})
	var specs []*loaded
	for _, tried := range attempts {
		if err = errors.Join(err, tried.err); tried.spec != nil {
			specs = append(specs, tried.spec)
		}
	}
	a.fail(err)
	return specs
}

// withSeverity returns the diagnostics of one severity.
func withSeverity(diagnostics []source.Diagnostic, severity source.Severity) []source.Diagnostic {
	var matching []source.Diagnostic
	for _, d := range diagnostics {
		if d.Severity == severity {
			matching = append(matching, d)
		}
	}
	return matching
}

// idFlag chooses the form of table rows' ids.
type idFlag struct {
	QualifiedIDs *bool `name:"qualified-ids" negatable:"" help:"Put the spec's name before each row's id, as the Theseus tools do."`
}

func (f idFlag) adjust(options *checker.Options) {
	if f.QualifiedIDs != nil {
		options.QualifiedIDs = *f.QualifiedIDs
	}
}
