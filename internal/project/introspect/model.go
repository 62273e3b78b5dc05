package introspect

import (
	"strings"

	"go.starlark.net/syntax"

	"github.com/zsdl-lang/zsdl/grammar/source"
	"github.com/zsdl-lang/zsdl/internal/lang/model"
	"github.com/zsdl-lang/zsdl/internal/lang/outline"
)

// modelOutline returns the outline of a spec's model or of one of its functions, or nil. It runs nothing.
func modelOutline(ref Ref, specFile *source.File, read func(path string) (*source.File, error)) *outline.Outline {
	file, err := read(model.Path(specFile, ref.Name))
	if err != nil {
		return nil
	}
	parsed, _ := model.Parse(file, func(name string) (*source.File, error) { return read(model.Path(file, name)) })
	if parsed == nil {
		return nil
	}
	whole := &outline.Outline{Symbol: outline.Symbol{Name: ref.Name, Kind: outline.Module},
		File: file.Name, Line: 1, Certainty: outline.Closed}
	for _, def := range parsed.Functions {
		home, line := parsed.Locate(int(def.Def.Line))
		symbol := outline.Symbol{Name: def.Name.Name, Kind: outline.Function, Parameters: []string{}, Doc: docstring(def)}
		for _, parameter := range def.Params {
			symbol.Parameters = append(symbol.Parameters, home.Slice(parsed.Span(parameter)))
		}
		switch {
		case len(ref.Route) == 1 && ref.Route[0] == symbol.Name:
			return &outline.Outline{Symbol: symbol, File: home.Name, Line: line}
		case strings.HasPrefix(symbol.Name, "_"):
			whole.Hidden = append(whole.Hidden, symbol.Name)
		default:
			whole.Members = append(whole.Members, symbol)
		}
	}
	if len(ref.Route) > 0 {
		return nil
	}
	return whole
}

func docstring(def *syntax.DefStmt) (doc string) {
	if first, isExpression := def.Body[0].(*syntax.ExprStmt); isExpression {
		if literal, isLiteral := first.X.(*syntax.Literal); isLiteral {
			doc, _ = literal.Value.(string)
		}
	}
	return strings.TrimSpace(strings.ReplaceAll(doc, "\n    ", "\n"))
}
