package lsp

import (
	"fmt"
	"slices"
	"strings"

	"go.lsp.dev/protocol"

	"github.com/zsdl-lang/zsdl/grammar"
	"github.com/zsdl-lang/zsdl/grammar/source"
	"github.com/zsdl-lang/zsdl/internal/lang/spec"
	"github.com/zsdl-lang/zsdl/internal/runtime"
	"github.com/zsdl-lang/zsdl/lsp/internal/position"
	"github.com/zsdl-lang/zsdl/lsp/internal/site"
)

// maxRowLenses is how many rows of one table get a lens, and how many more get
// one for having failed. A code action runs any of the others.
const maxRowLenses = 100

// lenses collects one spec's code lenses in one file.
type lenses struct {
	*snapshot
	spec     *analysis
	mapper   *position.Mapper
	outcomes map[*spec.Invariant]outcome
	found    []protocol.CodeLens
}

func (r *request) codeLenses(params *protocol.CodeLensParams) ([]protocol.CodeLens, error) {
	if !r.settings.Trusted {
		return nil, nil
	}
	file, specs := r.concerning(params.TextDocument.URI)
	var all []protocol.CodeLens
	for _, a := range specs {
		l := &lenses{snapshot: r.snapshot, spec: a, mapper: r.places().in(file), outcomes: map[*spec.Invariant]outcome{}}
		for _, o := range r.standing(a) {
			l.outcomes[o.Invariant] = o
		}
		if file == a.file {
			l.inSpec()
			l.found = append(l.found, r.strengthLens(a)...)
		} else {
			l.inRowsFile(file)
		}
		all = append(all, l.found...)
	}
	return all, nil
}

func (l *lenses) inSpec() {
	a := l.spec
	if len(a.Tree.Blocks) > 0 {
		l.add(a.Tree.Blocks[0].Key.Span, "Run spec", a.Spec.Invariants, selection{})
	}
	for _, b := range a.blocks() {
		if b.Kind == grammar.TableBlock {
			l.add(b.Key.Span, "Run table", b.invariants, selection{Table: b.ID})
			l.onRows(b, a.file)
			l.onBrokenRows(b)
		} else {
			l.add(b.Key.Span, "Run", b.invariants, selection{IDs: []string{b.ID}})
		}
	}
}

func (l *lenses) inRowsFile(file *source.File) {
	for _, b := range l.spec.blocks() {
		if slices.ContainsFunc(b.invariants, func(row *spec.Invariant) bool { return row.Origin.File == file }) {
			l.add(source.Span{}, "Run table "+b.ID, b.invariants, selection{Table: b.ID})
			l.onRows(b, file)
		}
	}
}

func (l *lenses) onRows(table block, file *source.File) {
	if !l.settings.RowLenses {
		return
	}
	rows := slices.DeleteFunc(table.rows(), func(row *spec.Invariant) bool { return row.Origin.File != file })
	failures := 0
	for i, row := range rows {
		failed := l.outcomes[row].failed() && failures < maxRowLenses
		if failed {
			failures++
		}
		if showsRow(i, len(rows)) || failed {
			l.add(row.Origin.Head, "Run row", rows[i:i+1], selection{IDs: []string{row.ID}})
		}
	}
}

// onBrokenRows keeps the lenses of a table with a syntax error, so that its lines
// do not jump while a row is typed. A click reports the error.
func (l *lenses) onBrokenRows(table block) {
	if table.Value.Kind != grammar.BadNode || !l.settings.RowLenses {
		return
	}
	for s := range l.spec.root().Within(table.Span) {
		if s.Role == site.Row && showsRow(s.Index, len(s.Parent.Node.Items)) {
			l.add(s.Written().Span, "Run row", table.invariants, selection{Table: table.ID})
		}
	}
}

func showsRow(index, rows int) bool { return index%((rows+maxRowLenses-1)/maxRowLenses) == 0 }

func (l *lenses) add(span source.Span, action string, invariants []*spec.Invariant, chosen selection) {
	if len(invariants) == 0 {
		return
	}
	chosen.URI = l.uriOf(l.spec.file.Name)
	if l.running(invariants) {
		l.put(span, command("■ running… · Stop", cancelCommand, uriParams{chosen.URI}))
		return
	}
	l.put(span, command(l.title(action, invariants), runCommand, chosen))
	if l.settings.Debugging && len(chosen.IDs) == 1 && runtime.CanDebug(l.spec.Spec.Library) {
		l.put(span, command("Debug", debugCommand, chosen))
	}
}

func (l *lenses) put(span source.Span, click protocol.Command) {
	l.found = append(l.found, protocol.CodeLens{Range: l.mapper.Range(span), Command: click})
}

// running reports whether a single run in progress includes all the invariants.
func (l *lenses) running(invariants []*spec.Invariant) bool {
	return slices.ContainsFunc(l.runs, func(active *run) bool {
		ids := active.ids[l.spec.file.Name]
		return !slices.ContainsFunc(invariants, func(invariant *spec.Invariant) bool { return !ids[invariant.ID] })
	})
}

// title says how the invariants last ended, and what a click does.
func (l *lenses) title(action string, invariants []*spec.Invariant) string {
	var ended tally
	for _, invariant := range invariants {
		if o, ran := l.outcomes[invariant]; ran {
			ended.add(o)
		}
	}
	notRun, mark := len(invariants)-ended.total(), "○"
	switch {
	case ended.total() == 0:
		return "▶ " + action
	case ended.Failed > 0:
		mark = "✗"
	case ended.Weak > 0:
		mark = "⚠"
	case ended.Passed > 0 && notRun == 0:
		mark = "✓"
	}

	var parts []string
	for _, part := range []struct {
		count int
		word  string
	}{{ended.Failed, "failed"}, {ended.Passed - ended.Weak, "passed"}, {ended.Weak, "passed weakly"},
		{ended.Skipped, "skipped"}, {notRun, "not run"}} {
		switch {
		case part.count > 0 && len(invariants) == 1:
			parts = append(parts, part.word)
		case part.count > 0:
			parts = append(parts, fmt.Sprintf("%d %s", part.count, part.word))
		}
	}
	return mark + " " + strings.Join(parts, ", ") + " · " + action
}

// refreshLenses asks the client to fetch the lenses again, after a change that the client cannot see, such as the end of a
// run.
func (s *server) refreshLenses() {
	now := s.snapshot()
	if now.client.Workspace.CodeLens.RefreshSupport && now.settings.Trusted {
		s.spawn(func() { _, _ = s.conn.Call(s.ctx, protocol.MethodWorkspaceCodeLensRefresh, nil, nil) })
	}
}

// refreshLensesAcross refreshes the lenses after a document has changed, if a spec and a file of rows are both open. The
// lenses of each depend on the other.
func (s *server) refreshLensesAcross(changed string) {
	for name := range s.snapshot().documents {
		if namesSpec(name) != namesSpec(changed) {
			s.refreshLenses()
			return
		}
	}
}
