package introspect

import (
	"strings"
	"sync/atomic"

	"github.com/zsdl-lang/zsdl/grammar"
	"github.com/zsdl-lang/zsdl/internal/lang/spec"
	"github.com/zsdl-lang/zsdl/internal/project"
)

// Memory speeds up Check on the successive versions of one spec in an editor. Finding the names in an
// invariant means parsing its steps, so Memory keeps the names of each one. It keeps none of the library's
// answers, and so never needs to be cleared. The zero value is ready, and it is safe for concurrent use.
type Memory struct{ last atomic.Pointer[knownNames] }

// knownNames holds the questions that each `invariant` block raises, by the block's text.
// They are valid only under the same header.
type knownNames struct {
	header string
	blocks map[string][]question
}

// advance returns what is known from the last version of a spec, and an empty record for this version.
func (m *Memory) advance(checked *project.Loaded) (last, next *knownNames) {
	if m == nil || checked.Tree == nil {
		return &knownNames{}, nil
	}
	var header strings.Builder
	for _, block := range checked.Tree.Blocks {
		if block.Kind != grammar.SectionBlock {
			continue
		}
		if hasAlias(block) {
			return &knownNames{}, nil
		}
		header.WriteString(checked.Spec.File.Slice(block.Span) + "\n")
	}
	last = m.last.Load()
	if last == nil || last.header != header.String() {
		last = &knownNames{}
	}
	return last, &knownNames{header.String(), make(map[string][]question, len(last.blocks))}
}

// ownText returns the text of an invariant's block, or "" if that text does not say everything about the invariant.
func ownText(inv *spec.Invariant) string {
	block := inv.Origin.Block
	if block == nil || block.Kind != grammar.InvariantBlock || hasAlias(block) {
		return ""
	}
	return inv.Origin.File.Slice(block.Span)
}

// hasAlias reports whether a block refers to an anchor, which an edit elsewhere could change.
func hasAlias(block *grammar.Block) (found bool) {
	block.Value.Walk(func(node *grammar.Node) bool {
		found = found || node.Kind == grammar.AliasNode
		return !found
	})
	return found
}
