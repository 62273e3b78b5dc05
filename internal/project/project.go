// Package project is what the commands, the language server and zsdltest share:
// it reads zsdl.toml, and finds, loads, selects, runs, watches and rewrites specs.
package project

import (
	"fmt"
	"path/filepath"
	"slices"
	"sync"

	"github.com/zsdl-lang/zsdl/grammar/source"
	"github.com/zsdl-lang/zsdl/internal/base/atomicfile"
	"github.com/zsdl-lang/zsdl/internal/checker"
	"github.com/zsdl-lang/zsdl/internal/lang/spec"
)

// Loader loads specs, each with its nearest settings file. Lookups are cached, so all the specs of a project get the
// same *Settings or the same error. The zero value is ready to use, and is safe for concurrent use.
type Loader struct {
	mu      sync.Mutex
	workDir string
	folders map[string]lookup
}

// Loaded is a checked spec, with the settings that apply to it.
type Loaded struct {
	*checker.Result
	Path     string
	Settings *Settings
	// Options holds the options that it was checked with.
	Options checker.Options
}

// Load reads and checks a spec. adjust, unless nil, can override the options that the settings give.
func (c *Loader) Load(path string, adjust func(*checker.Options)) (*Loaded, error) {
	settings, err := c.SettingsFor(path)
	if err != nil {
		return nil, err
	}
	file, err := ReadFile(path)
	if err != nil {
		return nil, err
	}
	return Check(file, settings, adjust), nil
}

// Check is like Load, for a file that has already been read.
func Check(file *source.File, settings *Settings, adjust func(*checker.Options)) *Loaded {
	options := settings.CheckerOptions()
	if adjust != nil {
		adjust(&options)
	}
	return &Loaded{checker.Check(file, options), file.Name, settings, options}
}

// ReadFile is source.Read with an error that a user can read.
func ReadFile(path string) (*source.File, error) {
	file, err := source.Read(path)
	if err != nil {
		return nil, fmt.Errorf("cannot read %s: %w", path, atomicfile.Cause(err))
	}
	return file, nil
}

// IsIncomplete reports whether the file may hold invariants that Spec lacks.
func (s *Loaded) IsIncomplete() bool {
	return s.HasSyntaxErrors() || slices.ContainsFunc(s.Spec.Invariants, func(inv *spec.Invariant) bool { return inv.Placeholder })
}

// Inputs returns the files that running the spec is known to read. Some may not exist.
func (s *Loaded) Inputs() []string {
	inputs := append([]string{s.Path}, s.Reads...)
	if s.Settings != nil {
		inputs = append(inputs, s.Settings.Path)
	}
	for _, library := range append([]spec.Library{s.Spec.Library}, s.Spec.Implementations...) {
		for _, file := range []string{library.Name, library.Name + ".py"} {
			inputs = append(inputs, file, filepath.Join(filepath.Dir(s.Path), file))
		}
	}
	return inputs
}

// Errors returns the diagnostics that are errors.
func (s *Loaded) Errors() []source.Diagnostic { return WithSeverity(s.Diagnostics, source.Error) }

// WithSeverity returns the diagnostics of one severity.
func WithSeverity(diagnostics []source.Diagnostic, severity source.Severity) []source.Diagnostic {
	var matching []source.Diagnostic
	for _, d := range diagnostics {
		if d.Severity == severity {
			matching = append(matching, d)
		}
	}
	return matching
}
