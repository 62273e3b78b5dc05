package lsp

import (
	"cmp"
	"slices"
	"strings"

	"go.lsp.dev/protocol"

	"github.com/zsdl-lang/zsdl/grammar"
	"github.com/zsdl-lang/zsdl/grammar/source"
	"github.com/zsdl-lang/zsdl/lsp/internal/site"
)

// maxWorkspaceSymbols bounds an answer; the client asks again as the user types.
const maxWorkspaceSymbols = 200

var itemSymbols = map[string]protocol.SymbolKind{
	invariantItem: protocol.SymbolKindFunction, tableItem: protocol.SymbolKindStruct, rowItem: protocol.SymbolKindMethod,
}

func (r *request) documentSymbols(params *protocol.DocumentSymbolParams) (protocol.DocumentSymbolResult, error) {
	v := r.view(params.TextDocument.URI)
	if v == nil {
		return nil, nil
	}
	symbols := slices.Concat(v.sectionSymbols(), v.blockSymbols())
	slices.SortStableFunc(symbols, func(a, b protocol.DocumentSymbol) int { return cmp.Compare(a.Range.Start.Line, b.Range.Start.Line) })
	if r.client.TextDocument.DocumentSymbol.HierarchicalDocumentSymbolSupport {
		return protocol.DocumentSymbolSlice(symbols), nil
	}

	var flat protocol.SymbolInformationSlice
	address := r.uriOf(v.file.Name)
	for _, symbol := range symbols {
		flat = append(flat, symbolAt(symbol.Name, symbol.Kind, "", protocol.Location{URI: address, Range: symbol.Range}))
		for _, child := range symbol.Children {
			flat = append(flat, symbolAt(child.Name, child.Kind, symbol.Name, protocol.Location{URI: address, Range: child.Range}))
		}
	}
	return flat, nil
}

func (v *view) sectionSymbols() []protocol.DocumentSymbol {
	var symbols []protocol.DocumentSymbol
	for _, b := range v.Tree.Blocks {
		if b.Kind != grammar.SectionBlock || strings.TrimSpace(b.Key.Text) == "" {
			continue
		}
		section := v.symbol(b.Key.Text, b.Value.Text, protocol.SymbolKindProperty, b.Span, b.Key.Span)
		for s := range v.root().Within(b.Span) {
			if s.Role == site.ConstantDefinition && s.Alias == nil && strings.TrimSpace(s.Node.Text) != "" {
				constant, _ := s.Constant()
				section.Children = append(section.Children,
					v.symbol(s.Node.Text, site.Text(constant), protocol.SymbolKindConstant, s.Node.Span, s.Node.Span))
			}
		}
		symbols = append(symbols, section)
	}
	return symbols
}

func (v *view) blockSymbols() []protocol.DocumentSymbol {
	var symbols []protocol.DocumentSymbol
	for _, b := range v.blocks() {
		symbol := v.symbol(b.ID, "", itemSymbols[b.itemKind()], b.Span, b.IDSpan)
		if len(b.invariants) > 0 && b.invariants[0].KindName != "" {
			symbol.Detail = &b.invariants[0].KindName
		}
		for _, row := range b.rows() {
			origin := row.Origin
			if origin.File == v.file && overlap(origin.Span, b.Span) && strings.TrimSpace(row.ID) != "" {
				symbol.Children = append(symbol.Children, v.symbol(row.ID, "", itemSymbols[rowItem], origin.Span, origin.Head))
			}
		}
		symbols = append(symbols, symbol)
	}
	return symbols
}

func (v *view) symbol(name, detail string, kind protocol.SymbolKind, span, head source.Span) protocol.DocumentSymbol {
	// An id that comes through an alias is written elsewhere, which clients refuse.
	if head.Start < span.Start || head.End > span.End {
		head = span
	}
	symbol := protocol.DocumentSymbol{Name: name, Kind: kind, Range: v.Range(span), SelectionRange: v.Range(head)}
	if detail != "" {
		symbol.Detail = &detail
	}
	return symbol
}

func symbolAt(name string, kind protocol.SymbolKind, container string, at protocol.Location) protocol.SymbolInformation {
	symbol := protocol.SymbolInformation{BaseSymbolInformation: protocol.BaseSymbolInformation{Name: name, Kind: kind}, Location: at}
	if container != "" {
		symbol.ContainerName = &container
	}
	return symbol
}

func (r *request) workspaceSymbols(params *protocol.WorkspaceSymbolParams) (protocol.SymbolInformationSlice, error) {
	listings, err := r.listWorkspace()
	if err != nil {
		return nil, err
	}
	query := strings.ToLower(params.Query)
	var byRank [noMatch]protocol.SymbolInformationSlice
	consider := func(name string, kind protocol.SymbolKind, container string, at protocol.Location) {
		rank := match(query, strings.ToLower(name))
		if rank != noMatch && name != "" && len(byRank[rank]) < maxWorkspaceSymbols {
			byRank[rank] = append(byRank[rank], symbolAt(name, kind, container, at))
		}
	}
	for _, listed := range listings {
		consider(listed.Name, protocol.SymbolKindModule, "", protocol.Location{URI: listed.URI})
		for _, outer := range listed.Items {
			for _, item := range append([]item{outer}, outer.Children...) {
				consider(item.ID, itemSymbols[item.Kind], listed.Name, item.Location)
			}
		}
	}
	found := slices.Concat(byRank[:]...)
	return found[:min(len(found), maxWorkspaceSymbols)], nil
}

// How well a name matches a query, the best first.
const (
	exactMatch = iota
	partMatch
	scatteredMatch
	noMatch
)

func match(query, name string) int {
	switch {
	case name == query:
		return exactMatch
	case strings.Contains(name, query):
		return partMatch
	}
	for _, letter := range strings.ReplaceAll(query, " ", "") {
		var found bool
		if _, name, found = strings.Cut(name, string(letter)); !found {
			return noMatch
		}
	}
	return scatteredMatch
}
