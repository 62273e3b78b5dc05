package cli

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/zsdl-lang/zsdl/grammar/source"
	"github.com/zsdl-lang/zsdl/internal/base/atomicfile"
	"github.com/zsdl-lang/zsdl/internal/base/parallel"
	"github.com/zsdl-lang/zsdl/internal/base/phrase"
	"github.com/zsdl-lang/zsdl/internal/checker"
	"github.com/zsdl-lang/zsdl/internal/compiler"
	"github.com/zsdl-lang/zsdl/internal/lang/spec"
	"github.com/zsdl-lang/zsdl/internal/project"
)

// The folders that the Theseus tools use, under the working directory.
const (
	defaultSpecDir = "zspecs"
	defaultOutDir  = "_build/zspecs"
)

type compileCmd struct {
	Paths   []string `arg:"" optional:"" name:"path" help:"Specs, or folders of them."`
	All     bool     `help:"Compile the folder zspecs."`
	OutDir  string   `placeholder:"DIR" help:"Where NAME.zspec.json goes; _build/zspecs by default."`
	Stdout  bool     `xor:"output" help:"Print the JSON and write no file."`
	Check   bool     `xor:"output" help:"Report errors and write nothing."`
	NoCheck bool     `help:"Let only a syntax error stop a file."`
	idFlag
}

// compileJob is one source, and the file that it compiles to.
type compileJob struct {
	path, output string
	// makeFolder is shared by all jobs that write to one folder.
	makeFolder func() error
}

type compilation struct {
	// errors holds the errors that kept the file from being compiled.
	errors   []source.Diagnostic
	warnings int
	json     *bytes.Buffer
	err      error
}

// Validate is called by kong.
func (c *compileCmd) Validate() error {
	if len(c.Paths) == 0 && !c.All {
		return errors.New("name the specs to compile, or give --all")
	}
	return nil
}

func (c *compileCmd) Run(a *app) error {
	if c.All {
		c.Paths = append(c.Paths, defaultSpecDir)
	}
	jobs := c.plan(a, a.findSources(c.Paths))
	results, err := parallel.Map(a.ctx, jobs, func(job compileJob) compilation { return c.compile(a, job) })
	if err != nil {
		return err
	}
	var compiled []compileJob
	refused, warnings := 0, 0
	for i, result := range results {
		a.fail(result.err)
		a.printDiagnostics(result.errors)
		warnings += result.warnings
		switch {
		case len(result.errors) > 0:
			refused++
			a.raise(exitFinding)
		case result.json != nil:
			_, _ = result.json.WriteTo(a.stdout)
		case result.err == nil:
			compiled = append(compiled, jobs[i])
		}
	}
	c.summarize(a, compiled, refused, warnings)
	return nil
}

// plan chooses the output file for each source. Sources with the same file name are named after their specs instead. If
// outputs still clash, all those sources are left out before anything is written, since either could be the one that
// was meant.
func (c *compileCmd) plan(a *app, paths []string) []compileJob {
	var jobs []compileJob
	folders, sources := map[string]outputFolder{}, map[string][]string{}
	claim := func(job compileJob) string {
		claimed := folders[filepath.Dir(job.output)].absolute + "/" + filepath.Base(job.output)
		if runtime.GOOS == "darwin" || runtime.GOOS == "windows" {
			return strings.ToLower(claimed)
		}
		return claimed
	}
	for _, path := range paths {
		settings, err := a.loader.SettingsFor(path)
		if err != nil {
			a.fail(err)
			continue
		}
		folder := filepath.Clean(cmp.Or(c.OutDir, settings.OutDir, defaultOutDir))
		if _, known := folders[folder]; !known {
			folders[folder] = newOutputFolder(folder)
		}
		job := compileJob{path, filepath.Join(folder, compiler.OutputName(path)), folders[folder].make}
		jobs, sources[claim(job)] = append(jobs, job), append(sources[claim(job)], path)
	}
	byStem := sources
	sources = map[string][]string{}
	for i, job := range jobs {
		if len(byStem[claim(job)]) > 1 {
			jobs[i].output = filepath.Join(filepath.Dir(job.output), project.OutputBySpecName(job.path))
		}
		sources[claim(jobs[i])] = append(sources[claim(jobs[i])], job.path)
	}
	return slices.DeleteFunc(jobs, func(job compileJob) bool {
		rivals := sources[claim(job)]
		if c.Stdout || len(rivals) == 1 {
			return false
		}
		if rivals[0] == job.path {
			a.fail(fmt.Errorf("%s would compile to the same file, %s; rename one, or compile them into different folders",
				strings.Join(rivals, " and "), job.output))
		}
		return true
	})
}

