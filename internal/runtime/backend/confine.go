package backend

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/zsdl-lang/zsdl/internal/base/process"
	"github.com/zsdl-lang/zsdl/internal/lang/plan"
)

// WorkingDir returns the folder that the target works in.
func (t Target) WorkingDir() string { return cmp.Or(t.WorkDir, t.Dir) }

// NeedsGuard reports whether the target is confined on a system that cannot tell us what it denied. The Python and Node
// workers then check the library's calls from inside the process.
func (t Target) NeedsGuard() bool {
	return t.Confinement != nil && !t.Unconfined && t.Confinement.Level != process.Supervised
}

// DeniedLoadError reports that confinement denied a library something that it needed while loading.
type DeniedLoadError struct {
	Denial *process.Denial
	// Err is how loading failed, or nil if the library went on without what it was denied.
	Err error
}

func (e *DeniedLoadError) Error() string {
	message := fmt.Sprintf("the library runs confined here, and while loading it %s; %s", e.Denial, Remedy(e.Denial))
	if e.Err != nil {
		return fmt.Sprintf("%s. Without it, %v", message, e.Err)
	}
	return message
}

// ExplainDenials adds the last denial, as the likely cause, to the error of a library that did not load.
func ExplainDenials(err error, denials []*process.Denial) error {
	_, isMissing := errors.AsType[*MissingError](err)
	if len(denials) == 0 || isMissing {
		return err
	}
	return &DeniedLoadError{Denial: denials[len(denials)-1], Err: err}
}

// CheckDenials returns an error if a library loaded, but was denied something that could change its answers.
func CheckDenials(denials []*process.Denial) error {
	i := slices.IndexFunc(denials, func(d *process.Denial) bool { return d.Update })
	if i < 0 {
		return nil
	}
	return &DeniedLoadError{Denial: denials[i]}
}

// Remedy names the option that would allow what was denied.
func Remedy(denial *process.Denial) string {
	if denial.Path == "" {
		return "--unconfined, or `unconfined = true` in zsdl.toml, allows that"
	}
	folder := filepath.Dir(denial.Path)
	for folder != filepath.Dir(folder) {
		if _, err := os.Stat(folder); err == nil {
			break
		}
		folder = filepath.Dir(folder)
	}
	return fmt.Sprintf("--allow-write %s, or `allow_write` in zsdl.toml, allows that", folder)
}

// DeniedFault converts a denial into the fault that ends a plan.
func DeniedFault(denial *process.Denial) *plan.Fault {
	return &plan.Fault{Cause: plan.Denied, Step: -1, Message: "a call " + denial.String(), DeniedPath: denial.Path}
}
