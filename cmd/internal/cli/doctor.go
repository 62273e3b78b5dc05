package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/zsdl-lang/zsdl/internal/base/parallel"
	"github.com/zsdl-lang/zsdl/internal/base/phrase"
	"github.com/zsdl-lang/zsdl/internal/lang/kinds"
	"github.com/zsdl-lang/zsdl/internal/lang/spec"
	"github.com/zsdl-lang/zsdl/internal/output/report"
	"github.com/zsdl-lang/zsdl/internal/project"
	"github.com/zsdl-lang/zsdl/internal/project/typeengine"
	"github.com/zsdl-lang/zsdl/internal/runtime"
	"github.com/zsdl-lang/zsdl/internal/runtime/gopackage"
	"github.com/zsdl-lang/zsdl/internal/search/synth"
)

type doctorCmd struct {
	Paths []string `arg:"" optional:"" name:"path" help:"Also look for the libraries of these specs, and fail if one is missing."`
	targetFlags
}

// probe is one thing that doctor looks for.
type probe struct {
	name string
	// needed is set if its absence is an error.
	needed bool
	look   func(context.Context) (found string, err error)
}

// probeResult is what a probe found.
type probeResult struct {
	probe
	found string
	err   error
}

func (c *doctorCmd) Run(a *app) error {
	settings, err := a.loader.SettingsIn(".")
	if err != nil {
		return err
	}
	probes := c.toolProbes(settings)
	if len(c.Paths) > 0 {
		probes = append(probes, c.specProbes(a.loadAll(c.Paths))...)
	}
	probeResults, err := parallel.Map(a.ctx, probes, func(p probe) probeResult {
		found, err := p.look(a.ctx)
		return probeResult{p, found, err}
	})
	if err != nil {
		return err
	}
	a.printf("zsdl %s, with %s", buildVersion(), cmp.Or(settings.Path, "no "+project.SettingsFile))
	width := 0
	for _, f := range probeResults {
		width = max(width, min(len(f.name), 32))
	}
	for _, f := range probeResults {
		status, color, text := "found", report.Green, f.found
		if f.err != nil {
			status, color, text = "broken", report.Red, f.err.Error()
		}
		if missing, ok := errors.AsType[*runtime.MissingError](f.err); ok {
			status, color = "missing", report.Yellow
			if !f.needed {
				text = missing.Advice
			}
		}
		if f.err != nil && f.needed {
			a.raise(exitTrouble)
		}
		line := strings.TrimSpace(fmt.Sprintf("%-*s  %s", width, f.name, text))
		fmt.Fprintf(a.stdout.text, "%s  %s\n", a.stdout.style.Paint(color, fmt.Sprintf("%-7s", status)), phrase.Visible(line))
	}
	return nil
}

// toolProbes returns probes for the interpreters, the solver, the type engines, and the C libraries that some kind is
// written for. An interpreter is needed only if it was asked for by name.
func (c *doctorCmd) toolProbes(settings *project.Settings) []probe {
	env := c.environment(settings)
	job := func(library spec.Library) runtime.Job {
		return runtime.Job{Spec: &spec.Spec{Name: library.Name, Library: library}, Environment: env}
	}
	probes := []probe{
		{"Python", env.Python != "", c.opener(job(spec.Library{Backend: kinds.PythonModule, Name: "sys"}), "executable.strip")},
		{"Node", env.Node != "", c.opener(job(spec.Library{Backend: kinds.NodeModule, Name: "node:process"}), "execPath.trim")},
		{"Go", false, func(context.Context) (string, error) { return gopackage.FindGo() }},
		{"Z3", false, synth.FindSolver},
	}
	for _, family := range []kinds.Family{kinds.Python, kinds.Node} {
		search := typeengine.Search{Family: family, Dir: project.Absolute("."), Environment: env, MayRunWorkspace: true}
		look := func(ctx context.Context) (string, error) { return typeengine.Probe(ctx, search) }
		probes = append(probes, probe{typeengine.Name(family), false, look})
	}
	for _, library := range []struct{ name, versionFunction string }{
		{"z", "zlibVersion"}, {"lz4", "LZ4_versionString"}, {"pcre2-8", ""}, {"crypto", ""},
	} {
		probes = append(probes, probe{"lib" + library.name, false,
			c.opener(job(spec.Library{Backend: kinds.Ctypes, Name: library.name, VersionFunction: library.versionFunction}), "")})
	}
	return probes
}

// specProbes returns one probe for each library that the specs name.
func (c *doctorCmd) specProbes(specs []*project.Loaded) []probe {
	var probes []probe
	seen := map[string]bool{}
	for _, l := range specs {
		if len(l.Spec.Problems) > 0 {
			probes = append(probes, probe{l.Path, true, func(context.Context) (string, error) { return "", l.Spec.Problems[0] }})
			continue
		}
		for _, library := range append([]spec.Library{l.Spec.Library}, l.Spec.Implementations...) {
			key := l.Settings.Root + library.String()
			if !seen[key] {
				seen[key] = true
				job := runtime.Job{Spec: l.Spec, Implementation: library.Label, Environment: c.environment(l.Settings)}
				probes = append(probes, probe{library.String(), true, c.opener(job, "")})
			}
		}
	}
	return probes
}

// opener returns a probe that loads a library as a run would, and reports its version. For an interpreter, locator
// names a function that returns its path.
func (c *doctorCmd) opener(job runtime.Job, locator string) func(context.Context) (string, error) {
	return func(ctx context.Context) (string, error) {
		session, err := runtime.Open(ctx, job, runtime.Options{Timeout: c.timeout()})
		if err != nil {
			return "", err
		}
		defer session.Close()
		found := session.Version(ctx)
		if locator != "" {
			answers, err := session.Ask(ctx, []runtime.Question{{Function: locator}})
			if err != nil {
				return "", err
			}
			found += fmt.Sprint(" at ", answers[0].Value)
		}
		return found, nil
	}
}
