package model

import (
	"strings"

	"go.starlark.net/syntax"

	"github.com/zsdl-lang/zsdl/internal/lang/outline"
)

// Outline describes the model or one of its functions, or returns nil. It runs nothing.
func (m *Model) Outline(route outline.Route) *outline.Outline {
	whole := &outline.Outline{Symbol: outline.Symbol{Kind: outline.Module}, File: m.File.Name, Line: 1, Certainty: outline.Closed}
	for _, def := range m.Functions {
		home, line := m.Locate(int(def.Def.Line))
		symbol := outline.Symbol{Name: def.Name.Name, Kind: outline.Function, Parameters: []string{}, Doc: docstring(def)}
		for _, parameter := range def.Params {
			symbol.Parameters = append(symbol.Parameters, home.Slice(m.Span(parameter)))
		}
		switch {
		case len(route) == 1 && route[0] == symbol.Name:
			return &outline.Outline{Symbol: symbol, File: home.Name, Line: line}
		case strings.HasPrefix(symbol.Name, "_"):
			whole.Hidden = append(whole.Hidden, symbol.Name)
		default:
			whole.Members = append(whole.Members, symbol)
		}
	}
	if len(route) > 0 {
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
