package bridge

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"go.lsp.dev/protocol"

	"github.com/zsdl-lang/zsdl/grammar/source"
	"github.com/zsdl-lang/zsdl/internal/lang/kinds"
	"github.com/zsdl-lang/zsdl/internal/project/introspect"
	"github.com/zsdl-lang/zsdl/internal/project/typeengine"
)

// Bridge asks an engine about the specs in one folder.
type Bridge struct {
	Engine *typeengine.Engine
	Dir    string
}

// Serves reports whether an engine can describe a library. It cannot for a clean room, whose modules are in folders that the
// engine does not search.
func Serves(l introspect.Library) bool {
	return l.Backend != nil && l.Name != "" && l.Backend.Cleanroom == "" &&
		(l.Backend.Driver == kinds.Python || l.Backend.Driver == kinds.Node)
}

// HasCode reports whether an invariant has steps or a `call`.
func HasCode(inv introspect.Invariant) bool {
	return slices.ContainsFunc(codeFields, func(name string) bool { return inv.Field(name).Node != nil })
}

// translate writes the document for a question about a name, or about any place in code if use is nil.
func (b Bridge) translate(inv introspect.Invariant, use *introspect.Use, p purpose) *document {
	t := newTranslator(b.Engine.Family, p)
	var body string
	switch {
	case use == nil || isCode(inv, use.Node):
		body = t.invariant(0, inv, true)
	case use.Owner.Known() && use.Owner.Backend.Driver == t.family && use.Role <= introspect.Keyword:
		body = t.route(use)
	}
	return t.finish(t.prelude(b.Engine.Program, inv.Library, body)+body, t.family, b.Dir, "question")
}

// Proposal is something that may be typed.
type Proposal struct {
	Name string
	Kind protocol.CompletionItemKind
	// item is the engine's private data for this proposal, and document is the text that was completed. Describe sends both
	// back.
	item     protocol.LSPAny
	document typeengine.Document
}

// Proposals holds the proposals for each thing that the word at a cursor may become.
type Proposals struct {
	// Members are the members of an object or of the library, or the keys of an options object.
	Members, Keywords []Proposal
	// Texts are the strings that a parameter takes.
	Texts []Proposal
}

// Complete returns the proposals at the grammar.Cursor in an invariant. use is the name at the cursor, or nil.
func (b Bridge) Complete(ctx context.Context, inv introspect.Invariant, use *introspect.Use) (all Proposals, err error) {
	d := b.translate(inv, use, completing)
	for kind, list := range map[markKind]*[]Proposal{memberCursor: &all.Members, keywordCursor: &all.Keywords, textCursor: &all.Texts} {
		cursor := d.last(func(m *mark) bool { return m.kind == kind })
		if cursor != nil && err == nil {
			*list, err = b.propose(ctx, d, cursor.span.Start, kind)
		}
	}
	return all, err
}

func (b Bridge) propose(ctx context.Context, d *document, offset int, kind markKind) ([]Proposal, error) {
	var list struct {
		Items []struct {
			Label    string                      `json:"label"`
			SortText string                      `json:"sortText"`
			Kind     protocol.CompletionItemKind `json:"kind"`
			Data     protocol.LSPAny             `json:"data"`
		} `json:"items"`
	}
	err := b.Engine.Ask(ctx, d.Document, protocol.MethodTextDocumentCompletion, d.at(offset), &list)
	if err != nil {
		return nil, err
	}
	proposals, order := make([]Proposal, 0, len(list.Items)), make(map[string]string, len(list.Items))
	for _, item := range list.Items {
		name := b.nameOf(item.Label, item.Kind, kind)
		if name != "" {
			proposals, order[name] = append(proposals, Proposal{name, item.Kind, item.Data, d.Document}), item.SortText
		}
	}
	slices.SortStableFunc(proposals, func(x, y Proposal) int { return cmp.Compare(order[x.Name], order[y.Name]) })
	return proposals, nil
}

// nameOf returns what to type for an engine's item, or "" if steps cannot use it at that cursor.
func (b Bridge) nameOf(label string, kind protocol.CompletionItemKind, cursor markKind) string {
	isPython := b.Engine.Family == kinds.Python
	switch {
	case cursor == textCursor && isPython:
		return between(label, `"`, `"`)
	case cursor == textCursor:
		return label
	case cursor == keywordCursor && isPython:
		return between(label, "", "=")
	case cursor == keywordCursor && kind != protocol.CompletionItemKindField && kind != protocol.CompletionItemKindMethod:
		return ""
	case kind == protocol.CompletionItemKindKeyword || kind == protocol.CompletionItemKindText || strings.HasPrefix(label, prefix):
		return ""
	}
	return attribute(strings.TrimSuffix(label, "?"))
}

