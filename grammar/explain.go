package grammar

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/alecthomas/participle/v2"

	"github.com/zsdl-lang/zsdl/grammar/internal/scan"
	"github.com/zsdl-lang/zsdl/grammar/source"
)

// explain turns participle's "unexpected token" into the slip that the author
// most likely made.
func (p *parser) explain(tokens []scan.Token, err error) *source.Diagnostic {
	index := len(tokens) - 1
	if failure, ok := errors.AsType[participle.Error](err); ok {
		at := failure.Position()
		i := slices.IndexFunc(tokens, func(t scan.Token) bool { return t.Span.Start >= at.Offset && t.Kind != scan.BlockEnd })
		if i >= 0 {
			index = i
		}
	}
	if _, unexpected := errors.AsType[*participle.UnexpectedTokenError](err); !unexpected {
		return &source.Diagnostic{Span: tokens[index].Span, Code: "limit",
			Message: "this mapping or list has more than the limit of 999,999 entries"}
	}

	found := tokens[index]
	span := found.Span
	if span.Start == span.End && index+1 < len(tokens) {
		span.End = tokens[index+1].Span.End
	}
	span.End = min(span.End, scan.LineEnd(p.text, span.Start))
	problem := &source.Diagnostic{Span: span, Code: "syntax"}
	opener := innermostFlow(tokens[:index])
	switch {
	case index == 0:
		problem.Message = "expected a top-level key here, such as `spec:` or `invariant NAME:`"
	case opener != nil:
		return p.explainInFlow(problem, *opener, tokens[index-1], found)
	case found.Kind == scan.Comma && tokens[index-1].Kind != scan.Scalar:
		problem.Message = "items that start with `- `, and lines of `key: value`, take no `,` between them"
		problem.Fix = &source.Fix{Title: "Remove the `,`", Edits: []source.Edit{{Span: span}}, Safe: true}
	case p.startsLine(span.Start):
		problem.Message = misplacedLine(found, tokens[index-1])
	default:
		problem.Message = trailingText(tokens[index-1])
	}
	return problem
}

func (p *parser) explainInFlow(problem *source.Diagnostic, opener, before, found scan.Token) *source.Diagnostic {
	closer := map[scan.Kind]string{scan.OpenBracket: "]", scan.OpenBrace: "}"}[opener.Kind]
	touches := before.Span.End == found.Span.Start && found.Span.End > found.Span.Start
	switch {
	case before.Kind == scan.Scalar && before.Mark == 0 && touches && found.Kind != scan.Colon:
		cause := fmt.Sprintf("inside a row or other brackets, unquoted text cannot hold `%c`", p.text[found.Span.Start])
		return scan.NeedsQuotes(p.text, before.Span.Start, true, cause)
	case found.Kind == scan.Comma:
		problem.Message = "expected a value before this `,`; write `~` for none"
	case found.Kind == scan.Colon:
		problem.Message = "this `:` has no key before it on its line; a `,` or `" + closer + "` may be missing, or the text needs quotes"
	case before.Mark != 0 && touches:
		problem.Message = trailingText(before)
	default:
		problem.Message = "expected `,` or `" + closer + "` before this"
	}
	problem.Notes = []source.Note{{File: p.tree.File, Span: opener.Span, Message: "the brackets open here"}}
	return problem
}

func misplacedLine(found, before scan.Token) string {
	switch {
	case found.Kind == scan.SequenceStart && before.Kind != scan.BlockEnd:
		return "this `- ` item does not line up with a list; it needs a key above it that has no other value"
	case found.Kind == scan.Key:
		return "this key stands in a list; start it with `- `, or indent it less than the list"
	}
	return "this line's indentation matches nothing above it; line it up with the keys or items that it belongs to"
}

func trailingText(before scan.Token) string {
	switch before.Mark {
	case '"':
		return "unexpected text after the closing quote; inside double quotes, write a quote as `\\\"`, or use single quotes around it all"
	case '\'':
		return "unexpected text after the closing quote; inside single quotes, write a quote as `''`"
	}
	return "unexpected text after the value; if it is all one text, put it in quotes"
}

func (p *parser) startsLine(offset int) bool {
	before := strings.TrimRight(p.text[:offset], " \t")
	return before == "" || strings.ContainsAny(before[len(before)-1:], "\r\n")
}

// innermostFlow returns the last bracket that tokens leave open, or nil.
func innermostFlow(tokens []scan.Token) *scan.Token {
	depth := 0
	for i := len(tokens) - 1; i >= 0; i-- {
		switch tokens[i].Kind {
		case scan.CloseBracket, scan.CloseBrace:
			depth++
		case scan.OpenBracket, scan.OpenBrace:
			depth--
			if depth < 0 {
				return &tokens[i]
			}
		}
	}
	return nil
}
