// Package coverage says how much of a library a spec reaches.
package coverage

import (
	"context"
	"slices"
	"strings"

	"github.com/zsdl-lang/zsdl/internal/lang/spec"
	"github.com/zsdl-lang/zsdl/internal/runtime"
	"github.com/zsdl-lang/zsdl/internal/search/strength"
)

// Name is a public name of a library, or a method of one of its classes.
type Name struct {
	runtime.Symbol
	// IsCovered is set if an invariant calls it, or reads it if it is not callable.
	IsCovered bool
}

// Names runs the spec, and says which public names it uses.
func Names(ctx context.Context, session *runtime.Session, s *spec.Spec) (names []Name, err error) {
	symbols, err := publicNames(ctx, session)
	if err != nil {
		return nil, err
	}
	functions, err := session.Functions(ctx)
	if err != nil {
		return nil, err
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
	unlisted := map[string]bool{}
	for _, f := range functions {
		unlisted[f.Function] = true
	}
	for _, symbol := range symbols {
		isCallable := unlisted[symbol.Name] || symbol.Kind == "function"
		names = append(names, Name{symbol, called[symbol.Name] || !isCallable && mentioned[symbol.Name]})
		delete(unlisted, symbol.Name)
	}
	for name := range unlisted {
		kind := "function"
		if name != s.Library.Name && strings.Contains(name, ".") {
			kind = "method"
		}
		names = append(names, Name{runtime.Symbol{Name: name, Kind: kind}, called[name]})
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

// publicNames lists the library's names, including those inside an ES module's default export, where many packages keep
// their API.
func publicNames(ctx context.Context, session *runtime.Session) ([]runtime.Symbol, error) {
	symbols, err := session.Symbols(ctx, "")
	if err != nil || !slices.ContainsFunc(symbols, func(s runtime.Symbol) bool { return s.Name == "default" && s.Kind == "value" }) {
		return symbols, err
	}
	inner, err := session.Symbols(ctx, "default")
	symbols = slices.DeleteFunc(append(symbols, inner...), func(s runtime.Symbol) bool { return s.Name == "default" })
	slices.SortStableFunc(symbols, func(a, b runtime.Symbol) int { return strings.Compare(a.Name, b.Name) })
	return slices.CompactFunc(symbols, func(a, b runtime.Symbol) bool { return a.Name == b.Name }), err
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
