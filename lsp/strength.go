package lsp

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/zsdl-lang/zsdl/grammar/source"
	"github.com/zsdl-lang/zsdl/internal/base/phrase"
	"github.com/zsdl-lang/zsdl/internal/lang/kinds"
	"github.com/zsdl-lang/zsdl/internal/lang/spec"
	"github.com/zsdl-lang/zsdl/internal/lang/value"
	"github.com/zsdl-lang/zsdl/internal/output/report"
	"github.com/zsdl-lang/zsdl/internal/runtime"
	"github.com/zsdl-lang/zsdl/internal/search/coverage"
	"github.com/zsdl-lang/zsdl/internal/search/draft"
	"github.com/zsdl-lang/zsdl/internal/search/strength"
	"github.com/zsdl-lang/zsdl/lsp/internal/markdown"
)

const (
	strengthCommand = "zsdl.strength"
	draftCommand    = "zsdl.draft"
)

// measured is a spec's strength score. It stays valid until the spec's text changes.
type measured struct {
	text  string
	tally strength.Tally
}

type strengthParams struct {
	URI uri.URI `json:"uri"`
	// Format is "text" or "html" from a client that shows the report itself.
	Format string `json:"format"`
}

type draftParams struct {
	URI      uri.URI `json:"uri"`
	Function string  `json:"function,omitempty"`
}

// strengthLens shows a score only once the user has asked for one.
func (r *request) strengthLens(a *analysis) []protocol.CodeLens {
	if len(a.Tree.Blocks) == 0 || len(a.Spec.Invariants) == 0 {
		return nil
	}
	title := "Measure strength"
	last, ok := r.server.strengths.Load(a.file.Name)
	if ok && last.(measured).text == a.file.Text {
		title = "Strength " + last.(measured).tally.String()
	}
	at := r.places().in(a.file).Range(a.Tree.Blocks[0].Key.Span)
	return []protocol.CodeLens{{Range: at, Command: command(title, strengthCommand, uriParams{r.uriOf(a.file.Name)})}}
}

// drafts offers to draft the function that the invariant at hand calls.
func (a actions) drafts() []protocol.CodeAction {
	s, b := a.spec.Spec, a.spec.blockAt(a.span.Start)
	if b == nil || a.file != a.spec.file || s.Library.Backend == nil || !s.Library.Backend.ShowsCode {
		return nil
	}
	for _, inv := range b.invariants {
		if inv.Kind == nil || inv.Kind.Calls == nil || inv.Origin.File == a.file && inv.Origin.Span.End < a.span.Start {
			continue
		}
		for _, path := range inv.Kind.Calls(inv) {
			name := path[:strings.IndexAny(path+".", ".([")]
			isVariable := inv.Script != nil &&
				(kinds.LookupHelper(name, s.Library.Backend.Driver) != nil || slices.Contains(inv.Script.Variables, name))
			if name != "" && name[0] != '_' && !isVariable {
				title := phrase.Visible("Draft cases for " + name)
				return []protocol.CodeAction{{Title: title, Kind: new(runAction),
					Command: command(title, draftCommand, draftParams{a.uriOf(a.file.Name), name})}}
			}
		}
	}
	return nil
}

// explore runs work that calls a spec's library. Like a run, it needs a trusted workspace, reports progress and can be
// cancelled.
func (r *request) explore(address uri.URI, token protocol.ProgressToken, title string,
	work func(context.Context, *analysis, runtime.Job) error,
) error {
	if !r.settings.Trusted {
		return errUntrusted
	}
	if address == "" {
		return invalidParams("this takes one argument, an object with a `uri`")
	}
	a, err := r.load(nameOf(address))
	if err != nil {
		return err
	} else if a.configErr != nil {
		return a.configErr
	}
	ctx, cancel := context.WithCancel(r.ctx)
	defer cancel()
	active := r.server.beginRun([]target{{analysis: a}}, token, cancel)
	defer r.server.endRun(active, &gatherer{})
	if token != nil || r.createToken(ctx, active.token) {
		shown := &progress{server: r.server, token: active.token}
		shown.send(&protocol.WorkDoneProgressBegin{Kind: "begin", Title: title, Cancellable: new(true)})
		defer shown.end("")
	}
	return work(ctx, a, runtime.Job{Spec: a.Spec, Environment: r.environment(a)})
}

