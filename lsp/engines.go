package lsp

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/zsdl-lang/zsdl/internal/lang/kinds"
	"github.com/zsdl-lang/zsdl/internal/project"
	"github.com/zsdl-lang/zsdl/internal/project/typeengine"
)

const (
	// enginePatience is how long a request waits for a type engine before introspection answers alone.
	enginePatience = 2 * time.Second
	// engineLifetime is how long an idle engine keeps running.
	engineLifetime = 10 * time.Minute
	// mostCrashes is how many times an engine may crash before it is no longer restarted.
	mostCrashes = 3
)

// engines holds the type engines that are running.
type engines struct {
	// patience is enginePatience, unless a test shortens it.
	patience time.Duration
	// wanted wakes the goroutine that asks the engines for mistakes.
	wanted chan struct{}
	// mistakes has the latest *typeCheck of each open spec, by its name.
	mistakes sync.Map

	mu sync.Mutex
	// found caches the result of each search for an engine, until the disk is next polled.
	found   map[string]foundEngine
	running map[typeengine.Program]*runningEngine
	crashes map[typeengine.Program]int
}

type foundEngine struct {
	program typeengine.Program
	err     error
}

type runningEngine struct {
	*typeengine.Engine
	asked time.Time
	// stamps records the files of the local libraries that the engine has read. libraries is the set of those libraries.
	stamps    project.Stamps
	libraries map[string]bool
}

// engineSearch says where to look for a spec's engine. It ignores the settings in an untrusted workspace, which could have
// written them.
func (s *snapshot) engineSearch(a *analysis, family kinds.Family) typeengine.Search {
	search := typeengine.Search{Family: family, Dir: a.dir, Environment: s.environment(a), Workspace: s.folders,
		MayRunWorkspace: s.loadsLibraries() && a.configErr == nil, Bundled: s.initial.BundledEngines}
	if s.settings.Trusted {
		search.Setting = map[kinds.Family]string{kinds.Python: s.settings.Pyright, kinds.Node: s.settings.TypeScript}[family]
	}
	return search
}

// engineFor returns a spec's engine, and starts it if necessary. It returns nil if there is none.
func (s *server) engineFor(now *snapshot, a *analysis, family kinds.Family) *typeengine.Engine {
	if !now.settings.Types || !onDisk(a.dir) {
		return nil
	}
	running, err := s.engines.start(s.ctx, now.engineSearch(a, family), a)
	if err != nil && s.ctx.Err() == nil {
		s.logOnce(err.Error())
	}
	return running
}

func (e *engines) start(ctx context.Context, search typeengine.Search, a *analysis) (*typeengine.Engine, error) {
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.running == nil {
		e.found, e.running, e.crashes = map[string]foundEngine{}, map[typeengine.Program]*runningEngine{}, map[typeengine.Program]int{}
	}
	key := fmt.Sprintf("%#v", search)
	found, isKnown := e.found[key]
	if !isKnown {
		found.program, found.err = typeengine.Find(search)
		e.found[key] = found
	}
	if found.err != nil || ctx.Err() != nil {
		return nil, errors.Join(found.err, ctx.Err())
	}
	program := found.program
	last := e.running[program]
	if last != nil && last.HasStopped() {
		last.Close()
		delete(e.running, program)
		e.crashes[program]++
	}
	if e.crashes[program] >= mostCrashes {
		return nil, fmt.Errorf("%s keeps stopping, so types come from introspection alone until the server is restarted", program.Path)
	}
	if e.running[program] == nil {
		started, err := typeengine.Start(program)
		if err != nil {
			e.crashes[program]++
			return nil, err
		}
		e.running[program] = &runningEngine{Engine: started, stamps: project.Stamps{}, libraries: map[string]bool{}}
	}
	running, library := e.running[program], a.dir+" "+a.Spec.Library.Name
	if !running.libraries[library] {
		running.libraries[library] = true
		maps.Copy(running.stamps, project.LocalFiles(a.Spec, a.Spec.Library, search.Environment))
	}
	running.asked = time.Now()
	return running.Engine, nil
}

// tendEngines stops each engine that is idle, or that has read a local library which has since changed.
func (s *server) tendEngines() {
	e := &s.engines
	e.mu.Lock()
	defer e.mu.Unlock()
	clear(e.found)
	for program, running := range e.running {
		isOutdated := running.stamps.Outdated()
		if isOutdated {
			e.mistakes.Clear()
			s.publishSoon()
		}
		if isOutdated || time.Since(running.asked) > engineLifetime {
			running.Close()
			delete(e.running, program)
		}
	}
}

func (e *engines) close() {
	e.mu.Lock()
	defer e.mu.Unlock()
	for _, running := range e.running {
		running.Close()
	}
}

// engineReport gives an engine's version and path, or else what is wrong and how to fix it.
type engineReport struct {
	Name    string `json:"name"`
	Found   string `json:"found,omitzero"`
	Problem string `json:"problem,omitzero"`
}

// reportEngines starts both engines, as found from the folder of each open spec, and reports on them.
func (r *request) reportEngines(*ignored) ([]engineReport, error) {
	reports, tried := []engineReport{}, map[string]bool{}
	for _, spec := range r.specs() {
		a := spec.analysis()
		if tried[a.dir] || !r.settings.Types {
			continue
		}
		tried[a.dir] = true
		for _, family := range []kinds.Family{kinds.Python, kinds.Node} {
			found, err := typeengine.Probe(r.ctx, r.engineSearch(a, family))
			report := engineReport{Name: typeengine.Name(family), Found: found}
			if err != nil {
				report.Found, report.Problem = "", err.Error()
			}
			if !slices.Contains(reports, report) {
				reports = append(reports, report)
			}
		}
	}
	return reports, nil
}
