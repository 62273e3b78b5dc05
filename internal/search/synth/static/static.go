// Package static proves markers unreachable without running the model. It turns
// the source into one formula for each marker, which every run that passes the
// marker satisfies. What it cannot follow is an unknown value, and so stands in
// the way of only those markers that depend on it.
//
// Calls are inlined. A loop or a recursion stands for any one of its turns,
// under those guessed invariants that the solver confirms. What a list or a
// dict holds is followed like a variable, until it gets out of sight.
package static

import (
	"context"
	"fmt"
	"slices"

	"go.starlark.net/resolve"
	"go.starlark.net/syntax"

	"github.com/zsdl-lang/zsdl/internal/lang/model"
	"github.com/zsdl-lang/zsdl/internal/lang/types"
)

// Entry is a way into the model.
type Entry struct {
	Function string
	Params   []*types.Type
}

// Solver runs a script. For one that can be satisfied it gives the truths named.
type Solver func(script string, names []string) (truths []bool, satisfiable, decided bool)

// Analysis has the formula of each marker.
type Analysis struct{ *pass }

// beliefs are what the passes have learnt. Each pass assumes the best of
// whatever is not listed, and is repeated if it had to list more.
type beliefs struct {
	oracle *model.Program
	// definitions are by line and column.
	definitions map[[2]int32]*resolve.Function
	hasFloats   bool
	// Of the places that make a list or a dict, changed has those whose result is changed, and spoiled those where that is not followed.
	changed, spoiled map[any]bool
	// blind has the kinds, list and dict, that are changed somewhere out of sight.
	blind map[string]bool
	// shapes describe the variables that vary from one turn or call to the next, and live has those whose value is then read.
	shapes map[slot]*shape
	live   map[slot]bool
	// A function is recursive if it calls itself, shared if it is analysed once
	// for all calls, and escaped if it may be called out of our sight.
	recursive, shared, escaped map[*resolve.Function]bool
	mostInlinings              int
}

// pass is one reading of the model.
type pass struct {
	*beliefs
	formulas
	state
	frame *frame
	// reaches has the condition for passing each marker.
	reaches    map[string][]*formula
	invariants map[invariantKey]*invariant
	guessed    map[*formula]*invariant
	inlinings  map[*resolve.Function]int
	running    map[*resolve.Function]*head
	walked     map[any]bool
	tags       map[string]int
	cellNames  []cell
	// answers has what each pure question about a text gave, and lacks a text that each piece cannot hold.
	answers map[question]val
	lacks   map[*sequence]string
	steps   int
	learnt  bool
}

const (
	mostSteps  = 60_000
	mostPasses = 100
)

// Analyse reads a model. It returns nil for one that is too large, or if ctx ends.
func Analyse(ctx context.Context, oracle *model.Program, entries []Entry) *Analysis {
	b := &beliefs{
		oracle: oracle, definitions: map[[2]int32]*resolve.Function{}, spoiled: map[any]bool{}, shapes: map[slot]*shape{},
		recursive: map[*resolve.Function]bool{}, shared: map[*resolve.Function]bool{}, escaped: map[*resolve.Function]bool{},
		changed: map[any]bool{}, blind: map[string]bool{}, live: map[slot]bool{}, mostInlinings: 128,
	}
	var functions []*resolve.Function
	syntax.Walk(oracle.Syntax, func(node syntax.Node) bool {
		if f := definitionOf(node); f != nil {
			b.definitions[[2]int32{f.Pos.Line, f.Pos.Col}], functions = f, append(functions, f)
		}
		if name, ok := node.(*syntax.Ident); ok && name.Name == "getattr" {
			b.blind[listKind], b.blind[dictKind] = true, true
		}
		b.hasFloats = b.hasFloats || makesFloat(node)
		return true
	})
	for _, entry := range entries {
		b.hasFloats = b.hasFloats || holdsFloat(map[*types.Type]bool{}, entry.Params...)
	}
	for i := 0; i < mostPasses && b.mostInlinings > 0 && ctx.Err() == nil; i++ {
		switch p := b.read(entries, functions); {
		case p.steps > mostSteps:
			b.mostInlinings /= 4
		case !p.learnt:
			return &Analysis{p}
		}
	}
	return nil
}

