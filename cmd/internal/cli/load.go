package cli

import (
	"errors"
	"fmt"
	"io"

	"github.com/zsdl-lang/zsdl/grammar/source"
	"github.com/zsdl-lang/zsdl/internal/base/atomicfile"
	"github.com/zsdl-lang/zsdl/internal/base/parallel"
	"github.com/zsdl-lang/zsdl/internal/checker"
	"github.com/zsdl-lang/zsdl/internal/project"
)

// stdinPath is the PATH that stands for standard input.
const stdinPath = "-"

// findSources returns the source files that PATH arguments name, and findSpecs includes compiled ones too. A path that
// cannot be read is reported, and the others are still used.
func (a *app) findSources(paths []string) []string { return a.found(project.FindSources(paths)) }
func (a *app) findSpecs(paths []string) []string   { return a.found(project.FindSpecs(paths)) }

func (a *app) found(files []string, err error) []string {
	a.fail(err)
	return files
}

func (a *app) readStdin() (*source.File, error) {
	// Read twice the limit on a file's size, so that source.New sees and refuses one that is too large.
	raw, err := io.ReadAll(io.LimitReader(a.stdin, 128<<20))
	if err != nil {
		return nil, fmt.Errorf("cannot read standard input: %w", atomicfile.Cause(err))
	}
	return source.New("<stdin>", raw), nil
}

// loadOne reads and checks a spec by its project's settings.
func (a *app) loadOne(path string) (*project.Loaded, error) {
	return parallel.Interruptible(a.ctx, func() (*project.Loaded, error) { return a.loader.Load(path, nil) })
}

// loadAll is loadOne for each spec that PATH arguments name. It reports those
// that cannot be read, and leaves them out.
func (a *app) loadAll(paths []string) []*project.Loaded {
	type attempt struct {
		spec *project.Loaded
		err  error
	}
	attempts, err := parallel.Map(a.ctx, a.findSpecs(paths), func(path string) attempt {
		l, err := a.loader.Load(path, nil)
		return attempt{l, err}
	})
	var specs []*project.Loaded
	for _, tried := range attempts {
		err = errors.Join(err, tried.err)
		if tried.spec != nil {
			specs = append(specs, tried.spec)
		}
	}
	a.fail(err)
	return specs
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
