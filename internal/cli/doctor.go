package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"strings"
	"time"

	"github.com/zsdl-lang/zsdl/internal/config"
	"github.com/zsdl-lang/zsdl/internal/kinds"
	"github.com/zsdl-lang/zsdl/internal/report"
	"github.com/zsdl-lang/zsdl/internal/spec"
	"github.com/zsdl-lang/zsdl/runtime"
)

type doctorCmd struct {
	Paths []string `arg:"" optional:"" name:"path" help:"Also look for the libraries of these specs, and fail if one is missing."`
	targetFlags
}

// probe is one thing that doctor looks for.
type probe struct {
	name string
	// needed makes its absence an error.
	needed bool
	look   func(context.Context) (found string, err error)
}

// finding is what a probe found.
type finding struct {
	probe
	found string
	err   error
}

func (c *doctorCmd) Run(a *app) error {
	settings, err := a.configs.In(".")
	if err != nil {
		return err
	}
	probes := c.toolProbes(settings)
	if len(c.Paths) > 0 {
		probes = append(probes, c.specProbes(a.loadAll(c.Paths))...)
	}
	findings, err := inParallel(a.ctx, probes, func(p probe) finding {
		found, err := p.look(a.ctx)
		return finding{p, found, err}
	})
	if err != nil {
		return err
	}
	a.printf("zsdl %s, with %s", buildVersion(), cmp.Or(settings.Path, "no "+config.FileName))
	width := 0
	for _, f := range findings {
		width = max(width, min(len(f.name), 32))
	}
	for _, f := range findings {
		status, color, text := "found", report.Green, f.found
		if f.err != nil {
			status, color, text = "broken", report.Red, f.err.Error()
		}
		if missing, ok := errors.AsType[*runtime.MissingError](f.err); ok {
			if status, color = "missing", report.Yellow; !f.needed {
				text = missing.Advice
			}
		}
		if f.err != nil && f.needed {
			a.raise(exitTrouble)
		}
		line := strings.TrimSpace(fmt.Sprintf("%-*s  %s", width, f.name, text))
		fmt.Fprintf(a.stdout.text, "%s  %s\n", a.stdout.style.Paint(color, fmt.Sprintf("%-7s", status)), report.Visible(line))
	}
	return nil
}

// toolProbes looks for the interpreters, the solver, and the C libraries that
// some kind is about. An interpreter is needed only if it was asked for by name.
func (c *doctorCmd) toolProbes(settings *config.Config) []probe {
	env := c.environment(settings)
	job := func(library spec.Library) runtime.Job {
		return runtime.Job{Spec: &spec.Spec{Name: library.Name, Library: library}, Environment: env}
	}
	probes := []probe{
		{"Python", env.Python != "", c.opener(job(spec.Library{Backend: kinds.PythonModule, Name: "sys"}), "executable.strip")},
		{"Node", env.Node != "", c.opener(job(spec.Library{Backend: kinds.NodeModule, Name: "node:process"}), "execPath.trim")},
		{"Z3", false, findSolver},
	}
	for _, library := range []struct{ name, versionFunction string }{
		{"z", "zlibVersion"}, {"lz4", "LZ4_versionString"}, {"pcre2-8", ""}, {"crypto", ""},
	} {
		probes = append(probes, probe{"lib" + library.name, false,
			c.opener(job(spec.Library{Backend: kinds.Ctypes, Name: library.name, VersionFunction: library.versionFunction}), "")})
	}
	return probes
}

// specProbes looks once for each library that the specs name.
func (c *doctorCmd) specProbes(specs []*loaded) []probe {
	var probes []probe
	seen := map[string]bool{}
	for _, l := range specs {
		if len(l.Spec.Problems) > 0 {
			probes = append(probes, probe{l.path, true, func(context.Context) (string, error) { return "", l.Spec.Problems[0] }})
			continue
		}
		for _, library := range append([]spec.Library{l.Spec.Library}, l.Spec.Implementations...) {
			if key := l.config.Root + library.String(); !seen[key] {
				seen[key] = true
				job := runtime.Job{Spec: l.Spec, Implementation: library.Label, Environment: c.environment(l.config)}
				probes = append(probes, probe{library.String(), true, c.opener(job, "")})
			}
		}
	}
	return probes
}

// opener loads a library as a run would, and gives its version. An interpreter
// is also asked where it is, by calling locator.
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

func findSolver(ctx context.Context) (string, error) {
	path, err := exec.LookPath("z3")
	if err != nil {
		return "", &runtime.MissingError{What: "Z3", Where: "PATH", Advice: "Only `zsdl synth` uses it; install the package z3."}
	}
	ctx, cancel := context.WithTimeout(ctx, 10*time.Second)
	defer cancel()
	output, err := exec.CommandContext(ctx, path, "--version").Output()
	if err != nil {
		return "", fmt.Errorf("%s --version: %w", path, err)
	}
	number, _, _ := strings.Cut(strings.TrimPrefix(strings.TrimSpace(string(output)), "Z3 version "), " ")
	return number + " at " + path, nil
}
