package report

import (
	"bufio"
	"html/template"
	"io"

	"github.com/zsdl-lang/zsdl/internal/base/phrase"
)

// PageStyle returns the style sheet of zsdl's pages, and the content policy for one that has no script.
func PageStyle() (style template.CSS, policy string) {
	return template.CSS(pageStyle), "default-src 'none'; style-src " + policyHash(pageStyle)
}

// Assets holds what a page with a filter box needs. The script expects the markup of page/page.html.
type Assets struct {
	Style  template.CSS
	Script template.JS
	Policy string
}

// PageAssets returns the style sheet and the filter of zsdl's pages.
func PageAssets() Assets {
	// If escaping ever fails, this policy still lets the browser run only our script.
	policy := "default-src 'none'; style-src " + policyHash(pageStyle) + "; script-src " + policyHash(pageScript)
	return Assets{template.CSS(pageStyle), template.JS(pageScript), policy}
}

// WritePage executes a page's template. Templates escape markup but not control characters, so this escapes those too.
func WritePage(w io.Writer, layout *template.Template, data any) error {
	out := bufio.NewWriterSize(inertMarkup(w), 64<<10)
	if err := layout.Execute(visibleWriter{out}, data); err != nil {
		return err
	}
	return out.Flush()
}

// visibleWriter escapes control characters. Each write must consist of whole characters, as a template's do.
type visibleWriter struct{ w io.Writer }

func (v visibleWriter) Write(p []byte) (int, error) {
	_, err := io.WriteString(v.w, phrase.VisibleExcept(string(p), "\n\t"))
	return len(p), err
}
