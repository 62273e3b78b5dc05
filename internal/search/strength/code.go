package strength

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/zsdl-lang/zsdl/internal/lang/reach"
)

// codeShare is the part of the library's code that implements one public function. Code that serves several is divided
// among them.
type codeShare struct {
	// size is the weight of its lines and of the branches that were not taken. missed is the part of that weight that
	// never ran.
	size, missed float64
	// lines and branches are the places that never ran.
	lines, branches []reach.Place
}

// routine is a function or a class in the library's source.
type routine struct {
	reach.Function
	outer *routine
	inner []*routine
	// runners lists the invariants that ran it.
	runners []*subject
	// owners lists the public functions that it serves. isPublic is set if it is the body of one.
	owners   []*usage
	isPublic bool
}

// codeGraph links each routine to those that it contains or mentions. It goes by names alone, so it may have spurious
// edges.
type codeGraph struct {
	routines []*routine
	// byName is keyed by the last part of a dotted name.
	byName map[string][]*routine
}

func shortName(name string) string { return name[strings.LastIndexByte(name, '.')+1:] }

func newCodeGraph(code []reach.Function) *codeGraph {
	slices.SortStableFunc(code, func(a, b reach.Function) int {
		return cmp.Or(strings.Compare(a.File, b.File), a.Line-b.Line, b.Last-a.Last)
	})
	g := &codeGraph{byName: map[string][]*routine{}}
	var outer *routine
	for _, f := range code {
		for outer != nil && (outer.File != f.File || outer.Last < f.Last) {
			outer = outer.outer
		}
		r := &routine{Function: f, outer: outer}
		if outer != nil {
			outer.inner = append(outer.inner, r)
		}
		g.routines, outer = append(g.routines, r), r
		g.byName[shortName(f.Name)] = append(g.byName[shortName(f.Name)], r)
	}
	return g
}

func (r *routine) isClass() bool { return len(r.Spots) == 0 }

// bodiesOf returns the routines that are the body of a public function.
func (g *codeGraph) bodiesOf(u *usage) []*routine {
	if u.Code == "" {
		return nil
	}
	// A decorator may have put another function under the public name.
	found := slices.Concat(g.byName[shortName(u.Code)], g.byName[shortName(u.Function)])
	isInexact := func(r *routine) bool { return r.Name != u.Code && r.Name != u.Function }
	exact := slices.DeleteFunc(slices.Clone(found), isInexact)
	if len(exact) > 0 {
		found = exact
	}
	// If the function was called, a routine that never ran only shares its name.
	return slices.DeleteFunc(found, func(r *routine) bool { return u.count > 0 && len(r.runners) == 0 && !r.isClass() })
}

// claim makes a public function an owner of a routine, and of every routine reachable from it that mayClaim allows.
func (g *codeGraph) claim(u *usage, r *routine, mayClaim func(*routine) bool) {
	if slices.Contains(r.owners, u) {
		return
	}
	r.owners = append(r.owners, u)
	next := slices.Clone(r.inner)
	for _, name := range r.Uses {
		for _, named := range g.byName[name] {
			if !strings.HasPrefix(name, "__") && (named.File == r.File || named.outer == nil) {
				next = append(next, named)
			}
		}
	}
	for _, other := range next {
		if !other.isPublic && mayClaim(other) {
			g.claim(u, other, mayClaim)
		}
	}
}

// findOwners assigns routines to public functions. Code that no public function leads to gets no owner, since no spec
// could run it.
func (g *codeGraph) findOwners(uses map[string]*usage) {
	names, bodies := slices.Sorted(maps.Keys(uses)), map[string][]*routine{}
	for _, name := range names {
		bodies[name] = g.bodiesOf(uses[name])
		for _, r := range bodies[name] {
			r.isPublic = true
		}
	}
	isTaken := map[*routine]bool{}
	isFree := func(r *routine) bool { return !isTaken[r] }
	// Functions claim first. Each class then gets what its methods left, such as its operators.
	for _, classes := range []bool{false, true} {
		for _, name := range names {
			for _, r := range bodies[name] {
				if r.isClass() == classes {
					g.claim(uses[name], r, isFree)
				}
			}
		}
		for _, r := range g.routines {
			isTaken[r] = len(r.owners) > 0
		}
	}
	// A routine that ran although no name leads to it goes to the functions that its first invariant called.
	for _, r := range g.routines {
		if len(r.owners) == 0 && len(r.runners) > 0 {
			for _, call := range r.runners[0].survey.Calls {
				g.claim(uses[call.Function], r, isFree)
			}
		}
	}
}

// divideCode divides the library's code among its public functions.
func (m *measurement) divideCode(code []reach.Function) {
	g, counts := newCodeGraph(code), reach.Counts{}
	byStart := map[reach.Place]*routine{}
	for _, r := range g.routines {
		byStart[r.Place(reach.Spot{})] = r
	}
	for _, s := range m.subjects {
		if !s.isIdle() {
			counts.Add(s.survey.Reached)
		}
		for _, f := range s.survey.Reached {
			if r := byStart[f.Place(reach.Spot{})]; r != nil {
				r.runners = appendOnce(r.runners, s)
			}
		}
	}
	g.findOwners(m.uses)
	for _, r := range g.routines {
		owners := r.owners
		called := slices.DeleteFunc(slices.Clone(owners), func(u *usage) bool { return u.count == 0 })
		if len(r.runners) > 0 && len(called) > 0 && !r.isPublic {
			owners = called
		}
		share := r.share(counts)
		for _, u := range owners {
			u.code.size += share.size / float64(len(owners))
			u.code.missed += share.missed / float64(len(owners))
			u.code.lines, u.code.branches = append(u.code.lines, share.lines...), append(u.code.branches, share.branches...)
		}
	}
}

// share weighs a routine. It leaves out code that runs only while the library loads.
func (r *routine) share(counts reach.Counts) (share codeShare) {
	ranOnImport := slices.ContainsFunc(r.Spots, func(spot reach.Spot) bool { return spot.Count > 0 })
	if ranOnImport && len(r.runners) == 0 && !r.isPublic {
		return share
	}
	for i, spot := range r.Spots {
		place, size := r.Place(spot), lineWeight
		if i < len(r.Operations) {
			size += float64(r.Operations[i])
		}
		hasRun := counts[place] > 0
		switch {
		case hasRun && spot.Branch == 0:
			share.size += size
		case hasRun || spot.Count > 0 && !r.isPublic:
		case spot.Branch == 0:
			share.lines, share.missed = append(share.lines, place), share.missed+size
		case counts[r.Place(reach.Spot{Line: spot.Line})] > 0:
			share.branches, share.missed = append(share.branches, place), share.missed+branchWeight
		}
	}
	share.size += share.missed
	return share
}
