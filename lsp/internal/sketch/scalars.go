package sketch

import (
	"math"
	"strings"

	"github.com/zsdl-lang/zsdl/grammar"
)

// blockScalar reads a scalar outside brackets, with the lines that continue it.
func (r *reader) blockScalar(parent int) *grammar.Node {
	if r.atOneOf(`"'`) {
		defer r.skipRestOfLine()
		return r.quoted(parent)
	}
	literal := r.atOneOf("|>")
	node := r.plain("")
	for r.skipLine(); r.nextIsBeyond(parent); r.skipLine() {
		node.Span.End = r.plain("").Span.End
	}
	if literal {
		node.Style = grammar.LiteralStyle
	}
	return r.aliasOr(node)
}

// lineScalar reads a scalar that cannot go on to the next line.
func (r *reader) lineScalar(stops string) *grammar.Node {
	if r.atOneOf(`"'`) {
		return r.quoted(math.MaxInt)
	}
	return r.plain(stops)
}

func (r *reader) keyAhead() bool {
	ahead := *r
	ahead.lineScalar(":")
	ahead.skipBlanks()
	return ahead.take(':')
}

// plain reads up to a comment, the end of the line or one of stops. A colon
// stops it only before white space.
func (r *reader) plain(stops string) *grammar.Node {
	node := r.empty()
	for ; r.at < len(r.text) && !r.atLineEnd(); r.at++ {
		c := r.text[r.at]
		if strings.IndexByte(stops, c) >= 0 && (c != ':' || r.blankAt(r.at+1)) {
			break
		}
		if !r.blankAt(r.at) {
			node.Span.End = r.at + 1
		}
	}
	node.Text = r.text[node.Span.Start:node.Span.End]
	return node
}

// quoted reads up to the closing quote, or else to the last line that is
// indented further than parent.
func (r *reader) quoted(parent int) *grammar.Node {
	node, quote := r.open(grammar.ScalarNode, grammar.DoubleQuotedStyle), r.text[r.at:r.at+1]
	escape := `\`
	if quote == "'" {
		node.Style, escape = grammar.SingleQuotedStyle, "'"
	}
	for r.at++; r.at < len(r.text); {
		switch rest := r.text[r.at:]; {
		case strings.HasPrefix(rest, escape+quote), strings.HasPrefix(rest, escape+escape):
			r.at += 2
		case strings.HasPrefix(rest, quote):
			node.Text = r.text[node.Span.Start+1 : r.at]
			r.at++
			node.Span.End = r.at
			return node
		case r.atOneOf("\r\n"):
			ahead := *r
			if !ahead.nextIsBeyond(parent) {
				return r.unclosed(node)
			}
			*r = ahead
		default:
			r.at++
		}
	}
	return r.unclosed(node)
}

func (r *reader) unclosed(node *grammar.Node) *grammar.Node {
	node.Span.End, node.Text = r.at, r.text[node.Span.Start+1:r.at]
	return node
}

// aliasOr turns a plain scalar into an alias if it names an anchor.
func (r *reader) aliasOr(node *grammar.Node) *grammar.Node {
	name, starred := strings.CutPrefix(node.Text, "*")
	if anchor, known := r.anchors[name]; starred && known && r.nodes+anchor.nodes <= maxNodes {
		r.nodes += anchor.nodes
		node.Kind, node.Text, node.Properties = grammar.AliasNode, name, &grammar.Properties{Target: anchor.node}
	}
	return node
}
