package scan

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/zsdl-lang/zsdl/grammar/source"
)

// catch returns the problem at which read fails, if it does.
func catch(read func()) (problem *source.Diagnostic) {
	defer func() {
		if failure := recover(); failure != nil {
			var ours bool
			if problem, ours = failure.(*source.Diagnostic); !ours {
				panic(failure)
			}
		}
	}()
	read()
	return nil
}

// fail abandons the entry; see catch.
func (s *Scanner) fail(span source.Span, code, message string) {
	s.failWithFix(span, code, message, nil)
}

func (s *Scanner) failWithFix(span source.Span, code, message string, fix *source.Fix) {
	panic(&source.Diagnostic{Span: span, Severity: source.Error, Code: code, Message: message, Fix: fix})
}

func (s *Scanner) limitDepth() {
	if len(s.indents)+len(s.flows) > MaxDepth {
		s.fail(s.span(1), "limit", fmt.Sprintf("values are nested more than %d deep", MaxDepth))
	}
}

// limitProperties bounds how deep the grammar nests them. A mapping and its first key may each have two.
func (s *Scanner) limitProperties() {
	const most = 4
	run := s.tokens[max(len(s.tokens)-most-1, 0):]
	if len(run) > most && !slices.ContainsFunc(run, func(t Token) bool { return !t.Kind.IsProperty() }) {
		panic(TooManyProperties(s.last().Span))
	}
}

// TooManyProperties returns the diagnostic for a second anchor or tag.
func TooManyProperties(span source.Span) *source.Diagnostic {
	return &source.Diagnostic{Span: span, Severity: source.Error, Code: "syntax",
		Message: "a value takes one anchor and one tag at most, and an alias takes neither"}
}

func (s *Scanner) refuseControls() {
	start := s.unchecked
	text := s.text[start:s.at]
	for i := 0; i < len(text); i++ {
		c := text[i]
		if c >= ' ' && c < 0x7f || isBlank(c) {
			continue
		}
		r, size := utf8.DecodeRuneInString(text[i:])
		if r < 0xa0 {
			message := fmt.Sprintf(`the control character U+%04X cannot stand in a spec; in double quotes, write it as \x%02x`, r, r)
			s.fail(source.Span{Start: start + i, End: start + i + size}, "syntax", message)
		}
	}
}

func (s *Scanner) refuseTab(offset int) {
	if offset >= 0 {
		s.failTab(offset)
	}
}

func (s *Scanner) failTab(offset int) {
	s.failWithFix(source.Span{Start: offset, End: offset + 1}, "tab-indent",
		"a tab cannot indent a line; use spaces", tabFix(s.text, offset))
}

// tabFix replaces the leading tabs from the line of offset to the end of text.
// That is safe where no line mixes them with spaces, and none is part of a block scalar's text.
func tabFix(text string, offset int) *source.Fix {
	fix := &source.Fix{Title: "Indent with spaces", Safe: true}
	at := strings.LastIndexAny(text[:offset], "\r\n") + 1
	if strings.TrimLeft(text[at:offset], " ") != "" {
		return nil
	}
	previous := text[strings.LastIndexByte(text[:max(at-1, 0)], '\n')+1 : at]
	fix.Safe = !strings.HasPrefix(previous, " ")
	scalarDepth := depthAfter(previous)
	for line := range strings.Lines(text[at:]) {
		lead := line[:len(line)-len(strings.TrimLeft(line, " \t"))]
		if len(lead) < scalarDepth && strings.TrimSpace(line) != "" {
			scalarDepth = 0
		}
		fix.Safe = fix.Safe && (scalarDepth == 0 || len(lead) <= scalarDepth)
		if scalarDepth == 0 {
			scalarDepth = depthAfter(line)
		}
		if strings.Contains(lead, "\t") {
			fix.Edits = append(fix.Edits, source.Edit{Span: source.Span{Start: at, End: at + len(lead)}, Text: strings.ReplaceAll(lead, "\t", "  ")})
		}
		fix.Safe = fix.Safe && !strings.Contains(lead, " ")
		at += len(line)
	}
	return fix
}

// depthAfter returns how many tabs indent the block scalar that a line opens, or 0 if it opens none.
func depthAfter(line string) int {
	header := strings.TrimRight(line, "+- \r\n")
	if !strings.HasSuffix(header, " |") && !strings.HasSuffix(header, " >") {
		return 0
	}
	return len(line) - len(strings.TrimLeft(line, "\t")) + 1
}

func (s *Scanner) failUnclosed() {
	at := s.flows[len(s.flows)-1].at
	closer := map[byte]string{'[': "]", '{': "}"}[s.text[at]]
	s.fail(source.Span{Start: at, End: at + 1}, "syntax", fmt.Sprintf("this `%c` is never closed; add its `%s`", s.text[at], closer))
}

