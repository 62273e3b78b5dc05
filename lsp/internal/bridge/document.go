// Package bridge gives steps the types that their language's own tools know. It writes an invariant as a Python
// or TypeScript document, asks a type engine about that, and maps the answers back to the spec.
//
// A document is never saved or run. It need only have the same types as the steps, not the same effect.
package bridge

import (
	"fmt"
	"path/filepath"
	"strconv"
	"strings"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/zsdl-lang/zsdl/grammar/source"
	"github.com/zsdl-lang/zsdl/internal/lang/kinds"
	"github.com/zsdl-lang/zsdl/internal/project/introspect"
	"github.com/zsdl-lang/zsdl/internal/project/typeengine"
	"github.com/zsdl-lang/zsdl/lsp/internal/position"
)

// The names that a document adds all have one prefix, which keeps them apart from the spec's.
const (
	prefix   = "_zsdl_"
	library  = prefix + "lib"
	anything = prefix + "any"
)

// While a document is being built, a marked text is written inline as openMark, the mark's number, startText, the text and
// closeMark. finish removes these and records the positions.
const (
	openMark  = "\x02"
	startText = "\x03"
	closeMark = "\x04"
)

// markKind says what a mark is on.
type markKind uint8

const (
	// nameMark is on a variable, a member or a keyword, and callMark on a whole call.
	nameMark markKind = iota
	callMark
	// The rest are empty, and stand where the engine is asked what may be typed.
	memberCursor
	keywordCursor
	textCursor
	// argumentCursor is at the start of the argument that holds the editor's cursor.
	argumentCursor
)

// mark ties a part of a document to the spec.
type mark struct {
	kind markKind
	// span is in the document.
	span source.Span
	// use is the name, or for a call its function's name. It is nil for a cursor.
	use *introspect.Use
	// mustSucceed is set if the invariant always reaches this place, and fails if an exception is raised here.
	mustSucceed bool
	// arguments is the number of arguments, for a callMark.
	arguments int
}

// document is a text for an engine, with its marks.
type document struct {
	typeengine.Document
	file  *source.File
	marks []mark
}

// mark returns a text with a mark on it.
func (d *document) mark(m mark, text string) string {
	d.marks = append(d.marks, m)
	return openMark + strconv.Itoa(len(d.marks)-1) + startText + text + closeMark
}

// finish removes the marks from a text, and records their spans. The document's path is beside the spec, so that its imports
// resolve as the spec's do.
func (d *document) finish(marked string, family kinds.Family, dir, name string) *document {
	var text strings.Builder
	var placed []mark
	var open []int
	for at := strings.IndexAny(marked, openMark+closeMark); at >= 0; at = strings.IndexAny(marked, openMark+closeMark) {
		text.WriteString(marked[:at])
		if marked[at:at+1] == closeMark {
			placed[open[len(open)-1]].span.End = text.Len()
			open, marked = open[:len(open)-1], marked[at+1:]
			continue
		}
		var digits string
		digits, marked, _ = strings.Cut(marked[at+1:], startText)
		number, _ := strconv.Atoi(digits)
		m := d.marks[number]
		m.span.Start = text.Len()
		open, placed = append(open, len(placed)), append(placed, m)
	}
	text.WriteString(marked)
	extension := ".ts"
	if family == kinds.Python {
		extension = ".py"
	}
	d.Document = typeengine.Document{URI: uri.File(filepath.Join(dir, prefix+name+extension)), Text: text.String()}
	d.file, d.marks = &source.File{Text: d.Text}, placed
	return d
}

// last returns the last mark that matches, which is the innermost; or nil.
func (d *document) last(matches func(*mark) bool) *mark {
	for i := len(d.marks) - 1; i >= 0; i-- {
		if matches(&d.marks[i]) {
			return &d.marks[i]
		}
	}
	return nil
}

func (d *document) mapper() *position.Mapper {
	return position.NewMapper(d.file, position.UTF16, false)
}

// at returns the parameters of a request about an offset.
func (d *document) at(offset int) *protocol.TextDocumentPositionParams {
	return &protocol.TextDocumentPositionParams{TextDocument: protocol.TextDocumentIdentifier{URI: d.URI},
		Position: d.mapper().Position(offset)}
}

// quote returns a string literal that both languages read, and that holds no mark.
func quote(text string) string {
	var quoted strings.Builder
	for _, r := range text {
		if r < ' ' || r == '"' || r == '\\' || r == '\u2028' || r == '\u2029' {
			fmt.Fprintf(&quoted, `\u%04x`, r)
		} else {
			quoted.WriteRune(r)
		}
	}
	return `"` + quoted.String() + `"`
}

// unprefixed removes the document's generated names from an engine's text.
var unprefixed = strings.NewReplacer(library+".", "", prefix, "").Replace
