package expr

import "strings"

// VersionsOrderedAsText returns each comparison that orders `lib_version` as text, in which "3.9" is above "3.10".
func (s *SkipIf) VersionsOrderedAsText() (found []Error) {
	s.root.find(func(n *node) bool {
		for i, operator := range n.operators {
			version, bound, order := n.children[i], n.children[i+1], operator.text
			span := through(version.span, bound.span)
			if bound.isName(versionName) {
				version, bound, order = bound, version, strings.NewReplacer("<", ">", ">", "<").Replace(order)
			}
			if text, isText := bound.value.(string); isText && version.isName(versionName) && strings.ContainsAny(order, "<>") {
				found = append(found, *errorAt(span, "this compares text, in which \"3.9\" is above \"3.10\"; write `%s(%s, %q)`",
					satisfiesName, versionName, order+text))
			}
		}
		return false
	})
	return found
}
