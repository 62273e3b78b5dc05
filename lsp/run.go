package lsp

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/zsdl-lang/zsdl/internal/project"
	"github.com/zsdl-lang/zsdl/internal/runtime"
)

// reportInterval is how long results are gathered before the client gets them.
const reportInterval = 50 * time.Millisecond

var errUntrusted = errors.New("nothing runs in a workspace that is not trusted")

// run is a run in progress.
type run struct {
	number int64
	token  protocol.ProgressToken
	cancel context.CancelFunc
	// ids holds what it runs, by the spec's name.
	ids map[string]map[string]bool
}

type summary struct {
	tally
	Message  string    `json:"message"`
	Problems []problem `json:"problems"`
}

// problem says why a spec could not run.
type problem struct {
	URI     uri.URI `json:"uri"`
	Message string  `json:"message"`
}

// run runs the selections to their end. It hands results to stream, if that is
// not nil, as they come.
func (r *request) run(params runParams, stream func([]result)) (*summary, error) {
	if !r.settings.Trusted {
		return nil, errUntrusted
	}
	ended, token := &summary{}, params.WorkDoneToken
	targets, err := r.runnable(params, ended)
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithCancel(r.ctx)
	defer cancel()
	active := r.server.beginRun(targets, token, cancel)
	g := &gatherer{targets: targets, run: active.number, stream: stream, places: r.places(), outcomes: make([][]outcome, len(targets))}
	defer func() { r.server.endRun(active, g) }()

	g.progress = r.beginProgress(ctx, active.token, token != nil, targets)
	specs, err := r.execute(ctx, g, params)
	if err != nil {
		g.progress.end("cancelled")
		return nil, err
	}
	for i, ran := range specs {
		for _, warning := range ran.Warnings {
			r.server.warnOnce(warning)
		}
		if ran.Err != nil {
			ended.cannotRun(r.uriOf(targets[i].file.Name), ran.Err)
			g.broken = append(g.broken, targets[i])
		}
	}
	ended.tally, ended.Message = g.tally, g.tally.String()
	g.progress.end(ended.Message)
	return ended, nil
}

// runnable returns what the selections stand for, and notes what cannot run.
func (r *request) runnable(params runParams, ended *summary) ([]target, error) {
	if len(params.Selections) == 0 {
		return nil, invalidParams("there is nothing to run")
	}
	var runnable []target
	for _, chosen := range params.Selections {
		targets, err := r.targets(chosen)
		if err != nil {
			return nil, err
		}
		for _, t := range targets {
			address := r.uriOf(t.file.Name)
			switch {
			case t.configErr != nil:
				ended.cannotRun(address, t.configErr)
			case len(t.invariants) == 0:
				ended.cannotRun(address, errors.New("no invariant is selected"))
			case t.unsavedModel() != "":
				ended.cannotRun(address, fmt.Errorf("save %s first; a model runs as it is on disk", t.unsavedModel()))
			default:
				t.library = new(project.LocalFiles(t.Spec, t.chosenLibrary(), r.environment(t.analysis)))
				runnable = append(runnable, t)
				continue
			}
			if params.Follow {
				r.server.following.note(address, t.analysis, nil, runtime.SpecResult{}, time.Now())
			}
		}
	}
	return runnable, r.ctx.Err()
}

func (s *summary) cannotRun(spec uri.URI, cause error) {
	s.Problems = append(s.Problems, problem{spec, fmt.Sprintf("%s cannot run: %v", filepath.Base(nameOf(spec)), cause)})
}

func (r *request) execute(ctx context.Context, g *gatherer, params runParams) ([]runtime.SpecResult, error) {
	jobs := make([]runtime.Job, len(g.targets))
	for i, t := range g.targets {
		jobs[i] = runtime.Job{Spec: t.Spec, Invariants: t.invariants, Implementation: t.implementation, Environment: r.environment(t.analysis)}
	}
	defer g.report()
	options, started := runtime.Options{OnResult: g.add, Confirm: mostAcceptable, Follow: params.Follow, KeepOutput: true}, time.Now()
	if params.Debug {
		options.Debugger = r.debugger(params.Token)
	}
	if params.Follow {
		options.OnSpec = func(i int, ran runtime.SpecResult) {
			t := g.targets[i]
			r.server.following.note(r.uriOf(t.file.Name), t.analysis, &jobs[i], ran, started)
		}
	}
	return runtime.Run(ctx, jobs, options)
}

