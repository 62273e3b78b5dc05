package expr

import (
	"strings"

	"github.com/zsdl-lang/zsdl/internal/lang/syntax"
)

// VersionsOrderedAsText returns each comparison that orders `lib_version` as text, in which "3.9" is above "3.10".
func (s *SkipIf) VersionsOrderedAsText() (found []syntax.Error) {
	s.root.Find(func(n *syntax.Expr) bool {
		for i, operator := range n.Operators {
			version, bound, order := n.Operands[i], n.Operands[i+1], operator
			span := syntax.Through(version.Span, bound.Span)
			if bound.IsName(versionName) {
				version, bound, order = bound, version, strings.NewReplacer("<", ">", ">", "<").Replace(order)
			}
			if text, isText := bound.Value.(string); isText && version.IsName(versionName) && strings.ContainsAny(order, "<>") {
				found = append(found, *syntax.Errorf(span, "this compares text, in which \"3.9\" is above \"3.10\"; write `%s(%s, %q)`",
					satisfiesName, versionName, order+text))
			}
		}
		return false
	})
	return found
}