type outputFolder struct {
	absolute string
	make     func() error
}

func newOutputFolder(folder string) outputFolder {
	return outputFolder{project.Absolute(folder), sync.OnceValue(func() error { return atomicfile.MakeFolder(folder) })}
}

// errRefused abandons the output of a long spec when a later row turns out to have an error.
var errRefused = errors.New("the spec has errors")

func (c *compileCmd) compile(a *app, job compileJob) (result compilation) {
	l, err := a.loader.Load(job.path, func(options *checker.Options) {
		c.adjust(options)
		options.Preview = true
	})
	if err != nil {
		return compilation{err: err}
	}
	// A very long spec's rows are checked as they are written, so that they need not be held in memory.
	isLong := l.RowsLeftOut > 0
	write := func(w io.Writer) error { return compiler.Compile(w, l.Spec) }
	switch {
	case !isLong:
		result.errors, result.warnings = c.findings(l.Result)
	case c.Check:
		result.errors, result.warnings = c.findings(l.Stream(nil))
	default:
		write = func(w io.Writer) error {
			err := compiler.Stream(w, l.Spec, func(yield func(*spec.Invariant) bool) {
				whole := l.Stream(func(inv *spec.Invariant) { yield(inv) })
				result.errors, result.warnings = c.findings(whole)
			})
			if len(result.errors) > 0 {
				return errRefused
			}
			return err
		}
	}
	switch {
	case len(result.errors) > 0 || c.Check:
	case c.Stdout:
		result.json = new(bytes.Buffer)
		err = write(result.json)
	case !isLong && atomicfile.Holds(job.output, write) && os.Chtimes(job.output, time.Time{}, time.Now()) == nil:
		// The file already has this content. Touching it is far cheaper than replacing it, and looks the same to make.
	default:
		if err = job.makeFolder(); err == nil {
			err = a.write(job.output, write)
		}
	}
	if len(result.errors) == 0 {
		result.err = err
	}
	return result
}

// findings returns the errors that keep a spec from being compiled, and how many warnings it has.
func (c *compileCmd) findings(checked *checker.Result) (errs []source.Diagnostic, warnings int) {
	if !c.NoCheck || checked.HasSyntaxErrors() {
		errs = project.WithSeverity(checked.Diagnostics, source.Error)
	}
	if !c.NoCheck {
		warnings = len(project.WithSeverity(checked.Diagnostics, source.Warning))
	}
	return errs, warnings
}

func (c *compileCmd) summarize(a *app, compiled []compileJob, refused, warnings int) {
	var parts []string
	switch {
	case len(compiled) == 0:
	case c.Check:
		parts = append(parts, phrase.Count(len(compiled), "spec")+" would compile")
	case len(compiled) == 1:
		parts = append(parts, "wrote "+compiled[0].output)
	default:
		var folders []string
		for _, job := range compiled {
			folder := filepath.Dir(job.output)
			if !slices.Contains(folders, folder) {
				folders = append(folders, folder)
			}
		}
		parts = append(parts, fmt.Sprintf("wrote %s to %s", phrase.Count(len(compiled), "spec"), phrase.List(folders)))
	}
	if refused > 0 {
		parts = append(parts, phrase.Count(refused, "spec")+" not compiled, for the errors above")
	}
	if warnings > 0 {
		parts = append(parts, "`zsdl check` shows "+phrase.Count(warnings, "warning"))
	}
	if parts != nil {
		a.logf("%s", strings.Join(parts, "; "))
	}
}
