package lsp

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf16"

	"go.lsp.dev/protocol"

	"github.com/zsdl-lang/zsdl/internal/base/phrase"
	"github.com/zsdl-lang/zsdl/internal/lang/outline"
	"github.com/zsdl-lang/zsdl/internal/project/introspect"
	"github.com/zsdl-lang/zsdl/lsp/internal/bridge"
	"github.com/zsdl-lang/zsdl/lsp/internal/complete"
	"github.com/zsdl-lang/zsdl/lsp/internal/describe"
	"github.com/zsdl-lang/zsdl/lsp/internal/markdown"
	"github.com/zsdl-lang/zsdl/lsp/internal/site"
)

// These replace the protocol package's types, so that a parameter's label can be either text or a pair of offsets.
type (
	signatureHelp struct {
		Signatures      []signature `json:"signatures"`
		ActiveSignature int         `json:"activeSignature,omitzero"`
		ActiveParameter int         `json:"activeParameter"`
	}
	signature struct {
		Label           string                  `json:"label"`
		Documentation   *protocol.MarkupContent `json:"documentation,omitzero"`
		Parameters      []parameter             `json:"parameters"`
		ActiveParameter *int                    `json:"activeParameter,omitzero"`
	}
	parameter struct {
		Label         any    `json:"label"`
		Documentation string `json:"documentation,omitzero"`
	}
)

func (r *request) signatureHelp(params *protocol.SignatureHelpParams) (*signatureHelp, error) {
	v := r.view(params.TextDocument.URI)
	if v == nil {
		return nil, nil
	}
	at, call, argument := complete.CallAt(v.file, v.Offset(params.Position))
	if call == nil {
		return nil, nil
	}
	if at.Scope.Block != nil {
		typed := r.typedSignatures(v.analysis, at.Scope, complete.InvariantAt(v.file, v.Offset(params.Position)), call)
		if typed != nil {
			return typed, nil
		}
	}
	callee, notes := calleeOf(call, at.Scope, r.outliner(v.analysis, new(false)))
	if callee.Parameters == nil {
		return nil, nil
	}
	only := bridge.Signature{Label: describe.Signature(callee), Doc: callee.Doc, Active: -1}
	active := activeParameter(callee.Parameters, call.Arguments[:argument+1])
	for i, text := range callee.Parameters {
		if i == active {
			only.Active = len(only.Parameters)
		}
		p := bridge.Parameter{Label: text}
		if i < len(notes) {
			p.Doc = notes[i]
		}
		if text != "*" && text != "/" {
			only.Parameters = append(only.Parameters, p)
		}
	}
	return r.showSignatures([]bridge.Signature{only}, 0), nil
}

// showSignatures converts a function's overloads for the client, with the one at index best chosen.
//
// Clients mark the first parameter when the active index is missing or out of range. So an overload
// that should have no parameter marked is sent with no parameters.
func (r *request) showSignatures(overloads []bridge.Signature, best int) *signatureHelp {
	can := r.client.TextDocument.SignatureHelp.SignatureInformation
	help := &signatureHelp{ActiveSignature: best}
	if overloads[best].HasActive() {
		help.ActiveParameter = overloads[best].Active
	}
	for _, overload := range overloads {
		shown := signature{Label: phrase.Visible(overload.Label), Parameters: []parameter{}}
		if overload.Doc != "" {
			shown.Documentation = markup(markdown.Quote(overload.Doc), can.DocumentationFormat)
		}
		// Without activeParameterSupport, a client uses one index for all the overloads.
		if overload.HasActive() && (can.ActiveParameterSupport || overload.Active == help.ActiveParameter) {
			shown.Parameters = parametersIn(shown.Label, overload.Parameters, can.ParameterInformation.LabelOffsetSupport)
		}
		if overload.HasActive() && can.ActiveParameterSupport {
			shown.ActiveParameter = &overload.Active
		}
		help.Signatures = append(help.Signatures, shown)
	}
	return help
}

// parametersIn names each parameter by its text, or with byOffsets, by its place in the signature's label.
func parametersIn(label string, parameters []bridge.Parameter, byOffsets bool) (shown []parameter) {
	width := func(text string) int { return len(utf16.Encode([]rune(text))) }
	from := strings.Index(label, "(") + 1
	for _, given := range parameters {
		text := phrase.Visible(given.Label)
		p := parameter{Label: text, Documentation: phrase.VisibleExcept(given.Doc, "\n")}
		at := strings.Index(label[from:], text)
		if at >= 0 && byOffsets {
			start := width(label[:from+at])
			p.Label, from = []int{start, start + width(text)}, from+at+len(text)
		}
		shown = append(shown, p)
	}
	return shown
}

// calleeOf merges what the library and the spec's `functions` say of a function. For an `outcome`, the spec's parameters
// take precedence, since a binding may rearrange the arguments.
func calleeOf(call *introspect.Call, scope *site.Scope, ask func(introspect.Ref) *outline.Outline) (callee outline.Symbol, notes []string) {
	if found := ask(call.Callee); found != nil {
		callee = found.Symbol
	}
	if call.IsHelper {
		return *describe.Helper(scope, call.Name), nil
	}
	declared := describe.Function(scope, call.Name)
	if declared == nil {
		return callee, nil
	}
	doc := cmp.Or(declared.Doc, callee.Doc)
	isOutcome := scope.Kind != nil && scope.Kind.Name == "outcome"
	if callee.Parameters == nil || isOutcome && declared.Parameters != nil {
		callee, notes = declared.Symbol, declared.Notes
	}
	callee.Doc = doc
	return callee, notes
}

// activeParameter returns the index of the parameter that takes the last of the arguments, or -1.
func activeParameter(parameters []string, arguments []introspect.Argument) int {
	position := len(arguments) - 1
	keyword := arguments[position].Keyword
	if keyword != "" {
		isNamed := func(text string) bool {
			return text[:len(text)-len(strings.TrimLeftFunc(text, site.InIdentifier))] == keyword
		}
		i := slices.IndexFunc(parameters, isNamed)
		if i > slices.Index(parameters, "/") {
			return i
		}
		return slices.IndexFunc(parameters, func(text string) bool { return strings.HasPrefix(text, "**") })
	}
	if slices.ContainsFunc(arguments, func(earlier introspect.Argument) bool { return earlier.Keyword != "" }) {
		return -1 // Only a keyword can follow one.
	}
	for i, text := range parameters {
		isHelpersRest := strings.HasSuffix(text, "…") && !strings.Contains(text, "=")
		takesTheRest := strings.HasPrefix(text, "*") || strings.HasPrefix(text, "...") || isHelpersRest
		switch {
		case text == "*" || strings.HasPrefix(text, "**"):
			return -1
		case text == "/":
		case position == 0 || takesTheRest:
			return i
		default:
			position--
		}
	}
	return -1
}
