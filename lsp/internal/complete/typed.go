package complete

import (
	"strings"

	"go.lsp.dev/protocol"

	"github.com/zsdl-lang/zsdl/grammar"
	"github.com/zsdl-lang/zsdl/grammar/source"
	"github.com/zsdl-lang/zsdl/internal/lang/kinds"
	"github.com/zsdl-lang/zsdl/internal/lang/outline"
	"github.com/zsdl-lang/zsdl/internal/project/introspect"
	"github.com/zsdl-lang/zsdl/lsp/internal/bridge"
	"github.com/zsdl-lang/zsdl/lsp/internal/site"
	"github.com/zsdl-lang/zsdl/lsp/internal/usage"
)

// InvariantAt returns the invariant around a place, with grammar.Cursor written there.
func InvariantAt(file *source.File, offset int) introspect.Invariant {
	return mark(Request{File: file, Offset: offset}).invariant()
}

func (c *cursor) invariant() introspect.Invariant {
	return usage.Invariant(c.Site, &source.File{Text: c.text})
}

// askTypes returns what a type engine proposes for a name, or for a word that is no name if use is nil.
func (c *cursor) askTypes(use *introspect.Use) bridge.Proposals {
	if c.Types == nil || c.Scope.Block == nil {
		return bridge.Proposals{}
	}
	return c.Types(c.invariant(), use)
}

// typedNames returns the engine's members and keywords for a name. If the loaded library can list every member, the engine's
// members are left out, since any extra ones belong to another version or platform.
func (c *cursor) typedNames(use *introspect.Use) (members []Item, keywords []string) {
	owner := c.Outline(use.Owner)
	isClosed := use.Role == introspect.Member && owner != nil && owner.Certainty == outline.Closed
	if isClosed && (use.Scope == nil || use.Scope.Call == nil) {
		return nil, nil
	}
	proposals := c.askTypes(use)
	for _, keyword := range proposals.Keywords {
		keywords = append(keywords, keyword.Name)
	}
	if isClosed {
		return nil, keywords
	}
	calls, wantsPrivate := c.addsBrackets(), strings.HasPrefix(c.before[len(c.lead()):], "_")
	for _, member := range proposals.Members {
		item := Item{Label: member.Name, Kind: member.Kind, IsTyped: true}
		if calls && (member.Kind == protocol.CompletionItemKindFunction || member.Kind == protocol.CompletionItemKindMethod) {
			item = item.called()
		}
		if wantsPrivate || !strings.HasPrefix(member.Name, "_") {
			members = append(members, item)
		}
	}
	return members, keywords
}

// addsBrackets reports whether accepting a function here should also insert the brackets of a call.
func (c *cursor) addsBrackets() bool {
	return c.Accepts(kinds.Call, kinds.Steps) != nil && !strings.HasPrefix(strings.TrimLeftFunc(c.after, c.inWord), "(")
}

// typedLiterals proposes the strings that a parameter takes, or the keys of an object of options.
func (c *cursor) typedLiterals() (items []Item) {
	proposals := c.askTypes(nil)
	for _, choice := range proposals.Texts {
		// Anything else would need an escape, in the steps or in the YAML around them.
		if !strings.ContainsFunc(choice.Name, func(r rune) bool { return !inChoice(r) }) {
			c.inWord = inChoice
			items = append(items, Item{Label: choice.Name, Kind: protocol.CompletionItemKindEnumMember})
		}
	}
	for _, key := range proposals.Members {
		c.inWord = site.InIdentifier
		item := Item{Label: key.Name, Kind: protocol.CompletionItemKindField, IsTyped: true}
		// In a plain scalar, YAML would take a colon and a space for its own.
		switch {
		case strings.HasPrefix(strings.TrimLeftFunc(c.after, c.inWord), ":"):
		case c.isPlain():
			item.Insert = text(key.Name + ":")
		default:
			item.Insert = text(key.Name + ": ")
		}
		items = append(items, item)
	}
	return items
}

func inChoice(r rune) bool { return inName(r) || strings.ContainsRune("./+*", r) }

// inLiteral reports whether the cursor is in a string or a bare key of some code.
func inLiteral(uses *introspect.Uses) bool {
	for _, use := range uses.Names {
		if use.Role == introspect.Text && strings.Contains(use.Name, grammar.Cursor) {
			return true
		}
	}
	return false
}
