package complete

import (
	"regexp"
	"strings"
	"sync"

	"go.lsp.dev/protocol"

	"github.com/zsdl-lang/zsdl/grammar"
	"github.com/zsdl-lang/zsdl/internal/lang/eval"
	"github.com/zsdl-lang/zsdl/internal/lang/expr"
	"github.com/zsdl-lang/zsdl/lsp/internal/site"
)

// beforePlatform matches a condition that ends where a platform's name belongs.
// Its group is the opening quote, if that is typed.
var beforePlatform = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`platform\s*(?:==|!=|in\b|not\s+in\b|\.startswith)[\s(\[]*(?:["'\\]+\w*["'\\]+\s*,\s*)*(["'\\]*)$`)
})

// conditions proposes the names and the platforms of `skip_if`.
func (c *cursor) conditions() []Item {
	c.inWord = site.InIdentifier
	quote := `"`
	if c.Node.Style == grammar.DoubleQuotedStyle {
		quote = "'"
	}
	lead := c.lead()
	match := beforePlatform().FindStringSubmatch(lead)
	switch {
	case match != nil:
		items := named(protocol.CompletionItemKindEnumMember, expr.Platforms...)
		if match[1] == "" {
			return wrapped(quote, items, quote)
		}
		return items
	case strings.Count(lead, quote)%2 == 1:
		return nil
	case strings.HasSuffix(lead, "."):
		return named(protocol.CompletionItemKindMethod, "startswith", "endswith")
	}

	var items []Item
	for _, name := range expr.SkipIfNames {
		item := Item{Label: name.Name, Kind: protocol.CompletionItemKindVariable, Doc: name.Doc}
		if name.Name == "semver_satisfies" && !strings.Contains(c.after, "(") {
			item.Kind = protocol.CompletionItemKindFunction
			item.Insert = text("semver_satisfies(lib_version, " + quote).stop(">=1.0").text(quote + ")")
		}
		if c.isOneWord() {
			// Unquoted, a condition's commas and quotes would mean something to YAML.
			item.Insert = text("'").then(item.Snippet()).stop("").text("'")
		}
		items = append(items, item)
	}
	return append(items, named(protocol.CompletionItemKindKeyword, "not", "and", "or", "in")...)
}

// requirements proposes a function's parameters in its `requires`, and after a dot the methods of text.
func (c *cursor) requirements() []Item {
	c.inWord = site.InIdentifier
	if strings.HasSuffix(c.lead(), ".") {
		return named(protocol.CompletionItemKindMethod, eval.Methods("str")...)
	}
	return c.literals(protocol.CompletionItemKindVariable, keysOf(site.Lookup(c.Parent.Node, "params")))
}
