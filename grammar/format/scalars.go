package format

import (
	"strings"

	"github.com/zsdl-lang/zsdl/grammar"
)

// scalar copies a plain or quoted scalar, or an alias. White space around a
// line break inside it is no part of its value.
func (l *layout) scalar(n *grammar.Node, where place) {
	l.gap(where, where.indent)
	l.at = n.Span.End
	margin := l.margin
	line, rest, more := cutLine(l.text[n.Span.Start:n.Span.End])
	for more {
		kept := strings.TrimRight(line, blanks)
		backslashes := len(kept) - len(strings.TrimRight(kept, `\`))
		if n.Style == grammar.DoubleQuotedStyle && backslashes%2 == 1 && kept != line {
			kept = line[:len(kept)+1] // The first blank is escaped.
		}
		l.write(kept)
		l.newline()
		line, rest, more = cutLine(rest)
		line = strings.TrimLeft(line, blanks)
		if line != "" {
			l.indent(where.indent)
		}
	}
	l.write(line)
	l.margin = margin
}

// blockScalar copies a `|` or `>` scalar, and moves its lines as one.
func (l *layout) blockScalar(n *grammar.Node, where place) {
	firstLine, body, more := cutLine(l.text[n.Span.Start:n.Span.End])
	header := firstLine[:len(firstLine)-len(strings.TrimLeft(firstLine, "|>+-123456789"))]
	content := level{is: l.block.is + step}
	if l.nextStartsLine() {
		content.is += step
	}
	l.token(len(header), where)
	l.trailingComment(firstLine[len(header):])
	l.at = n.Span.End

	digit := strings.IndexAny(header, "123456789")
	if digit >= 0 {
		depth := int(header[digit] - '0')
		content = level{l.block.was + depth, l.block.is + depth}
	} else {
		content.was = l.sourceColumn(n.Span.End - len(strings.TrimLeft(body, " "+breaks)))
	}
	for more {
		var line string
		line, body, more = cutLine(body)
		l.newline()
		if len(line) > content.was {
			l.indent(content.is)
			l.write(line[content.was:])
		}
	}
	l.keepBlankLines = strings.Contains(header, "+")
	l.unfinished = l.at == len(l.text) && n.Text != "" && !strings.Contains(header, "-")
}