func definitionOf(node syntax.Node) *resolve.Function {
	switch node := node.(type) {
	case *syntax.DefStmt:
		return node.Function.(*resolve.Function)
	case *syntax.LambdaExpr:
		return node.Function.(*resolve.Function)
	}
	return nil
}

func makesFloat(node syntax.Node) bool {
	switch node := node.(type) {
	case *syntax.Literal:
		return node.Token == syntax.FLOAT
	case *syntax.Ident:
		return node.Name == "float"
	case *syntax.BinaryExpr:
		return node.Op == syntax.SLASH
	case *syntax.AssignStmt:
		return node.Op == syntax.SLASH_EQ
	}
	return false
}

func (b *beliefs) read(entries []Entry, functions []*resolve.Function) *pass {
	p := &pass{
		beliefs: b, formulas: formulas{byText: map[string]*formula{}}, reaches: map[string][]*formula{},
		invariants: map[invariantKey]*invariant{}, guessed: map[*formula]*invariant{}, inlinings: map[*resolve.Function]int{},
		running: map[*resolve.Function]*head{}, walked: map[any]bool{}, tags: map[string]int{},
		answers: map[question]val{}, lacks: map[*sequence]string{}, frame: new(frame),
	}
	for _, entry := range entries {
		args := make([]val, len(entry.Params))
		for i, t := range entry.Params {
			args[i] = p.input(t, 0)(nil)
		}
		p.state = state{path: yes}
		p.call(p.from(b.oracle.Global(entry.Function)), arguments{positional: args}, nil)
	}
	for _, f := range functions {
		if b.shared[f] || b.escaped[f] {
			p.readAlone(f)
		}
	}
	return p
}

// learn lists something, and calls for another pass if it is news.
func learn[K comparable](p *pass, list map[K]bool, key K) {
	if !list[key] {
		list[key], p.learnt = true, true
	}
}

// Scope is how many of the formulas behind each call of a marker a proof draws on.
type Scope int

// Most proofs need only what lies near the marker. Only the Whole has invariants.
const (
	Nearby Scope = 250
	Around Scope = 1200
	Whole  Scope = all
)

// Prove returns a script that is unsatisfiable only if no run passes the
// marker, and whether it is. With a nil solver it proves dead code alone.
func (a *Analysis) Prove(marker string, scope Scope, solver Solver) (proof string, proved bool) {
	reached := a.or(a.reaches[marker]...)
	heading := fmt.Sprintf("; Can a run pass the marker %+q, or break an invariant that this query assumes?\n", marker)
	if reached == no || solver == nil {
		return heading + script(nil, no), reached == no
	}
	if scope != Whole {
		near := neighbourhood(int(scope), a.reaches[marker]...)
		proof = heading + script(append(near, neighbourhood(1, reached)...), reached)
		_, satisfiable, decided := solver(proof, nil)
		return proof, decided && !satisfiable
	}
	// Each round refutes a guess.
	for {
		assumed, settings := a.invariantsUnder(reached)
		ways, names := []*formula{reached}, []string{reached.name}
		for _, inv := range assumed {
			broken := a.or(inv.broken...)
			ways, names = append(ways, broken), append(names, broken.name)
		}
		// Naming each way keeps it declared, even beside one that is plainly true.
		goals := append(settings, a.op(boolSort, "or", append(ways, no)...))
		proof = heading + script(neighbourhood(all, goals...), goals...)
		truths, satisfiable, decided := solver(proof, names)
		if !decided || !satisfiable || truths[0] || !slices.Contains(truths, true) {
			return proof, decided && !satisfiable
		}
		for i, inv := range assumed {
			inv.refuted = inv.refuted || truths[1+i]
		}
	}
}

// invariantsUnder returns the standing invariants on which a formula relies,
// directly or through others, and the formulas that switch each guess on or off.
func (a *Analysis) invariantsUnder(root *formula) (assumed []*invariant, settings []*formula) {
	roots := []*formula{root}
	var met []*invariant
	for before := -1; len(met) > before; {
		before = len(met)
		for _, x := range neighbourhood(all, roots...) {
			switch inv := a.guessed[x]; {
			case inv == nil || slices.Contains(met, inv):
			case inv.refuted:
				met, settings = append(met, inv), append(settings, a.not(x))
			default:
				met, settings, assumed, roots = append(met, inv), append(settings, x), append(assumed, inv), append(roots, inv.broken...)
			}
		}
	}
	return assumed, settings
}
