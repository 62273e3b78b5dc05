// Package coverage says how much of a library a spec reaches.
package coverage

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/zsdl-lang/zsdl/internal/lang/outline"
	"github.com/zsdl-lang/zsdl/internal/lang/spec"
	"github.com/zsdl-lang/zsdl/internal/runtime"
	"github.com/zsdl-lang/zsdl/internal/search/strength"
)

// Name is a public name of a library, or a method of one of its classes.
type Name struct {
	Name, Kind, Signature string
	// IsCovered is set if an invariant calls it, or reads it if it is not callable.
	IsCovered bool
}

// Names runs the spec, and says which public names it uses.
func Names(ctx context.Context, session *runtime.Session, s *spec.Spec) (names []Name, err error) {
	public, err := session.Names(ctx, false)
	if err != nil {
		return nil, err
	}
	if public == nil {
		root, err := session.Outline(ctx, nil)
		if root == nil {
			return nil, cmp.Or(err, errors.New("it does not list its names; have it answer `zsdl.names`"))
		}
	}
	surveys, err := strength.Survey(ctx, session, s.Invariants)
	if err != nil {
		return nil, err
	}
	called, mentioned := map[string]bool{}, mentionedNames(s)
	for _, survey := range surveys {
		for _, call := range survey.Calls {
			owner, _, _ := strings.Cut(call.Function, ".")
			called[call.Function], called[owner] = true, true
		}
	}
	for _, n := range public {
		name := Name{n.Name, n.Kind, n.Signature(), called[n.Name]}
		switch {
		case n.Class != "" && !n.IsOwnFunction():
			continue
		case n.Class != "":
			name.Kind, name.Signature = "method", ""
		case n.Kind == outline.Exception:
			name.Kind = outline.Class
		case n.Kind == outline.Property:
			name.Kind = outline.Value
		}
		name.IsCovered = name.IsCovered || !n.IsOwnFunction() && mentioned[n.Name]
		names = append(names, name)
	}
	slices.SortStableFunc(names, func(a, b Name) int { return strings.Compare(a.Name, b.Name) })
	return inScope(spec.ScopeOf(s), names)
}

func inScope(scope spec.Scope, names []Name) ([]Name, error) {
	spelt := make([]string, len(names))
	for i, name := range names {
		spelt[i] = name.Name
	}
	return slices.DeleteFunc(names, func(name Name) bool { return !scope.Has(name.Name) }), scope.Check(spelt)
}

// mentionedNames returns the library's top-level names that appear in the invariants.
func mentionedNames(s *spec.Spec) map[string]bool {
	used := map[string]bool{}
	for _, inv := range s.Invariants {
		module := inv.Text("module")
		if module != "" && module != s.Library.Name {
			continue
		}
		for _, path := range pathsOf(s, inv) {
			path = strings.TrimSpace(path)
			used[path[:strings.IndexAny(path+".", ".([")]] = true
			if inner, ok := strings.CutPrefix(path, "default."); ok {
				used[inner[:strings.Index(inner+".", ".")]] = true
			}
		}
	}
	return used
}

func pathsOf(s *spec.Spec, inv *spec.Invariant) []string {
	switch {
	case inv.Kind == nil || inv.Kind.Calls == nil:
		return nil
	case inv.KindName == "version_prefix" && !inv.Given("function"):
		return spec.VersionFunctions(s, s.Library)
	}
	return inv.Kind.Calls(inv)
}
