package format

import (
	"strings"
	"unicode/utf8"

	"github.com/rivo/uniseg"
)

const (
	blanks = " \t"
	breaks = "\r\n"
	// step is one level of indentation.
	step = 2
	// commentGap stands between code and a comment on its line.
	commentGap = "  "
)

// printer copies the source's tokens in order and rewrites what lies between
// them. It ends every line with "\n".
type printer struct {
	text string
	// at is how far the source has been copied.
	at int

	out []byte
	// line and column are where out ends; column is in display cells.
	line, column int
	// margin is the column where the line's content starts, past any dashes.
	margin int

	// closed holds the block collections that ended at the last token, innermost first.
	closed []level
	// keepBlankLines is set after a `|+` scalar, whose value they are part of.
	keepBlankLines bool
	// unfinished is set if a final line break would be part of the last value.
	unfinished bool

	// comments holds the start of each comment that follows code.
	comments []stop
}

// level is a block collection's column in the source and in the result.
type level struct{ was, is int }

// place says where a token goes: at indent if it starts a line, and otherwise
// after the token before it, with or without a space.
type place struct {
	indent int
	spaced bool
}

func (p *printer) write(text string) {
	p.out = append(p.out, text...)
	p.column += width(text)
}

func (p *printer) newline() {
	p.out = append(p.out, '\n')
	p.line++
	p.column = 0
}

func (p *printer) indent(column int) {
	for ; p.column < column; p.column++ {
		p.out = append(p.out, ' ')
	}
	p.margin = column
}

func width(text string) int {
	for i := range len(text) {
		if text[i] >= utf8.RuneSelf {
			return uniseg.StringWidth(text)
		}
	}
	return len(text)
}

// cutLine splits text at its first line break, of any kind.
func cutLine(text string) (line, rest string, found bool) {
	end := strings.IndexAny(text, breaks)
	switch {
	case end < 0:
		return text, "", false
	case strings.HasPrefix(text[end:], breaks):
		return text[:end], text[end+len(breaks):], true
	}
	return text[:end], text[end+1:], true
}

// next returns the offset of the next token, or the end of the source.
func (p *printer) next() int {
	at := p.at
	for ; at < len(p.text); at++ {
		switch p.text[at] {
		case ' ', '\t', '\r', '\n':
		case '#':
			comment, _, _ := cutLine(p.text[at:])
			at += len(comment) - 1
		default:
			return at
		}
	}
	return at
}

func (p *printer) nextIs(prefix string) bool { return strings.HasPrefix(p.text[p.next():], prefix) }

func (p *printer) nextStartsLine() bool { return strings.ContainsAny(p.text[p.at:p.next()], breaks) }

func (p *printer) sourceColumn(offset int) int {
	return offset - strings.LastIndexAny(p.text[:offset], breaks) - 1
}

// token copies the next token, which is length bytes of one line.
func (p *printer) token(length int, where place) {
	p.gap(where, where.indent)
	p.write(p.text[p.at : p.at+length])
	p.at += length
}

// gap writes the white space and comments before the next token. Comments on
// lines of their own go to commentIndent, unless they belong elsewhere.
func (p *printer) gap(where place, commentIndent int) {
	end := p.next()
	text := p.text[p.at:end]
	switch {
	case p.at == 0 || strings.ContainsAny(text, breaks):
		if p.lines(text, end, commentIndent) {
			p.newline()
		}
		p.indent(where.indent)
	case where.spaced && p.column > 0:
		p.write(" ")
	}
	p.at, p.closed = end, p.closed[:0]
}

// finish writes what follows the last token.
func (p *printer) finish() {
	if !p.unfinished {
		p.lines(p.text[p.at:], len(p.text), 0)
	}
}

// lines ends the current line and writes the comments of a gap, whose end is at
// offset end. It reports whether a blank line is due before what comes next.
func (p *printer) lines(gap string, end, commentIndent int) (blankLine bool) {
	more := true
	if p.at > 0 {
		var rest string
		rest, gap, more = cutLine(gap)
		p.trailingComment(rest)
		p.newline()
	}
	nextColumn := 0
	if end < len(p.text) {
		nextColumn = p.sourceColumn(end)
	}
	for more {
		var line string
		line, gap, more = cutLine(gap)
		comment := strings.Trim(line, blanks)
		switch {
		case comment != "":
			if blankLine {
				p.newline()
			}
			p.indent(p.commentColumn(strings.IndexByte(line, '#'), nextColumn, commentIndent))
			p.write(comment)
			p.newline()
			blankLine, p.keepBlankLines = false, false
		case more && p.keepBlankLines:
			p.newline()
		case more:
			blankLine = len(p.out) > 0
		}
	}
	p.keepBlankLines = false
	return blankLine
}

func (p *printer) trailingComment(restOfLine string) {
	comment := strings.Trim(restOfLine, blanks)
	if comment != "" {
		p.write(commentGap)
		p.comments = append(p.comments, p.stop())
		p.write(comment)
	}
}

// commentColumn leaves a comment at the left edge if it is there, and with the
// collection before it if it is indented as that is: a last row, commented out.
func (p *printer) commentColumn(was, nextColumn, otherwise int) int {
	if was == 0 {
		return 0
	}
	for _, closed := range p.closed {
		if was > nextColumn && was >= closed.was {
			return closed.is
		}
	}
	return otherwise
}
