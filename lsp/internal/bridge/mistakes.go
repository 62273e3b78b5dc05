package bridge

import (
	"context"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"sync"

	"go.lsp.dev/protocol"

	"github.com/zsdl-lang/zsdl/grammar/source"
	"github.com/zsdl-lang/zsdl/internal/base/phrase"
	"github.com/zsdl-lang/zsdl/internal/lang/codes"
	"github.com/zsdl-lang/zsdl/internal/lang/eval"
	"github.com/zsdl-lang/zsdl/internal/lang/kinds"
	"github.com/zsdl-lang/zsdl/internal/lang/outline"
	"github.com/zsdl-lang/zsdl/internal/project"
	"github.com/zsdl-lang/zsdl/internal/project/introspect"
)

// An engine finds much that a spec does on purpose, or that only its stubs forbid. These are kept:
//
//   - a name that the type lacks, if it has one that is nearly the same;
//   - on Python, arguments that cannot be matched to the parameters;
//   - on Node, too few arguments for one of Node's own functions, which check theirs.
//
// The type of an argument is never a mistake, and nor is anything in steps that need not succeed.

// mostInvariants bounds the document, so that a long table does not keep the engine from other questions.
const mostInvariants = 500

var (
	unmatchedArguments = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^(Arguments? missing for parameter|Expected (no|\d+|\d+ more) positional|No parameter named)`)
	})
	argumentCounts = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^Expected (?:at least )?(\d+)\S* arguments?, but got (\d+)`)
	})
)

// complaint is one of an engine's diagnostics.
type complaint struct {
	Range protocol.Range `json:"range"`
	// Code is pyright's name of a rule, or TypeScript's number.
	Code    any    `json:"code"`
	Message string `json:"message"`
}

// Invariants returns those of a spec that Mistakes looks at.
func Invariants(checked *project.Loaded) (all []introspect.Invariant) {
	for written, inv := range introspect.Invariants(checked) {
		// A `call` with `raises` has become one of these.
		raises := inv.Given("expected_exception") || written.Field("call").Node != nil && strings.HasPrefix(inv.Text("steps"), "raises ")
		if !raises && inv.Origin.File == checked.Spec.File && HasCode(written) && Serves(written.Library) {
			all = append(all, written)
		}
		if len(all) == mostInvariants {
			break
		}
	}
	return all
}

// Mistakes returns the wrong names and arguments in some invariants of one spec.
func (b Bridge) Mistakes(ctx context.Context, invariants []introspect.Invariant) ([]introspect.Mistake, error) {
	t := newTranslator(b.Engine.Family, reading)
	var body strings.Builder
	for i, inv := range invariants {
		body.WriteString(t.invariant(i, inv, false))
	}
	prelude := t.prelude(b.Engine.Program, invariants[0].Library, body.String())
	d := t.finish(prelude+body.String(), t.family, b.Dir, "check")
	complaints, err := b.complaints(ctx, d)
	if err != nil {
		return nil, err
	}
	var mistakes []introspect.Mistake
	mapper := d.mapper()
	for _, c := range complaints {
		mistake, err := b.judge(ctx, d, c, mapper.Span(c.Range))
		if err != nil {
			return nil, err
		}
		if mistake != nil {
			mistakes = append(mistakes, *mistake)
		}
	}
	return mistakes, nil
}

func (b Bridge) complaints(ctx context.Context, d *document) ([]complaint, error) {
	var report struct {
		Items []complaint `json:"items"`
	}
	params := map[string]any{"textDocument": protocol.TextDocumentIdentifier{URI: d.URI}}
	err := b.Engine.Ask(ctx, d.Document, protocol.MethodTextDocumentDiagnostic, params, &report)
	return report.Items, err
}

// judge decides whether an engine's complaint about a span is a real mistake in the spec. It returns nil if not.
func (b Bridge) judge(ctx context.Context, d *document, c complaint, span source.Span) (*introspect.Mistake, error) {
	name := d.last(func(m *mark) bool { return m.kind == nameMark && m.span == span })
	switch fmt.Sprint(c.Code) {
	case "reportAttributeAccessIssue", "2339", "2551":
		if name.isSure() && name.use.Role == introspect.Member {
			return b.misspelling(ctx, d, name)
		}
	case "reportCallIssue":
		if unmatchedArguments().MatchString(c.Message) {
			return unmatched(d, c, span, name), nil
		}
	case "2554", "2555":
		if name.isSure() {
			return b.tooFew(ctx, d, c, name)
		}
	}
	return nil, nil
}

