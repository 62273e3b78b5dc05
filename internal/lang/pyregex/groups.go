package pyregex

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"

	"github.com/zsdl-lang/zsdl/grammar/source"
)

// group translates what follows a `(`. Groups lose their names, since regexp2
// numbers the named ones last.
func (t *translator) group(start int) piece {
	if !t.take("?") {
		return t.capture(start)
	}
	for _, kind := range []string{"=", "!", "<=", "<!", ">"} {
		if t.take(kind) {
			return piece{text: "(?" + kind + either(t.body(start)).text + ")"}
		}
	}
	switch {
	case t.take("P<"):
		return t.namedCapture(start)
	case t.take("P="):
		name := t.until(start, ")")
		if t.names[name] == 0 {
			return t.fail(start, "no earlier group is named `%s`", name)
		}
		return t.reference(start, t.names[name])
	case t.take("("):
		return t.conditional(start)
	case t.take("<"):
		return t.fail(start, "Python's patterns name a group with `(?P<name>…)`, not `(?<name>…)`")
	}
	return t.flagged(start)
}

// body translates the branches of a group and takes its `)`.
func (t *translator) body(start int) []piece {
	opening := source.Span{Start: start, End: start + 1}
	t.depth++
	if t.depth > maxDepth {
		t.failAt(opening, "groups may nest at most %d deep", maxDepth)
	}
	branches := t.branches()
	t.depth--
	if !t.take(")") {
		t.failAt(opening, "this `(` is never closed; write `\\(` for the character")
	}
	return branches
}

func (t *translator) capture(start int) piece {
	index := len(t.closed)
	t.closed = append(t.closed, false)
	inner := either(t.body(start))
	t.closed[index] = true
	return piece{text: "(" + inner.text + ")", free: inner.free}
}

func (t *translator) namedCapture(start int) piece {
	name := t.until(start, ">")
	isWord := !strings.ContainsFunc(name, func(r rune) bool { return r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	if name == "" || !isWord || unicode.IsDigit(rune(name[0])) {
		return t.fail(start, "a group's name is letters, digits and `_`, and does not start with a digit")
	}
	if t.names[name] != 0 {
		return t.fail(start, "two groups are named `%s`", name)
	}
	t.names[name] = len(t.closed) + 1
	return t.capture(start)
}

func (t *translator) reference(start, number int) piece {
	if number > len(t.closed) || !t.closed[number-1] {
		return t.fail(start, "`%s` refers to a group that has not ended before it", t.pattern[start:t.at])
	}
	return t.cased(fmt.Sprintf(`\k<%d>`, number))
}

func (t *translator) conditional(start int) piece {
	name := t.until(start, ")")
	number, err := strconv.Atoi(name)
	if err != nil {
		number = t.names[name]
	}
	if number < 1 || number > len(t.closed) {
		return t.fail(start, "there is no group `%s` before this condition", name)
	}
	branches := t.body(start)
	if len(branches) > 2 {
		return t.fail(start, "a conditional group has at most two branches")
	}
	return piece{text: fmt.Sprintf("(?(%d)%s)", number, either(append(branches, piece{})[:2]).text)}
}

// flagged translates (?:…), (?i-s:…) and the global (?i).
func (t *translator) flagged(start int) piece {
	outer := t.flags
	on, off := t.takeRun("aimsux", maxLength), ""
	if t.take("-") {
		off = t.takeRun("imsx", maxLength)
		if off == "" {
			return t.fail(start, "`-` needs one of the flags i, m, s and x after it")
		}
	}
	t.set(on, true)
	t.set(off, false)
	switch {
	case t.take(":"):
		inner := either(t.body(start))
		t.flags = outer
		return piece{text: "(?:" + inner.text + ")", free: inner.free}
	case on == "" || off != "" || !t.take(")"):
		t.next()
		return t.fail(start, "`%s` starts no group that Python's patterns have", t.pattern[start:t.at])
	case start != t.flagsEnd:
		return t.fail(start, "`(?%s)` must stand at the start of the pattern; for a part of it, write `(?%[1]s:…)`", on)
	}
	t.flagsEnd = t.at
	return piece{free: everywhere, isAnchor: true}
}

func (f *flags) set(letters string, on bool) {
	for _, letter := range letters {
		switch letter {
		case 'a', 'u':
			f.ascii = letter == 'a'
		case 'i':
			f.ignoreCase = on
		case 'm':
			f.multiline = on
		case 's':
			f.dotAll = on
		case 'x':
			f.verbose = on
		}
	}
}
