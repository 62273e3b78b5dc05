// Package config reads zsdl.toml, the optional settings of a project.
package config

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"sync"
	"syscall"

	"github.com/zsdl-lang/zsdl/checker"
	"github.com/zsdl-lang/zsdl/grammar/source"
	"github.com/zsdl-lang/zsdl/runtime"
)

// FileName is the name of the settings file.
const FileName = "zsdl.toml"

// Config is the settings that apply to a spec. It is never changed once read.
type Config struct {
	// Path is the settings file, or "" where there is none.
	Path string
	// Root is the file's folder, or else the working directory. It is absolute,
	// and so is every path below that the file gives relative to it.
	Root         string
	QualifiedIDs bool
	OutDir       string
	// Python and Node are paths, or names to look up on PATH.
	Python, Node string
	LibDirs      []string
	Rules        map[string]source.Severity
}

// CheckerOptions returns the settings that the checker takes.
func (c *Config) CheckerOptions() checker.Options {
	return checker.Options{QualifiedIDs: c.QualifiedIDs, Rules: c.Rules}
}

// Environment returns the settings that the runtime takes.
func (c *Config) Environment() runtime.Environment {
	return runtime.Environment{Python: c.Python, Node: c.Node, LibDirs: c.LibDirs, Root: c.Root}
}

// Invalid is the error for a settings file with mistakes. It holds them all.
type Invalid struct {
	Diagnostics []source.Diagnostic
}

func (e *Invalid) Error() string { return errors.Join(e.Unwrap()...).Error() }

// Unwrap lets errors.As find the first mistake as a source.Diagnostic.
func (e *Invalid) Unwrap() []error {
	errs := make([]error, len(e.Diagnostics))
	for i, d := range e.Diagnostics {
		errs[i] = d
	}
	return errs
}

// For returns the settings in the nearest file at or above a spec, or the defaults.
func For(specPath string) (*Config, error) { return new(Cache).For(specPath) }

// Cache looks in each folder once, and gives all specs of a project the same
// *Config or the same error. Its zero value is ready, and safe for concurrent use.
type Cache struct {
	mu      sync.Mutex
	workDir string
	folders map[string]lookup
}

type lookup struct {
	config *Config
	err    error
}

// For is the function For, with the cache.
func (c *Cache) For(specPath string) (*Config, error) { return c.In(filepath.Dir(specPath)) }

// In returns the settings that apply in a folder.
func (c *Cache) In(folder string) (*Config, error) {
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
	return found.config, found.err
}

func (c *Cache) nearest(folder string) lookup {
	if found, ok := c.folders[folder]; ok {
		return found
	}
	var found lookup
	path := filepath.Join(folder, FileName)
	switch file, err := source.Read(path); {
	case err == nil:
		found.config, found.err = Parse(file)
	case !isAbsent(path, err):
		found.err = fmt.Errorf("cannot read %s: %w", path, errors.Unwrap(err))
	case filepath.Dir(folder) == folder:
		found.config = &Config{Root: c.workDir}
	default:
		found = c.nearest(filepath.Dir(folder))
	}
	c.folders[folder] = found
	return found
}

// isAbsent tells a folder with no settings file, or one that is closed to us,
// from a settings file that is there and cannot be read.
func isAbsent(path string, readErr error) bool {
	if !errors.Is(readErr, fs.ErrNotExist) && !errors.Is(readErr, fs.ErrPermission) && !errors.Is(readErr, syscall.ENOTDIR) {
		return false
	}
	_, err := os.Lstat(path)
	return err != nil
}
