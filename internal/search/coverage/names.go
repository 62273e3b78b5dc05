// Package coverage says how much of a library a spec reaches.
package coverage

import (
	"context"
	"slices"
	"strings"

	"github.com/zsdl-lang/zsdl/internal/lang/spec"
	"github.com/zsdl-lang/zsdl/runtime"
)

// PublicNames looks inside an ES module's default export too, where many keep their API.
func PublicNames(ctx context.Context, session *runtime.Session) ([]runtime.Symbol, error) {
	symbols, err := session.Symbols(ctx, "")
	if err != nil || !slices.ContainsFunc(symbols, func(s runtime.Symbol) bool { return s.Name == "default" && s.Kind == "value" }) {
		return symbols, err
	}
	inner, err := session.Symbols(ctx, "default")
	symbols = slices.DeleteFunc(append(symbols, inner...), func(s runtime.Symbol) bool { return s.Name == "default" })
	slices.SortStableFunc(symbols, func(a, b runtime.Symbol) int { return strings.Compare(a.Name, b.Name) })
	return slices.CompactFunc(symbols, func(a, b runtime.Symbol) bool { return a.Name == b.Name }), err
}

// UsedNames returns the library's top-level names that the invariants reach.
func UsedNames(s *spec.Spec) map[string]bool {
	used := map[string]bool{}
	for _, inv := range s.Invariants {
		if module := inv.Text("module"); module != "" && module != s.Library.Name {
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
