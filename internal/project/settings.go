package project

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"syscall"

	"github.com/zsdl-lang/zsdl/grammar/source"
	"github.com/zsdl-lang/zsdl/internal/base/atomicfile"
	"github.com/zsdl-lang/zsdl/internal/checker"
	"github.com/zsdl-lang/zsdl/internal/runtime"
)

// SettingsFile is the name of the settings file.
const SettingsFile = "zsdl.toml"

// Settings holds the settings that apply to a spec. It is never changed once read.
type Settings struct {
	// Path is the settings file, or "" where there is none.
	Path string
	// Root is the folder of the settings file, or else the working directory. It is absolute, and the paths below have
	// been resolved against it.
	Root         string
	QualifiedIDs bool
	OutDir       string
	// Python and Node are paths, or names to look up on PATH.
	Python, Node string
	LibDirs      []string
	// AllowWrite, PassEnv and Unconfined loosen the confinement of searches and introspection.
	AllowWrite, PassEnv []string
	Unconfined          bool
	Rules               map[string]source.Severity
}

// CheckerOptions returns the settings that the checker takes.
func (c *Settings) CheckerOptions() checker.Options {
	return checker.Options{QualifiedIDs: c.QualifiedIDs, Rules: c.Rules}
}

// Environment returns the settings that the runtime takes.
func (c *Settings) Environment() runtime.Environment {
	return runtime.Environment{Python: c.Python, Node: c.Node, LibDirs: c.LibDirs, Root: c.Root,
		AllowWrite: c.AllowWrite, PassEnv: c.PassEnv, Unconfined: c.Unconfined}
}

// Overrides holds flags or an editor's settings, which take precedence over zsdl.toml.
type Overrides struct {
	Python, Node        string
	LibDirs             []string
	AllowWrite, PassEnv []string
	Unconfined          bool
}

// Apply returns env with the overrides applied. Their relative paths are resolved against base.
func (o Overrides) Apply(env runtime.Environment, base string) runtime.Environment {
	var folders []string
	for _, folder := range o.LibDirs {
		folders = append(folders, resolve(base, folder))
	}
	env.Python, env.Node = cmp.Or(resolveProgram(base, o.Python), env.Python), cmp.Or(resolveProgram(base, o.Node), env.Node)
	env.LibDirs = append(folders, env.LibDirs...)
	env.AllowWrite = slices.Clone(env.AllowWrite)
	for _, folder := range o.AllowWrite {
		env.AllowWrite = append(env.AllowWrite, resolve(base, folder))
	}
	env.PassEnv, env.Unconfined = slices.Concat(env.PassEnv, o.PassEnv), env.Unconfined || o.Unconfined
	return env
}

// resolve makes a path absolute, so that it stays valid when a target runs in another folder.
func resolve(base, path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return Absolute(filepath.Join(base, path))
}

// resolveProgram leaves a bare name for PATH to resolve, as a shell does.
func resolveProgram(base, program string) string {
	if program == "" || filepath.Base(program) == program {
		return program
	}
	return resolve(base, program)
}

// InvalidSettings is the error for a settings file with mistakes. It holds them all.
type InvalidSettings struct {
	Diagnostics []source.Diagnostic
}

func (e *InvalidSettings) Error() string { return errors.Join(e.Unwrap()...).Error() }

// Unwrap lets errors.As find the first mistake as a source.Diagnostic.
func (e *InvalidSettings) Unwrap() []error {
	errs := make([]error, len(e.Diagnostics))
	for i, d := range e.Diagnostics {
		errs[i] = d
	}
	return errs
}

type lookup struct {
	settings *Settings
	err      error
}

// SettingsFor returns the settings in the nearest file at or above a spec, or the defaults.
func (c *Loader) SettingsFor(specPath string) (*Settings, error) {
	return c.SettingsIn(filepath.Dir(specPath))
}

// SettingsIn returns the settings that apply in a folder.
func (c *Loader) SettingsIn(folder string) (*Settings, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.folders == nil {
		workDir, err := os.Getwd()
		if err != nil {
			return nil, fmt.Errorf("cannot find the working directory: %w", err)
		}
		c.workDir, c.folders = workDir, map[string]lookup{}
	}
	found, ok := c.folders[folder]
	if !ok {
		absolute, err := filepath.Abs(folder)
		if err != nil {
			return nil, err
		}
		found = c.nearest(absolute)
		c.folders[folder] = found
	}
	return found.settings, found.err
}

func (c *Loader) nearest(folder string) lookup {
	if found, ok := c.folders[folder]; ok {
		return found
	}
	var found lookup
	path := filepath.Join(folder, SettingsFile)
	file, err := atomicfile.Read(path)
	switch {
	case err == nil:
		found.settings, found.err = ParseSettings(file)
	case !isAbsent(path, err):
		found.err = fmt.Errorf("cannot read %s: %w", path, errors.Unwrap(err))
	case filepath.Dir(folder) == folder:
		found.settings = &Settings{Root: c.workDir}
	default:
		found = c.nearest(filepath.Dir(folder))
	}
	c.folders[folder] = found
	return found
}

// isAbsent reports whether a read failed because there is no settings file or its folder is inaccessible, as opposed to
// a file that exists and cannot be read.
func isAbsent(path string, readErr error) bool {
	if !errors.Is(readErr, fs.ErrNotExist) && !errors.Is(readErr, fs.ErrPermission) && !errors.Is(readErr, syscall.ENOTDIR) {
		return false
	}
	_, err := os.Lstat(path)
	return err != nil
}
