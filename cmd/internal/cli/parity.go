package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/zsdl-lang/zsdl/grammar/source"
	"github.com/zsdl-lang/zsdl/internal/base/phrase"
	"github.com/zsdl-lang/zsdl/internal/lang/rewrite"
	"github.com/zsdl-lang/zsdl/internal/lang/spec"
	"github.com/zsdl-lang/zsdl/internal/output/report"
	"github.com/zsdl-lang/zsdl/internal/project"
	"github.com/zsdl-lang/zsdl/internal/project/update"
	"github.com/zsdl-lang/zsdl/internal/runtime"
	"github.com/zsdl-lang/zsdl/internal/search/parity"
)

// portLabel is the implementation that a port given as a backend becomes.
const portLabel = "port"

type parityCmd struct {
	Original   string   `arg:"" help:"A backend such as 'python_module(shlex)', or a spec."`
	Port       string   `arg:"" help:"A backend, or one of the spec's implementations."`
	Function   []string `placeholder:"NAME" sep:"none" help:"Only this function, class or Class.method. Repeatable."`
	Seed       uint64   `placeholder:"N" help:"Try other inputs."`
	Time       seconds  `placeholder:"S" help:"Seconds to search for; 50 by default."`
	Strict     bool     `help:"Also fail if a name could not be compared."`
	JSONOut    string   `name:"json-out" placeholder:"FILE" help:"Write each name's verdict as JSON; - is standard output."`
	HTML       string   `placeholder:"FILE" help:"Write a page of the verdicts."`
	Write      string   `placeholder:"FILE" help:"Add the differences to this spec, as steps that pass on the original."`
	PortPython string   `placeholder:"EXE" help:"The Python that has the port, if that is another."`
	fromFlags
	targetFlags
	confineFlags
}

func (c *parityCmd) Run(a *app) error {
	l, label, err := c.load(a)
	if l == nil || err != nil {
		return err
	}
	destination, err := c.destination(a, l, label)
	if err != nil {
		return err
	}
	var found *parity.Report
	inputs := slices.DeleteFunc(append(l.Inputs(), c.Write), func(path string) bool { return path == "" })
	reports, err := prepareReports([]reportFile{
		{c.JSONOut, func(_ *report.Run, w io.Writer) error { return found.WriteJSON(w) }},
		{c.HTML, func(_ *report.Run, w io.Writer) error { return found.WriteHTML(w) }},
	}, inputs)
	if err != nil {
		return err
	}
	original := runtime.Job{Spec: l.Spec, Environment: c.loosen(c.environment(l.Settings))}
	port := original
	port.Implementation = label
	port.Environment.Python = cmp.Or(project.Overrides{Python: c.PortPython}.Apply(runtime.Environment{}, ".").Python, port.Environment.Python)
	from, err := c.record(a, original)
	if err != nil {
		return err
	}
	progress := a.progress()
	found, err = parity.Run(a.ctx, parity.Options{
		Original: original, Port: port, Run: runtime.Options{Timeout: c.timeout()},
		Functions: c.Function, Seed: c.Seed, Seeds: from.seeds, Time: time.Duration(c.Time),
		Progress: func(done, total int, name string) { progress.Set(report.Bar(done, total) + " " + phrase.Visible(name)) },
	})
	progress.Stop()
	if err != nil {
		return err
	}
	out := a.stdout
	if isStdout(c.JSONOut) || isStdout(c.HTML) {
		out = a.stderr
	}
	found.WriteText(out.text, out.style)
	uncompared := len(found.With(parity.NotCompared))
	switch {
	case uncompared == len(found.Names):
		a.fail(errors.New("nothing was compared"))
	case len(found.With(parity.Differs))+len(found.With(parity.Missing)) > 0, c.Strict && uncompared > 0:
		a.raise(exitFinding)
	}
	return errors.Join(writeReports(a, nil, reports), c.write(a, destination, found, from))
}

