// Package settings reads zsdl.toml, so that a program checks and runs a spec as the commands do.
package settings

import (
	"github.com/zsdl-lang/zsdl/internal/checker"
	"github.com/zsdl-lang/zsdl/internal/project"
	"github.com/zsdl-lang/zsdl/internal/runtime"
)

// For returns what the nearest zsdl.toml at or above a spec says, or the defaults if there is none.
// errors.As finds a mistake in that file as a source.Diagnostic.
func For(specPath string) (checker.Options, runtime.Environment, error) {
	found, err := new(project.Loader).SettingsFor(specPath)
	if err != nil {
		return checker.Options{}, runtime.Environment{}, err
	}
	return found.CheckerOptions(), found.Environment(), nil
}
