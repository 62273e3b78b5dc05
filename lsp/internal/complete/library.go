package complete

import (
	"slices"
	"strings"

	"go.lsp.dev/protocol"

	"github.com/zsdl-lang/zsdl/internal/lang/kinds"
	"github.com/zsdl-lang/zsdl/lsp/internal/site"
)

// The exception classes that specs name most, which need no introspection.
var (
	pythonExceptions = []string{
		"ValueError", "TypeError", "KeyError", "IndexError", "AttributeError", "OverflowError", "ZeroDivisionError",
		"UnicodeDecodeError", "UnicodeEncodeError", "LookupError", "OSError", "FileNotFoundError", "RuntimeError",
		"NotImplementedError", "StopIteration", "EOFError", "SyntaxError", "Exception",
	}
	nodeExceptions = []string{"Error", "TypeError", "RangeError", "SyntaxError", "ReferenceError", "URIError"}
)

// libraryNames proposes the next name of a dotted path. After a call or a
// subscript there is none to propose: finding it would mean making the call.
func (c *cursor) libraryNames() []Item {
	c.inWord = site.InIdentifier
	path, dotted := site.OwnerPath(c.lead())
	if !dotted {
		return nil
	}
	items := c.Library(site.Text(c.Scope.Lookup("module")), path)
	if c.Accepts(kinds.Call) == nil || strings.TrimLeftFunc(c.after, c.inWord) != "" {
		return items
	}
	for i, item := range items {
		if item.Kind == protocol.CompletionItemKindFunction {
			items[i].Insert = text(item.Label + "(").stop("").text(")")
		}
	}
	return items
}

func (c *cursor) exceptions() []Item {
	items := slices.DeleteFunc(c.libraryNames(), func(item Item) bool {
		name := strings.ToLower(item.Label)
		return item.Kind != protocol.CompletionItemKindModule && !strings.Contains(name, "error") && !strings.Contains(name, "exception")
	})
	switch {
	case c.lead() != "":
		return items
	case c.Scope.Runs(kinds.Python):
		return append(named(protocol.CompletionItemKindClass, pythonExceptions...), items...)
	}
	return append(named(protocol.CompletionItemKindClass, nodeExceptions...), items...)
}
