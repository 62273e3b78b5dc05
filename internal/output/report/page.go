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