// isSure reports whether the invariant is certain to fail if the marked name is missing or its call raises.
func (m *mark) isSure() bool {
	return m != nil && m.use != nil && m.mustSucceed && m.use.Role != introspect.Helper &&
		(m.use.Role == introspect.Variable || m.use.Certainty != outline.Open)
}

func (b Bridge) misspelling(ctx context.Context, d *document, name *mark) (*introspect.Mistake, error) {
	written := name.use.Name
	// Stubs leave out private names, and on Node, data also has the methods that it has in Python.
	isPythons := func(class string) bool {
		return b.Engine.Family == kinds.Node && slices.Contains(eval.Methods(class), written)
	}
	if strings.HasPrefix(written, "_") || slices.ContainsFunc([]string{"str", "bytes", "list", "dict"}, isPythons) {
		return nil, nil
	}
	members, err := b.propose(ctx, d, name.span.Start, memberCursor)
	var names []string
	for _, member := range members {
		names = append(names, member.Name)
	}
	meant, _ := phrase.Closest(written, names)
	if slices.Contains(names, written) || !phrase.IsSureTypo(written, meant) {
		return nil, err
	}
	isInSource, err := b.sourceMentions(ctx, d, name, meant)
	if isInSource || err != nil {
		return nil, err
	}
	message := fmt.Sprintf("its type has no `%s`", written)
	return &introspect.Mistake{Use: *name.use, Code: codes.UnknownName, Message: message, Meant: meant}, nil
}

// sourceMentions reports whether the Python file that defines the meant name also defines the written one. If so, the
// written name is right, and only the stub lacks it.
func (b Bridge) sourceMentions(ctx context.Context, d *document, name *mark, meant string) (bool, error) {
	mended := d.Document
	mended.Text = d.Text[:name.span.Start] + meant + d.Text[name.span.End:]
	var declared []protocol.Location
	err := b.Engine.Ask(ctx, mended, protocol.MethodTextDocumentDefinition, d.at(name.span.Start), &declared)
	word := regexp.QuoteMeta(name.use.Name)
	definition := regexp.MustCompile(`(?m)\b(def|class|import|as) ` + word + `\b|(^\s*|self\.)` + word + `\s*[:=]`)
	return slices.ContainsFunc(declared, func(location protocol.Location) bool {
		if !strings.HasSuffix(string(location.URI), ".py") {
			return false
		}
		text, _ := os.ReadFile(location.URI.FsPath()) // The document itself is not on disk.
		return definition.Match(text)
	}), err
}

// unmatched converts pyright's complaint about arguments, which may be on a keyword, an argument or a whole call.
func unmatched(d *document, c complaint, span source.Span, name *mark) *introspect.Mistake {
	isAboutCall := strings.HasPrefix(c.Message, "Argument") || strings.Contains(c.Message, " more ")
	call := d.last(func(m *mark) bool {
		return m.kind == callMark && m.span.Start <= span.Start && span.End <= m.span.End && (m.span != span || isAboutCall)
	})
	if !call.isSure() {
		return nil
	}
	mistake := &introspect.Mistake{Use: *call.use, Code: codes.WrongArguments, Message: wrongCall(call.use.Name, c.Message)}
	if name.isSure() && name.use.Role == introspect.Keyword {
		mistake.Use = *name.use
	}
	return mistake
}

func wrongCall(function, message string) string {
	message, _, _ = strings.Cut(strings.ReplaceAll(message, `"`, "`"), "\n")
	return fmt.Sprintf("wrong arguments for `%s`: %s", function, strings.ToLower(message[:1])+strings.TrimSuffix(message[1:], "."))
}

// tooFew converts TypeScript's complaint about too few arguments. It allows a call with none at all, which is how a spec
// tests what a function does with `undefined`.
func (b Bridge) tooFew(ctx context.Context, d *document, c complaint, name *mark) (*introspect.Mistake, error) {
	counts := argumentCounts().FindStringSubmatch(c.Message)
	call := d.last(func(m *mark) bool { return m.kind == callMark && m.use == name.use })
	if counts == nil || call == nil || counts[2] == "0" || name.span.End >= call.span.End {
		return nil, nil
	}
	var declared []protocol.Location
	err := b.Engine.Ask(ctx, d.Document, protocol.MethodTextDocumentDefinition, d.at(name.span.Start), &declared)
	if len(declared) == 0 || !strings.Contains(strings.ReplaceAll(declared[0].URI.FsPath(), `\`, "/"), "/@types/node/") {
		return nil, err
	}
	return &introspect.Mistake{Use: *name.use, Code: codes.WrongArguments, Message: wrongCall(name.use.Name, c.Message)}, nil
}