// load returns a spec of the original, and the label by which it has the port.
func (c *parityCmd) load(a *app) (l *project.Loaded, label string, err error) {
	_, statErr := os.Stat(c.Original)
	if statErr == nil || !strings.Contains(c.Original, "(") {
		l = a.loadWhole(c.Original)
	} else {
		l, err = c.specOfBackend(a, "parity"+project.SourceExtension)
	}
	switch {
	case l == nil:
		return nil, "", err
	case slices.Contains(spec.Labels(l.Spec), c.Port):
		return l, c.Port, nil
	case !strings.Contains(c.Port, "(") && len(l.Spec.Implementations) > 0:
		return nil, "", phrase.Unknown("implementation", c.Port, spec.Labels(l.Spec))
	}
	// A port that the spec has already keeps its bindings and its accepted differences.
	backend, library, _ := spec.ParseBackend(c.Port)
	known := slices.IndexFunc(l.Spec.Implementations, func(i spec.Library) bool { return i.Backend == backend && i.Name == library })
	if known >= 0 {
		return l, l.Spec.Implementations[known].Label, nil
	}
	with := *l
	with.Spec, err = spec.Against(l.Spec, c.Port, portLabel)
	if err != nil {
		return nil, "", fmt.Errorf("the port: %w", err)
	}
	return &with, portLabel, nil
}

func (c *parityCmd) specOfBackend(a *app, path string) (*project.Loaded, error) {
	backend, library, err := spec.ParseBackend(c.Original)
	if err != nil {
		return nil, err
	}
	return newSpec(a, path, backend, library, "parity")
}

// specToWrite is where --write adds its steps.
type specToWrite struct {
	*project.Loaded
	onDisk *source.File
	// file is its text with the port among the implementations.
	file *source.File
}

// destination finds out before the search whether the findings can be written.
func (c *parityCmd) destination(a *app, compared *project.Loaded, label string) (*specToWrite, error) {
	if c.Write == "" {
		return nil, nil
	}
	original := compared.Spec.Library
	port := compared.Spec.Implementations[slices.Index(spec.Labels(compared.Spec), label)]
	withPort := func(l *project.Loaded, onDisk *source.File) (*specToWrite, error) {
		file, err := update.AddImplementation(l.Spec, port, backendSource(port.Backend.Name+"("+port.Name+")"))
		return &specToWrite{l, onDisk, file}, err
	}
	_, err := os.Lstat(c.Write)
	if errors.Is(err, os.ErrNotExist) {
		l, err := newSpec(a, c.Write, original.Backend, original.Name, "parity")
		if err != nil {
			return nil, err
		}
		return withPort(l, source.New(c.Write, nil))
	}
	if strings.HasSuffix(c.Write, project.CompiledExtension) {
		return nil, fmt.Errorf("%s is compiled; --write adds to a spec's source", c.Write)
	}
	l := a.loadWhole(c.Write)
	switch {
	case l == nil:
		return nil, fmt.Errorf("--write cannot add to %s", c.Write)
	case l.Spec.Library.Backend != original.Backend || l.Spec.Library.Name != original.Name:
		return nil, fmt.Errorf("%s exists already, and is about %s", c.Write, l.Spec.Library)
	}
	return withPort(l, l.Spec.File)
}

func (c *parityCmd) write(a *app, to *specToWrite, found *parity.Report, from recorded) error {
	if to == nil {
		return nil
	}
	text, count := found.Invariants(to.Spec)
	for _, v := range found.Names {
		if slices.ContainsFunc(v.Examples, func(e parity.Example) bool { return e.IsLocal }) {
			a.logf("an example of %s is not written, since the original's answer depends on this machine", v.Name)
		}
	}
	if count == 0 {
		a.logf("there is nothing to add to %s", c.Write)
		return nil
	}
	file, _, err := rewrite.Append(to.file, text)
	if err == nil {
		file, err = from.credit(to.Spec, file)
	}
	if err == nil {
		err = a.save(to.onDisk, file.Text)
	}
	if err == nil {
		a.logf("added %s to %s", phrase.Count(count, "invariant"), c.Write)
	}
	return err
}