func (r *request) measure(params strengthParams, token protocol.ProgressToken) (document protocol.LSPAny, err error) {
	if !slices.Contains([]string{"", "text", "html"}, params.Format) {
		return nil, invalidParams("the format is %q, and must be \"text\" or \"html\"", params.Format)
	}
	err = r.explore(params.URI, token, "Measuring strength", func(ctx context.Context, a *analysis, job runtime.Job) error {
		session, err := runtime.Open(ctx, job, runtime.Options{Confine: true})
		if err != nil {
			return err
		}
		defer session.Close()
		result, err := strength.Measure(ctx, session, a.Spec)
		if err != nil {
			return err
		}
		r.server.strengths.Store(a.file.Name, measured{a.file.Text, result.Tally()})
		if params.Format != "" {
			document, err = strengthReport(result, params.Format)
			return err
		}
		message := "Strength " + result.Tally().String() + "."
		if len(result.Functions) > 0 && len(result.Functions[0].Survivors) > 0 {
			message += fmt.Sprintf(" The weakest is %s: %s.", result.Functions[0].Name, result.Functions[0].Advice()[0])
		}
		r.server.show(protocol.MessageTypeInfo, message)
		document = protocol.LSPAny(value.JSON(strength.Document([]*strength.Result{result})))
		return nil
	})
	return document, err
}

// strengthReport returns what `zsdl strength` prints, or its page, as a JSON string.
func strengthReport(result *strength.Result, format string) (protocol.LSPAny, error) {
	var text strings.Builder
	var err error
	if format == "html" {
		err = strength.WriteHTML(&text, []*strength.Result{result})
	} else {
		strength.WriteText(&text, report.Style{}, []*strength.Result{result}, false)
	}
	return rawJSON(text.String()), err
}

// draft has the client add the rows, so that they can be reviewed and undone before they are saved.
func (r *request) draft(params draftParams, token protocol.ProgressToken) error {
	title := "Drafting cases " + markdown.Unlinked(params.Function)
	return r.explore(params.URI, token, title, func(ctx context.Context, a *analysis, job runtime.Job) error {
		d, err := draft.Run(ctx, draft.Options{Job: job, Check: a.Options, Functions: strings.Fields(params.Function)})
		if err != nil {
			return err
		}
		message := "There is nothing to add."
		if d.Rows > 0 {
			now := *r // The author may have typed meanwhile.
			now.snapshot = r.server.snapshot()
			if a, err = now.load(a.file.Name); err != nil {
				return err
			}
			end := source.Span{Start: len(a.file.Text), End: len(a.file.Text)}
			edit := &protocol.ApplyWorkspaceEditParams{Edit: *now.places().edit(a.file, source.Edit{Span: end, Text: d.Text})}
			if _, err := r.server.conn.Call(ctx, protocol.MethodWorkspaceApplyEdit, edit, nil); err != nil {
				return err
			}
			message = "Added " + phrase.Count(d.Rows, "row") + " at the end. They record what the library does, and are yours to review."
		}
		for _, omission := range d.LeftOut[:min(len(d.LeftOut), 3)] {
			message += fmt.Sprintf(" Left out %s: %s.", omission.Function, omission.Reason)
		}
		r.server.show(protocol.MessageTypeInfo, message)
		return nil
	})
}

type coverageParams struct {
	Selections []selection `json:"selections"`
}

// fileCoverage has how often each line ran, by its number from 0.
type fileCoverage struct {
	URI   uri.URI     `json:"uri"`
	Lines map[int]int `json:"lines"`
}

// lineCoverage sums the line counts of the specs. It skips a library whose source is not available.
func (r *request) lineCoverage(params *coverageParams) ([]fileCoverage, error) {
	files := []fileCoverage{}
	for _, chosen := range params.Selections {
		err := r.explore(chosen.URI, nil, "Counting lines", func(ctx context.Context, a *analysis, job runtime.Job) error {
			if chosen.IDs != nil {
				job.Invariants = slices.DeleteFunc(slices.Clone(a.Spec.Invariants), func(inv *spec.Invariant) bool {
					return !slices.Contains(chosen.IDs, inv.ID)
				})
			}
			functions, err := coverage.Lines(ctx, job, runtime.Options{})
			if err != nil && ctx.Err() == nil {
				r.server.warnOnce(err.Error())
			}
			for _, f := range functions {
				i := slices.IndexFunc(files, func(file fileCoverage) bool { return file.URI == r.uriOf(f.File) })
				if i < 0 {
					i, files = len(files), append(files, fileCoverage{r.uriOf(f.File), map[int]int{}})
				}
				for _, spot := range f.Spots {
					if spot.Branch == 0 {
						files[i].Lines[spot.Line-1] += spot.Count
					}
				}
			}
			return ctx.Err()
		})
		if err != nil {
			return nil, err
		}
	}
	return files, nil
}