// failUnclosedBefore explains a `- ` inside brackets, which most often starts the next row.
func (s *Scanner) failUnclosedBefore() {
	if s.lineStart >= s.last().Span.End {
		s.failUnclosed()
	}
	s.failNeedsQuotes(s.at, "inside brackets, unquoted text cannot start with `- `")
}

func (s *Scanner) failUnclosedQuote(at int) {
	s.fail(source.Span{Start: at, End: LineEnd(s.text, at)}, "syntax", fmt.Sprintf("this text has no closing `%c`", s.text[at]))
}

const noBreakSpace = "\u00a0"

// failBacktick explains the one character that YAML reserves and Markdown uses.
func (s *Scanner) failBacktick() {
	if s.at == s.lineStart && strings.HasPrefix(s.text[s.at:], "```") {
		s.fail(source.Span{Start: s.at, End: LineEnd(s.text, s.at)}, "syntax", "this line is a Markdown code fence; remove it")
	}
	s.failNeedsQuotes(s.at, "unquoted text cannot start with a backtick")
}

// failMissingColon explains a line, starting at start, that has no key.
func (s *Scanner) failMissingColon(start int) {
	span := source.Span{Start: start, End: min(LineEnd(s.text, start), s.last().Span.End)}
	line := strings.TrimRight(s.text[span.Start:span.End], " \t")
	keyword, id, _ := strings.Cut(line, " ")
	switch {
	case strings.HasPrefix(line, "//"):
		s.fail(span, "syntax", "a comment starts with `#`, not `//`")
	case strings.HasPrefix(line, "[") && s.indents[len(s.indents)-1].opener == SequenceStart:
		s.failMissingDash(span)
	case isCheckKeyword(keyword) && id != "" && !strings.ContainsAny(id, " :"):
		s.failWithFix(span, "syntax", "`"+line+"` needs a `:` after it", insertFix("Add the `:`", start+len(line), ":"))
	case strings.Contains(line, ":"+noBreakSpace):
		at := start + strings.Index(line, ":"+noBreakSpace) + 1
		space := source.Span{Start: at, End: at + len(noBreakSpace)}
		s.failWithFix(space, "syntax", "a no-break space (U+00A0) counts as text; put a plain space after the `:`",
			&source.Fix{Title: "Use a plain space", Edits: []source.Edit{{Span: space, Text: " "}}, Safe: true})
	case strings.Contains(line, ":"):
		s.fail(span, "syntax", "expected `key: value` here; put a space after the `:`")
	}
	s.fail(span, "syntax", "expected `key: value` here, but this line has no `:` after its key")
}

func (s *Scanner) failMissingDash(item source.Span) {
	s.failWithFix(item, "syntax", "a row, like any item of a list, starts with `- `", insertFix("Add the `- `", item.Start, "- "))
}

func insertFix(title string, at int, text string) *source.Fix {
	return &source.Fix{Title: title, Edits: []source.Edit{{Span: source.Span{Start: at, End: at}, Text: text}}, Safe: true}
}

// failRunOnValue explains a key that YAML took for more of the value above it.
func (s *Scanner) failRunOnValue(value Token) {
	before := strings.TrimRight(s.text[:value.Span.Start], " ")
	if before == "" || isBreak(before[len(before)-1]) {
		s.failMissingColon(value.Span.Start)
	}
	head := s.tokens[0]
	if len(s.tokens) == 2 && isCheckKeyword(head.Text) {
		id := source.Span{Start: value.Span.Start, End: LineEnd(s.text, value.Span.Start)}
		meant := head.Text + " " + strings.TrimSpace(s.text[id.Start:id.End]) + ":"
		id.Start = head.Span.Start
		s.failWithFix(id, "syntax", "the id goes before the colon: `"+meant+"`",
			&source.Fix{Title: "Move the colon", Edits: []source.Edit{{Span: id, Text: meant}}, Safe: strings.Count(meant, " ") == 1})
	}
	key := source.Span{Start: s.at - len(strings.TrimLeft(s.text[s.lineStart:s.at], " \t")), End: s.at}
	s.fail(key, "syntax", "this key is indented as if it continued the value above; line it up with the other keys, or quote that value")
}

