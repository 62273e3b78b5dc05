package pyregex

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"

	"github.com/zsdl-lang/zsdl/grammar/source"
	"github.com/zsdl-lang/zsdl/internal/lang/runename"
)

const (
	digits       = "0123456789"
	octalDigits  = "01234567"
	hexDigits    = digits + "abcdefABCDEF"
	anyCharacter = `(?s:.)`
)

func isAlphanumeric(r rune) bool {
	return r <= unicode.MaxASCII && (unicode.IsLetter(r) || unicode.IsDigit(r))
}

// character spells r so that it means itself, in a class or out of one.
func character(r rune) string {
	if isAlphanumeric(r) || r > 0xffff {
		return string(r)
	}
	return fmt.Sprintf(`\u%04x`, r)
}

// members returns the inside of a class for \d, \s or \w, as Python defines them.
func (t *translator) members(letter string) string {
	sets := map[string][2]string{
		"d": {`0-9`, `\p{Nd}`},
		"s": {`\t-\r `, `\s\u001c-\u001f`},
		"w": {`0-9A-Za-z_`, `\p{L}\p{N}_`},
	}[strings.ToLower(letter)]
	if t.ascii {
		return sets[0]
	}
	return sets[1]
}

// escape translates what follows a backslash outside a class.
func (t *translator) escape(start int) piece {
	letter := t.takeRun("AZzbBdswDSW", 1)
	switch letter {
	case "A":
		return piece{`\A`, atStart, true}
	case "Z", "z":
		return piece{`\z`, atEnd, true}
	case "b":
		return piece{text: fmt.Sprintf("(?:(?<=[%s])(?![%[1]s])|(?<![%[1]s])(?=[%[1]s]))", t.members("w")), isAnchor: true}
	case "B":
		return piece{text: fmt.Sprintf("(?:(?<=[%s])(?=[%[1]s])|(?<![%[1]s])(?![%[1]s]))", t.members("w")), isAnchor: true}
	case "d", "s", "w":
		return piece{text: "[" + t.members(letter) + "]"}
	case "D", "S", "W":
		return piece{text: "[^" + t.members(letter) + "]"}
	}
	// A leading zero or three octal digits make a character; other digits name a group.
	isOctal := len(t.takeRun(octalDigits, 3)) == 3
	t.at = start + 1
	if !isOctal && !strings.HasPrefix(t.rest(), "0") {
		if number, err := strconv.Atoi(t.takeRun(digits, 2)); err == nil {
			return t.reference(start, number)
		}
	}
	return t.cased(character(t.escapedCharacter(start)))
}

func (t *translator) escapedCharacter(start int) rune {
	if t.rest() == "" {
		t.fail(start, "the pattern ends in a backslash; write `\\\\` for the character")
		return 0
	}
	octal := t.takeRun(octalDigits, 3)
	if octal != "" {
		code, err := strconv.ParseUint(octal, 8, 8)
		if err != nil {
			t.fail(start, "`\\%s` is above `\\377`, the highest octal escape", octal)
		}
		return rune(code)
	}
	if t.take("N{") {
		name := t.until(start, "}")
		r, ok := runename.Lookup(name)
		if !ok {
			t.fail(start, "Unicode has no character named `%s`", name)
		}
		return r
	}
	r := t.next()
	i := strings.IndexRune("abfnrtv", r)
	if i >= 0 {
		return rune("\a\b\f\n\r\t\v"[i])
	}
	i = strings.IndexRune("xuU", r)
	if i >= 0 {
		hex := t.takeRun(hexDigits, 2<<i)
		code, _ := strconv.ParseUint(hex, 16, 32)
		if len(hex) < 2<<i || code > unicode.MaxRune {
			t.fail(start, "`\\%c` needs %d hex digits that name a character", r, 2<<i)
			return 0
		}
		return rune(code)
	}
	if isAlphanumeric(r) {
		t.fail(start, "`\\%c` is not an escape in Python's patterns; write `\\\\` for a backslash", r)
	}
	return r
}

// class translates what follows a `[`. A class cannot hold the complement of
// another in regexp2, so \D, \S and \W become alternatives to it.
func (t *translator) class(start int) piece {
	negated := t.take("^")
	var listed strings.Builder
	var parts []string
	for first := true; first || !t.take("]"); first = false {
		if t.rest() == "" {
			return t.failAt(source.Span{Start: start, End: start + 1}, "this `[` is never closed; write `\\[` for the character")
		}
		from := t.at
		low, set := t.classItem()
		switch {
		case !strings.HasPrefix(t.rest(), "-]") && t.rest() != "-" && t.take("-"):
			high, highSet := t.classItem()
			if set != "" || highSet != "" || high < low {
				return t.fail(from, "`%s` is not a range from a lower character to a higher; write `\\-` for a hyphen", t.pattern[from:t.at])
			}
			listed.WriteString(character(low) + "-" + character(high))
		case set == "":
			listed.WriteString(character(low))
		case set == strings.ToLower(set):
			listed.WriteString(t.members(set))
		default:
			parts = append(parts, "[^"+t.members(set)+"]")
		}
	}
	if parts == nil {
		return t.cased("[" + map[bool]string{true: "^"}[negated] + listed.String() + "]")
	}
	if listed.Len() > 0 {
		parts = append(parts, t.cased("["+listed.String()+"]").text)
	}
	if negated {
		return piece{text: "(?!" + strings.Join(parts, "|") + ")" + anyCharacter}
	}
	return piece{text: "(?>" + strings.Join(parts, "|") + ")"}
}

// classItem returns a character, or else the letter of a set such as \d.
func (t *translator) classItem() (r rune, set string) {
	start := t.at
	if !t.take(`\`) {
		return t.next(), ""
	}
	set = t.takeRun("dswDSW", 1)
	if set != "" {
		return 0, set
	}
	return t.escapedCharacter(start), ""
}
