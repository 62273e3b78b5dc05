package pyregex

import (
	"cmp"
	"fmt"
	"math"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/zsdl-lang/zsdl/grammar/source"
)

const (
	maxLength = 1 << 16
	maxDepth  = 100
)

// places says where in any text a piece is sure to match without consuming.
type places uint8

const (
	nowhere places = iota
	atStart
	atEnd
	everywhere
)

// piece is part of a pattern, in regexp2's syntax.
type piece struct {
	text string
	free places
	// isAnchor marks what Python refuses to repeat.
	isAnchor bool
}

// flags are the inline flags in force. The translator applies all of them
// itself, so that none leaks into a piece that spells out an anchor or a class.
type flags struct {
	ascii, ignoreCase, multiline, dotAll, verbose bool
}

type translator struct {
	pattern string
	at      int
	flags
	depth int
	// closed has an entry for each group so far, by its number less one.
	closed []bool
	names  map[string]int
	// flagsEnd is where the global flags at the start of the pattern end.
	flagsEnd int
	// err is the first problem. Setting it skips the rest of the pattern.
	err *Error
}

func translate(pattern string, multiline bool) (piece, *Error) {
	t := &translator{pattern: pattern, flags: flags{multiline: multiline}, names: map[string]int{}}
	if len(pattern) > maxLength {
		return piece{}, &Error{source.Span{End: len(pattern)}, fmt.Sprintf("a pattern may be at most %d KiB long", maxLength>>10)}
	}
	whole := t.alternation()
	if t.take(")") {
		t.fail(t.at-1, "this `)` closes no group; write `\\)` for the character")
	}
	return whole, t.err
}

// fail records a problem with the text from start up to the cursor.
func (t *translator) fail(start int, format string, args ...any) piece {
	return t.failAt(source.Span{Start: start, End: t.at}, format, args...)
}

func (t *translator) failAt(span source.Span, format string, args ...any) piece {
	if t.err == nil {
		t.err = &Error{span, fmt.Sprintf(format, args...)}
	}
	t.at = len(t.pattern)
	return piece{}
}

func (t *translator) rest() string { return t.pattern[t.at:] }

func (t *translator) take(prefix string) bool {
	found := strings.HasPrefix(t.rest(), prefix)
	if found {
		t.at += len(prefix)
	}
	return found
}

// takeRun takes up to limit characters that are all in an ASCII set.
func (t *translator) takeRun(set string, limit int) string {
	rest := t.rest()
	length := min(len(rest)-len(strings.TrimLeft(rest, set)), limit)
	t.at += length
	return rest[:length]
}

func (t *translator) next() rune {
	r, size := utf8.DecodeRuneInString(t.rest())
	t.at += size
	return r
}

func (t *translator) alternation() piece { return either(t.branches()) }

func (t *translator) branches() []piece {
	branches := []piece{t.sequence()}
	for t.take("|") {
		branches = append(branches, t.sequence())
	}
	return branches
}

func either(branches []piece) piece {
	texts, free := make([]string, len(branches)), nowhere
	for i, branch := range branches {
		texts[i] = branch.text
		free |= branch.free
	}
	return piece{text: strings.Join(texts, "|"), free: free}
}

func (t *translator) sequence() piece {
	var text strings.Builder
	free := everywhere
	for t.skipComments(); t.rest() != "" && t.rest()[0] != '|' && t.rest()[0] != ')'; t.skipComments() {
		item := t.repeated(t.atom())
		text.WriteString(item.text)
		free &= item.free
	}
	return piece{text: text.String(), free: free}
}

func (t *translator) skipComments() {
	for {
		start := t.at
		switch {
		case t.verbose && t.takeRun(" \t\n\r\v\f", maxLength) != "":
		case t.verbose && t.take("#"):
			comment, _, _ := strings.Cut(t.rest(), "\n")
			t.at += len(comment)
		case t.take("(?#"):
			t.until(start, ")")
		default:
			return
		}
		if t.flagsEnd == start {
			t.flagsEnd = t.at
		}
	}
}

// until takes text up to and with a closing mark, and returns it without that.
func (t *translator) until(start int, mark string) string {
	text, _, found := strings.Cut(t.rest(), mark)
	if !found {
		t.fail(start, "`%s` is never closed with `%s`", t.pattern[start:t.at], mark)
		return ""
	}
	t.at += len(text) + len(mark)
	return text
}

func (t *translator) atom() piece {
	start := t.at
	if _, _, ok := t.quantifier(); ok {
		return t.fail(start, "`%s` has nothing to repeat; write `\\%c` for the character", t.pattern[start:t.at], t.pattern[start])
	}
	r := t.next()
	switch {
	case r == '(':
		return t.group(start)
	case r == '[':
		return t.class(start)
	case r == '\\':
		return t.escape(start)
	case r == '.' && t.dotAll:
		return piece{text: anyCharacter}
	case r == '.':
		return piece{text: "."}
	case r == '^' && t.multiline:
		return piece{"(?m:^)", atStart, true}
	case r == '^':
		return piece{"^", atStart, true}
	case r == '$' && t.multiline:
		return piece{"(?m:$)", atEnd, true}
	case r == '$':
		return piece{"$", atEnd, true}
	default:
		return t.cased(character(r))
	}
}

// cased applies the i flag to what matches characters.
func (t *translator) cased(text string) piece {
	if t.ignoreCase {
		text = "(?i:" + text + ")"
	}
	return piece{text: text}
}

func (t *translator) repeated(item piece) piece {
	if item.isAnchor {
		return item
	}
	t.skipComments()
	text, least, ok := t.quantifier()
	if !ok {
		return item
	}
	if least == 0 {
		item.free = everywhere
	}
	item.text = "(?:" + item.text + ")" + text
	if t.take("?") {
		item.text += "?"
	} else if t.take("+") {
		item = piece{text: "(?>" + item.text + ")"}
	}
	return item
}

func (t *translator) quantifier() (text string, least int, ok bool) {
	start := t.at
	mark := t.takeRun("*?", 1)
	if mark != "" {
		return mark, 0, true
	}
	if t.take("+") {
		return "+", 1, true
	}
	if !t.take("{") {
		return "", 0, false
	}
	low := t.takeRun(digits, maxLength)
	high, hasComma := low, t.take(",")
	if hasComma {
		high = t.takeRun(digits, maxLength)
	}
	if low == "" && !hasComma || !t.take("}") {
		t.at = start
		return "", 0, false
	}
	least, _ = strconv.Atoi(cmp.Or(low, "0"))
	most, _ := strconv.Atoi(cmp.Or(high, low, "0"))
	if most >= math.MaxInt32 {
		t.fail(start, "the count in `%s` is too large", t.pattern[start:t.at])
	} else if least > most {
		t.fail(start, "`%s` has its larger count first", t.pattern[start:t.at])
	}
	return fmt.Sprintf("{%d,%s}", least, high), least, true
}
