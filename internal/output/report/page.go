package report

import "html/template"

// PageStyle returns the style sheet of zsdl's pages, and the content policy for one that has no script.
func PageStyle() (style template.CSS, policy string) {
	return template.CSS(pageStyle), "default-src 'none'; style-src " + policyHash(pageStyle)
}
