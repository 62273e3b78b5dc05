package sketch

import "strings"

func (r *reader) column() int { return r.at - r.lineStart }

func (r *reader) atOneOf(characters string) bool {
	return r.at < len(r.text) && strings.IndexByte(characters, r.text[r.at]) >= 0
}

func (r *reader) take(c byte) bool {
	if r.at == len(r.text) || r.text[r.at] != c {
		return false
	}
	r.at++
	return true
}

// blankAt reports whether white space, or nothing, is at an offset.
func (r *reader) blankAt(at int) bool {
	return at < 0 || at >= len(r.text) || strings.IndexByte(" \t\r\n", r.text[at]) >= 0
}

func (r *reader) atDash() bool { return r.atOneOf("-") && r.blankAt(r.at+1) }

func (r *reader) atLineEnd() bool {
	return r.at == len(r.text) || r.atOneOf("\r\n") || r.atOneOf("#") && r.blankAt(r.at-1)
}

func (r *reader) indexOfAny(characters string) int {
	if i := strings.IndexAny(r.text[r.at:], characters); i >= 0 {
		return r.at + i
	}
	return len(r.text)
}

func (r *reader) skipBlanks() {
	for r.atOneOf(" \t") {
		r.at++
	}
}

func (r *reader) skipLine() { r.at = r.indexOfAny("\r\n") }

// skipRestOfLine drops what trails a value, unless the reader has already moved
// on to the start of another line.
func (r *reader) skipRestOfLine() {
	if strings.TrimLeft(r.text[r.lineStart:r.at], " \t") != "" {
		r.skipLine()
	}
}

// nextIsBeyond moves past white space and comments, and reports whether what
// comes next stands to the right of a column.
func (r *reader) nextIsBeyond(column int) bool {
	for r.skipBlanks(); r.atLineEnd(); r.skipBlanks() {
		if r.skipLine(); r.at == len(r.text) {
			return false
		}
		r.at++
		r.lineStart = r.at
	}
	return r.column() > column
}
