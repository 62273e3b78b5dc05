package complete

import (
	"slices"
	"strconv"
	"strings"
)

// Snippet is text to insert, with stops for the cursor. Its further lines are
// indented from the column of the keys around it.
type Snippet []piece

type piece struct {
	text string
	stop bool
}

// Snippet returns what the item inserts.
func (item Item) Snippet() Snippet {
	if item.Insert == nil {
		return text(item.Label)
	}
	return item.Insert
}

// called makes a function's item insert the brackets of a call, with the cursor between them.
func (item Item) called() Item {
	item.Insert, item.Then = text(item.Label+"(").stop("").text(")"), ShowSignature
	return item
}

func text(literal string) Snippet { return Snippet{{text: literal}} }

func (s Snippet) then(more Snippet) Snippet { return slices.Concat(s, more) }

func (s Snippet) text(literal string) Snippet { return s.then(text(literal)) }

func (s Snippet) stop(placeholder string) Snippet {
	return s.then(Snippet{{text: placeholder, stop: true}})
}

// NeedsExpanding reports whether the snippet has a stop.
func (s Snippet) NeedsExpanding() bool {
	return slices.ContainsFunc(s, func(p piece) bool { return p.stop })
}

// Plain returns the text alone, with newline between its lines.
func (s Snippet) Plain(newline string) string {
	var out strings.Builder
	for _, piece := range s {
		out.WriteString(piece.text)
	}
	return strings.ReplaceAll(out.String(), "\n", newline)
}

// These escape what is special in the protocol's snippets.
var (
	inText        = strings.NewReplacer(`\`, `\\`, "$", `\$`)
	inPlaceholder = strings.NewReplacer(`\`, `\\`, "$", `\$`, "}", `\}`)
)

// Expandable returns the snippet in the protocol's syntax, in which text from a
// spec cannot become a variable or a stop.
func (s Snippet) Expandable(newline string) string {
	var out strings.Builder
	stops := 0
	for i, piece := range s {
		switch {
		case !piece.stop:
			out.WriteString(strings.ReplaceAll(inText.Replace(piece.text), "\n", newline))
			continue
		case piece.text != "":
			out.WriteString("${" + strconv.Itoa(stops+1) + ":" + inPlaceholder.Replace(piece.text) + "}")
		case i == len(s)-1:
			out.WriteString("$0")
		default:
			out.WriteString("$" + strconv.Itoa(stops+1))
		}
		stops++
	}
	return out.String()
}