// failStrayColon explains a `: ` where no key can end.
func (s *Scanner) failStrayColon() {
	last := s.last()
	if last.Span.Start < s.lineStart {
		s.failRunOnValue(last)
	}
	if last.Kind != Scalar || last.Mark != 0 {
		s.fail(s.span(1), "syntax", "a second `:` cannot follow a value; start a nested mapping on the next line, or write it in `{ }`")
	}
	if strings.HasPrefix(last.Text, "“") || strings.HasPrefix(last.Text, "‘") {
		s.fail(last.Span, "needs-quotes", "typographic (smart) quotes do not quote, so the `: ` in this text starts a mapping; use \" or '")
	}
	s.failNeedsQuotes(last.Span.Start, "unquoted text cannot hold `: `, which starts a mapping")
}

// failNeedsQuotes reports unquoted text that YAML takes for structure.
func (s *Scanner) failNeedsQuotes(start int, cause string) {
	panic(NeedsQuotes(s.text, start, len(s.flows) > 0, cause))
}

// NeedsQuotes returns the diagnostic for unquoted text, from start to the end
// of its line or cell, that YAML takes for structure.
func NeedsQuotes(text string, start int, inFlow bool, cause string) *source.Diagnostic {
	meant, whole := meantText(text[start:LineEnd(text, start)], inFlow)
	span := source.Span{Start: start, End: start + len(meant)}
	quoted := "'" + strings.ReplaceAll(meant, "'", "''") + "'"
	problem := &source.Diagnostic{Span: span, Severity: source.Error, Code: "needs-quotes",
		Message: cause + "; put the whole value in single quotes"}
	if whole {
		// Other text with a space in it may be a mapping or a block on the wrong line.
		isCall := strings.HasSuffix(meant, ")") || strings.HasSuffix(strings.TrimRight(text[:start], " "), " call:")
		isRange := strings.HasPrefix(meant, ">=")
		isWord := !strings.ContainsAny(meant, " `") // Backticks may be meant as the quotes.
		problem.Fix = &source.Fix{Title: "Put it in single quotes", Edits: []source.Edit{{Span: span, Text: quoted}},
			Safe: isCall || isRange || isWord}
		if len(quoted) <= 60 {
			problem.Message += ": " + quoted
		}
	}
	return problem
}

// meantText guesses how much of line its author took for one value, and
// reports whether its brackets and quotes balance.
func meantText(line string, inFlow bool) (meant string, balanced bool) {
	depth, quote, end := 0, byte(0), 0
scan:
	for ; end < len(line); end++ {
		c := line[end]
		switch {
		case quote != 0 && c == '\\':
			end++
		case quote != 0:
			if c == quote {
				quote = 0
			}
		case (c == '"' || c == '\'') && depth > 0:
			quote = c
		case c == '(' || c == '[' || c == '{':
			depth++
		case depth > 0 && (c == ')' || c == ']' || c == '}'):
			depth--
		case c == '#' && end > 0 && isSpace(line[end-1]), inFlow && depth == 0 && isFlowIndicator(c):
			break scan
		}
	}
	return strings.TrimRight(line[:min(end, len(line))], " \t"), depth == 0 && quote == 0
}

func (s *Scanner) failEscape(quote int) {
	_, size := utf8.DecodeRuneInString(s.text[s.at+1:])
	span := s.span(1 + size)
	escape := s.text[span.Start:span.End]
	message := fmt.Sprintf("unknown escape `%s` in double quotes; use single quotes, which keep backslashes, or write `\\%s`", escape, escape)
	fix := &source.Fix{Title: "Double the backslash", Edits: []source.Edit{{Span: s.span(0), Text: `\`}}}

	rest := s.text[quote+1 : LineEnd(s.text, quote)]
	body, _, closed := strings.Cut(rest, `"`)
	if closed && !strings.HasSuffix(body, `\`) && !strings.Contains(body, `\\`) {
		whole := source.Span{Start: quote, End: quote + len(body) + 2}
		edit := source.Edit{Span: whole, Text: "'" + strings.ReplaceAll(body, "'", "''") + "'"}
		fix = &source.Fix{Title: "Use single quotes", Edits: []source.Edit{edit}, Safe: !mayHoldEscape(body)}
	}
	s.failWithFix(span, "bad-escape", message, fix)
}

// mayHoldEscape looks for YAML's escapes, and for those that are cut short or are another language's: \x4, \u{41}, \101 and \'.
func mayHoldEscape(text string) bool {
	for i := range len(text) {
		_, size := escapedRune(text[i:])
		if size > 0 {
			return true
		}
		rest, isEscape := strings.CutPrefix(text[i:], `\`)
		isCode := strings.IndexAny(rest, "xuU") == 0 && strings.IndexAny(rest[1:], "{0123456789abcdefABCDEF") == 0
		if isEscape && (isCode || strings.IndexAny(rest, "'1234567") == 0) {
			return true
		}
	}
	return false
}
