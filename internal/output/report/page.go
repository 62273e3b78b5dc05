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

// Assets are what a page with a filter needs. Its script looks for the markup of page/page.html.
type Assets struct {
	Style  template.CSS
	Script template.JS
	Policy string
}

// PageAssets returns the style sheet and the filter of zsdl's pages.
func PageAssets() Assets {
	// Should escaping ever fail, the browser still runs only our script.
	policy := "default-src 'none'; style-src " + policyHash(pageStyle) + "; script-src " + policyHash(pageScript)
	return Assets{template.CSS(pageStyle), template.JS(pageScript), policy}
}

// WritePage fills in a page. A template escapes markup, but lets control characters through; here they become escapes too.
func WritePage(w io.Writer, layout *template.Template, data any) error {
	out := bufio.NewWriterSize(inertMarkup(w), 64<<10)
	if err := layout.Execute(visibleWriter{out}, data); err != nil {
		return err
	}
	return out.Flush()
}

// visibleWriter takes whole characters, as a template writes them.
type visibleWriter struct{ w io.Writer }

func (v visibleWriter) Write(p []byte) (int, error) {
	_, err := io.WriteString(v.w, phrase.VisibleExcept(string(p), "\n\t"))
	return len(p), err
}