// environment says what a spec runs against. The client's settings rank above
// zsdl.toml, as flags do.
func (s *snapshot) environment(a *analysis) runtime.Environment {
	environment := a.Settings.Environment()
	if a.Settings.Path == "" {
		environment.Root = cmp.Or(s.folderOf(a.file.Name), a.dir)
	}
	environment.Dir = environment.Root
	return project.Overrides{Python: s.settings.Python, Node: s.settings.Node,
		LibDirs: s.settings.LibDirs}.Apply(environment, environment.Root)
}

func (s *server) beginRun(targets []target, token protocol.ProgressToken, cancel context.CancelFunc) *run {
	active := &run{number: s.runCount.Add(1), token: token, cancel: cancel, ids: map[string]map[string]bool{}}
	if token == nil {
		active.token = protocol.String(fmt.Sprintf("zsdl-run-%d", active.number))
	}
	for _, t := range targets {
		if active.ids[t.file.Name] == nil {
			active.ids[t.file.Name] = map[string]bool{}
		}
		for _, invariant := range t.invariants {
			active.ids[t.file.Name][invariant.ID] = true
		}
	}
	s.update(func(next *snapshot) {
		next.runs = append(slices.Clip(next.runs), active)
		if next.closing {
			cancel()
		}
	})
	s.refreshLenses()
	return active
}

// endRun keeps what a run found, even if it was cancelled, and publishes that
// before the run's request is answered.
func (s *server) endRun(active *run, g *gatherer) {
	s.update(func(next *snapshot) {
		next.runs = slices.DeleteFunc(slices.Clone(next.runs), func(other *run) bool { return other == active })
		for _, t := range g.broken {
			next.forget(t.file.Name, func(o outcome) bool { return o.implementation == t.implementation && o.run < active.number })
		}
		for i, t := range g.targets {
			if next.documents[t.file.Name] != nil {
				next.record(t.analysis, g.outcomes[i])
			}
		}
	})
	s.publish()
	s.refreshLenses()
}

func (s *server) cancelRuns(chosen func(*run) bool) {
	for _, active := range s.snapshot().runs {
		if chosen(active) {
			active.cancel()
		}
	}
}

func (s *server) cancelProgress(params *protocol.WorkDoneProgressCancelParams) error {
	s.cancelRuns(func(active *run) bool { return active.token == params.Token })
	return nil
}

// gatherer takes a run's results and reports them in batches, so that a long
// table does not cost a message a row.
type gatherer struct {
	targets  []target
	run      int64
	stream   func([]result)
	progress *progress
	// broken holds the targets whose library did not load. Their earlier results are dropped.
	broken []target

	mu       sync.Mutex
	places   places
	outcomes [][]outcome
	tally    tally
	batch    []result
	// due is nil when everything has been reported.
	due *time.Timer
}

func (g *gatherer) add(job int, ended runtime.Result) {
	t := g.targets[job]
	o := newOutcome(ended, t, g.run)
	g.mu.Lock()
	defer g.mu.Unlock()
	g.outcomes[job] = append(g.outcomes[job], o)
	g.tally.add(o)
	if g.stream != nil {
		g.batch = append(g.batch, g.places.result(t.analysis, o))
	}
	if g.due == nil {
		g.due = time.AfterFunc(reportInterval, g.report)
	}
}

func (g *gatherer) report() {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.due == nil {
		return
	}
	g.due.Stop()
	if g.stream != nil {
		g.stream(g.batch)
	}
	g.progress.report(g.tally)
	g.due, g.batch = nil, nil
}
