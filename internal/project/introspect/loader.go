package introspect

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"sync"

	"github.com/zsdl-lang/zsdl/grammar/source"
	"github.com/zsdl-lang/zsdl/internal/lang/outline"
	"github.com/zsdl-lang/zsdl/internal/project"
	"github.com/zsdl-lang/zsdl/internal/project/cheader"
	"github.com/zsdl-lang/zsdl/internal/runtime"
)

// Loader checks the names of many specs, each against libraries that are loaded for it alone. It is safe for concurrent use.
type Loader struct {
	pool *runtime.Pool
	// catalogues has the *Inspector that lists the installed libraries, for each place and family. Specs share those.
	catalogues sync.Map
	// inUse is read-locked by each Check, so that Close waits for those that were interrupted.
	inUse sync.RWMutex
}

// NewLoader starts no process. The caller must Close it.
func NewLoader() *Loader { return &Loader{pool: runtime.NewPool()} }

// Check runs the package's Check and the checks against a C header, and loads the spec's libraries as they are needed.
func (l *Loader) Check(ctx context.Context, checked *project.Loaded, environment runtime.Environment) []source.Diagnostic {
	l.inUse.RLock()
	defer l.inUse.RUnlock()
	own := map[Library]*Inspector{}
	defer func() {
		for _, n := range own {
			n.Rest()
		}
	}()
	dir := filepath.Dir(project.Absolute(checked.Path))
	newInspector := func(library Library) *Inspector {
		n := NewInspector(library, environment, dir)
		n.open = l.pool.Open
		return n
	}
	ask := func(ref Ref) (*outline.Outline, error) {
		if found, ok := Static(ref, checked.Spec.File, source.Read); ok {
			return found, nil
		}
		if slices.Contains(ref.Route, outline.Modules) {
			key := fmt.Sprintf("%s %q %#v", ref.Backend.Name, dir, environment)
			shared, _ := l.catalogues.LoadOrStore(key, newInspector(ref.Library))
			return shared.(*Inspector).Outline(ctx, ref.Route)
		}
		if own[ref.Library] == nil {
			own[ref.Library] = newInspector(ref.Library)
		}
		return own[ref.Library].Outline(ctx, ref.Route)
	}
	return append(wrongPrototypes(checked, dir, environment), Check(checked, ask, nil)...)
}

// wrongPrototypes checks a C spec against its `api_header`, or says why that cannot be read.
func wrongPrototypes(checked *project.Loaded, dir string, environment runtime.Environment) []source.Diagnostic {
	query, ok := cheader.QueryOf(checked.Spec, dir, environment.LibDirs)
	if !ok {
		return nil
	}
	header, err := cheader.Read(query, project.Stamps{})
	if err != nil {
		return cheader.Unread(checked, err)
	}
	return header.Check(checked)
}

// Close ends every process.
func (l *Loader) Close() {
	l.inUse.Lock()
	defer l.inUse.Unlock()
	for _, n := range l.catalogues.Range {
		n.(*Inspector).Rest()
	}
	l.pool.Close()
}