// Describe returns the signature and the documentation of a proposal.
func (b Bridge) Describe(ctx context.Context, p Proposal) (Description, error) {
	var item struct {
		Detail        string `json:"detail"`
		Documentation prose  `json:"documentation"`
	}
	params := map[string]any{"label": p.Name, "kind": p.Kind, "data": p.item}
	err := b.Engine.Ask(ctx, p.document, protocol.MethodCompletionItemResolve, params, &item)
	if b.Engine.Family == kinds.Python {
		return describePython(string(item.Documentation)), err
	}
	return Description{"typescript", unprefixed(item.Detail), plain(string(item.Documentation))}, err
}

// Signature is one overload of a function.
type Signature struct {
	// Label holds each of the Parameters, in order.
	Label, Doc string
	Parameters []Parameter
	// Active is the index of the parameter at the cursor, and out of range if none takes that argument.
	Active int
}

// HasActive reports whether some parameter takes the argument at the cursor.
func (s Signature) HasActive() bool { return 0 <= s.Active && s.Active < len(s.Parameters) }

// Parameter is a part of a Signature.
type Parameter struct{ Label, Doc string }

// Signatures returns the overloads of the call around grammar.Cursor, and the index of the one that fits best.
func (b Bridge) Signatures(ctx context.Context, inv introspect.Invariant, call *introspect.Call) (all []Signature, best int, err error) {
	if !HasCode(inv) {
		return nil, 0, nil
	}
	d := b.translate(inv, nil, reading)
	cursor := d.last(func(m *mark) bool { return m.kind == argumentCursor })
	if cursor == nil {
		return nil, 0, nil
	}
	type documented struct {
		Label         string `json:"label"`
		Documentation prose  `json:"documentation"`
	}
	var help struct {
		Signatures []struct {
			documented
			Parameters      []documented `json:"parameters"`
			ActiveParameter *int         `json:"activeParameter"`
		} `json:"signatures"`
		ActiveSignature int `json:"activeSignature"`
	}
	err = b.Engine.Ask(ctx, d.Document, protocol.MethodTextDocumentSignatureHelp, d.at(cursor.span.Start), &help)
	for _, given := range help.Signatures {
		s := Signature{Label: unprefixed(given.Label), Doc: plain(string(given.Documentation))}
		s.Active = *cmp.Or(given.ActiveParameter, new(len(given.Parameters)))
		if strings.HasPrefix(s.Label, "(") {
			s.Label = call.Name + s.Label
		}
		for _, p := range given.Parameters {
			s.Parameters = append(s.Parameters, Parameter{unprefixed(p.Label), plain(string(p.Documentation))})
		}
		all = append(all, s)
	}
	return all, help.ActiveSignature, err
}

// askAbout sends a request about a name. It leaves result alone if the document lacks that name.
func (b Bridge) askAbout(ctx context.Context, inv introspect.Invariant, use *introspect.Use, method string, result any) (*document, error) {
	d := b.translate(inv, use, reading)
	name := d.last(func(m *mark) bool { return m.kind == nameMark && m.use != nil && m.use.Span == use.Span })
	if name == nil {
		return d, nil
	}
	return d, b.Engine.Ask(ctx, d.Document, method, d.at(name.span.Start), result)
}

// Hover describes a name. The description is empty if the engine does not know its type.
func (b Bridge) Hover(ctx context.Context, inv introspect.Invariant, use *introspect.Use) (Description, error) {
	var hover struct {
		Contents prose `json:"contents"`
	}
	_, err := b.askAbout(ctx, inv, use, protocol.MethodTextDocumentHover, &hover)
	described := describeTypeScript(string(hover.Contents))
	if b.Engine.Family == kinds.Python {
		described = describePython(string(hover.Contents))
	}
	if described.isUnknown() {
		return Description{}, err
	}
	return described, err
}

// Definitions returns where a name is declared: in a library's files, or at spans of the spec.
func (b Bridge) Definitions(ctx context.Context, inv introspect.Invariant,
	use *introspect.Use) (outside []protocol.Location, inSpec []source.Span, err error) {
	var locations []protocol.Location
	d, err := b.askAbout(ctx, inv, use, protocol.MethodTextDocumentDefinition, &locations)
	for _, location := range locations {
		if !strings.Contains(string(location.URI), "/"+prefix) {
			outside = append(outside, location)
			continue
		}
		start := d.mapper().Offset(location.Range.Start)
		name := d.last(func(m *mark) bool { return m.kind == nameMark && m.use != nil && m.span.Start == start })
		if name != nil {
			inSpec = append(inSpec, name.use.Span)
		}
	}
	return outside, inSpec, err
}
