package lsp

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"go.lsp.dev/protocol"

	"github.com/zsdl-lang/zsdl/internal/lang/outline"
	"github.com/zsdl-lang/zsdl/internal/project/introspect"
	"github.com/zsdl-lang/zsdl/lsp/internal/bridge"
	"github.com/zsdl-lang/zsdl/lsp/internal/describe"
	"github.com/zsdl-lang/zsdl/lsp/internal/markdown"
	"github.com/zsdl-lang/zsdl/lsp/internal/site"
	"github.com/zsdl-lang/zsdl/lsp/internal/usage"
)

// withBridge calls ask if there is a type engine for a library. It reports whether the engine was too slow.
func (r *request) withBridge(a *analysis, library introspect.Library, ask func(context.Context, bridge.Bridge) error) (isLate bool) {
	if !bridge.Serves(library) {
		return false
	}
	engine := r.server.engineFor(r.snapshot, a, library.Backend.Driver)
	if engine == nil {
		return false
	}
	ctx, cancel := context.WithTimeout(r.ctx, r.server.engines.patience)
	defer cancel()
	return errors.Is(ask(ctx, bridge.Bridge{Engine: engine, Dir: a.dir}), context.DeadlineExceeded)
}

// offer is the latest completion list with items from an engine. It is kept for completionItem/resolve.
type offer struct {
	bridge    bridge.Bridge
	proposals []bridge.Proposal
}

func (r *request) typedProposals(a *analysis, inv introspect.Invariant, use *introspect.Use, late *bool) (found bridge.Proposals) {
	isLate := r.withBridge(a, inv.Library, func(ctx context.Context, b bridge.Bridge) (err error) {
		found, err = b.Complete(ctx, inv, use)
		r.server.offer.Store(&offer{b, slices.Concat(found.Keywords, found.Members)})
		return err
	})
	*late = *late || isLate
	return found
}

// resolveCompletion adds a signature and documentation to an item. Engines give those for only one item at a time.
func (r *request) resolveCompletion(item *protocol.CompletionItem) (*protocol.CompletionItem, error) {
	last := cmp.Or(r.server.offer.Load(), &offer{})
	i := slices.IndexFunc(last.proposals, func(p bridge.Proposal) bool { return p.Name == item.Label })
	if i < 0 || len(item.Data) == 0 {
		return item, nil
	}
	ctx, cancel := context.WithTimeout(r.ctx, r.server.engines.patience)
	defer cancel()
	described, _ := last.bridge.Describe(ctx, last.proposals[i]) // The item serves without a description.
	if described.Signature != "" {
		item.Documentation = markup(showDescription(described), r.client.TextDocument.Completion.CompletionItem.DocumentationFormat)
	}
	return item, nil
}

func showDescription(d bridge.Description) string {
	return markdown.Paragraphs(markdown.Block(d.Language, d.Signature), markdown.Quote(d.Doc))
}

// typedName describes a name as its engine does, or returns "". Stubs have no docstrings, so those may come from the loaded library.
func (h *hovering) typedName(use *introspect.Use) string {
	if h.Scope.Block == nil || use.Role != introspect.Member && use.Role != introspect.Keyword && use.Role != introspect.Variable {
		return ""
	}
	var described bridge.Description
	inv := usage.Invariant(h.Site, h.spec.file)
	h.withBridge(h.spec, inv.Library, func(ctx context.Context, b bridge.Bridge) (err error) {
		described, err = b.Hover(ctx, inv, use)
		return err
	})
	if described.Signature == "" {
		return ""
	}
	if use.Role == introspect.Member {
		described.Doc = h.docOf(h.spec, h.Scope, use.Name, use.Value, described.Doc)
	}
	return showDescription(described)
}

// docOf returns a name's documentation: the description in the spec's `functions`, followed by the engine's text. If the
// engine has none, it uses the loaded library's.
func (r *request) docOf(a *analysis, scope *site.Scope, name string, ref introspect.Ref, doc string) string {
	if doc == "" {
		doc = cmp.Or(r.outliner(a, new(false))(ref), &outline.Outline{}).Doc
	}
	if declared := describe.Function(scope, name); declared != nil {
		return markdown.Paragraphs(declared.Doc, doc)
	}
	return doc
}

// typedSignatures returns a call's overloads as its engine knows them, or nil.
func (r *request) typedSignatures(a *analysis, scope *site.Scope, inv introspect.Invariant, call *introspect.Call) *signatureHelp {
	if call.IsHelper {
		return nil
	}
	var overloads []bridge.Signature
	var best int
	r.withBridge(a, inv.Library, func(ctx context.Context, b bridge.Bridge) (err error) {
		overloads, best, err = b.Signatures(ctx, inv, call)
		return err
	})
	if best < 0 || best >= len(overloads) {
		return nil
	}
	for i, overload := range overloads {
		overloads[i].Doc = r.docOf(a, scope, call.Name, call.Callee, overload.Doc)
	}
	return r.showSignatures(overloads, best)
}

// typedDefinitions returns where an engine finds a name declared, which may be in a stub.
func (r *request) typedDefinitions(a *analysis, at *site.Site, use *introspect.Use) (found protocol.LocationSlice) {
	if at.Scope.Block == nil {
		return nil
	}
	inv := usage.Invariant(at, a.file)
	r.withBridge(a, inv.Library, func(ctx context.Context, b bridge.Bridge) error {
		outside, inSpec, err := b.Definitions(ctx, inv, use)
		for _, span := range inSpec {
			found = append(found, r.places().location(a.file, span))
		}
		if r.settings.LibrarySource {
			found = append(found, outside...)
		}
		return err
	})
	return found
}
