package cli

import (
	"fmt"
	"slices"
	"strings"

	"github.com/zsdl-lang/zsdl/internal/kinds"
	"github.com/zsdl-lang/zsdl/internal/report"
	"github.com/zsdl-lang/zsdl/internal/spec"
	"github.com/zsdl-lang/zsdl/internal/value"
	"github.com/zsdl-lang/zsdl/runtime"
)

type coverageCmd struct {
	Spec string `arg:"" help:"The spec, compiled or not."`
	targetFlags
}

func (c *coverageCmd) Run(a *app) error {
	l := a.loadWhole(c.Spec)
	if l == nil {
		return nil
	}
	library := l.Spec.Library
	if library.Backend == kinds.CLI {
		return fmt.Errorf("%s is a command, which has no names to list", library)
	}
	session, err := runtime.Open(a.ctx, runtime.Job{Spec: l.Spec, Environment: c.environment(l.config)}, runtime.Options{Timeout: c.timeout()})
	if err != nil {
		return err
	}
	defer session.Close()
	symbols, err := publicNames(a, session)
	if err != nil {
		return fmt.Errorf("cannot list the names of %s: %w", library, err)
	}

	used := usedNames(l.Spec)
	unused := slices.DeleteFunc(slices.Clone(symbols), func(symbol runtime.Symbol) bool { return used[symbol.Name] })
	for _, symbol := range unused {
		a.printf("%-8s  %s%s", symbol.Kind, symbol.Name, symbol.Signature)
	}
	summary := fmt.Sprintf("%d of %s of %s covered", len(symbols)-len(unused), report.Count(len(symbols), "public name"), library)
	if len(symbols) > 0 {
		summary += fmt.Sprintf(" (%d%%)", 100*(len(symbols)-len(unused))/len(symbols))
	}
	a.printf("%s", summary)
	return nil
}

// publicNames looks inside an ES module's default export too, where many keep their API.
func publicNames(a *app, session *runtime.Session) ([]runtime.Symbol, error) {
	symbols, err := session.Symbols(a.ctx, "")
	if err != nil || !slices.ContainsFunc(symbols, func(s runtime.Symbol) bool { return s.Name == "default" && s.Kind == "value" }) {
		return symbols, err
	}
	inner, err := session.Symbols(a.ctx, "default")
	symbols = slices.DeleteFunc(append(symbols, inner...), func(s runtime.Symbol) bool { return s.Name == "default" })
	slices.SortStableFunc(symbols, func(a, b runtime.Symbol) int { return strings.Compare(a.Name, b.Name) })
	return slices.CompactFunc(symbols, func(a, b runtime.Symbol) bool { return a.Name == b.Name }), err
}

// usedNames returns the library's top-level names that the invariants reach.
func usedNames(s *spec.Spec) map[string]bool {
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

// pathsOf returns the paths from the library that an invariant names, and the
// functions that its kind calls by itself.
func pathsOf(s *spec.Spec, inv *spec.Invariant) []string {
	paths := impliedNames(s, inv)
	for _, field := range []string{"function", "encode_fn", "decode_fn", "attribute", "class", "factory", "produce_via"} {
		paths = append(paths, inv.Text(field))
	}
	isBare := inv.Text("entry") == "bare"
	if isBare {
		paths = append(paths, inv.Text("property"))
	}
	for i, item := range inv.List("chain") {
		step, _ := item.(*value.Map)
		if paths = append(paths, step.Text("function")); isBare && i == 0 {
			paths = append(paths, step.Text("method"), step.Text("get"))
		}
	}
	return paths
}

func impliedNames(s *spec.Spec, inv *spec.Invariant) []string {
	switch kind := inv.KindName; {
	case kind == "python_struct_roundtrip":
		return []string{"pack", "unpack"}
	case kind == "python_sqlite_roundtrip":
		return []string{"connect"}
	case kind == "hash_api_equivalence":
		return []string{"new", inv.Text("algorithm")}
	case strings.HasPrefix(kind, "hash_"):
		return []string{"new", "EVP_get_digestbyname", "EVP_Digest"}
	case kind == "roundtrip":
		return []string{"compress", "uncompress"}
	case kind == "call_ge" && inv.Has("src_b64"):
		return []string{"compress2"}
	case kind == "lz4_roundtrip":
		return []string{"LZ4_compress_default", "LZ4_decompress_safe"}
	case kind == "pcre2_match":
		return []string{"pcre2_compile_8", "pcre2_match_8"}
	case kind == "version_prefix" && inv.Get("function") == nil:
		return []string{s.Library.VersionFunction, s.Library.Name + "Version", s.Library.Name + "_version"}
	case inv.Get("class") == nil && (kind == "node_constructor_call_eq" || inv.Text("entry") == "constructor"):
		return []string{"default"}
	}
	return nil
}
