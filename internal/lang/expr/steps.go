package expr

import (
	"slices"
	"strings"

	"github.com/zsdl-lang/zsdl/grammar/source"
)

// Steps is the text of `steps` or `before`, parsed. Its spans count bytes of that text.
type Steps struct {
	Text       string
	Statements []Statement
}

// StatementKind says what a statement does.
type StatementKind uint8

// The kinds of statement.
const (
	// Do evaluates Value, and assigns it to Target if there is one.
	Do StatementKind = iota
	Assert
	// Raises is a Do that must raise Class, with Text in its message.
	Raises
	// Import binds Target to the module that Text names, or if Class is set, to that module's top package.
	Import
	Assume
)

// Statement is one line, or more inside brackets.
type Statement struct {
	Kind StatementKind
	Span source.Span
	// Target is a name, an attribute or a subscript, or nil.
	Target, Value *Term
	Class, Text   string
	ClassSpan     source.Span
}

// ParseSteps returns the statements up to the first mistake.
func ParseSteps(text string) (*Steps, *Error) {
	steps := &Steps{Text: text}
	if len(text) > maxLength {
		return steps, errorAt(source.Span{End: len(text)}, "steps may be at most %d MiB long", maxLength>>20)
	}
	s := &scanner{tokens: make([]token, 0, 12)}
	for at := 0; at < len(text); at++ {
		*s = scanner{text: text, at: at, isSteps: true, tokens: s.tokens[:0], open: s.open[:0]}
		err := s.run()
		if at = s.at; err == nil && len(s.tokens) > 0 {
			var statement Statement
			if statement, err = statementOf(s.tokens); err == nil {
				steps.Statements = append(steps.Statements, statement)
			}
		}
		if err != nil {
			return steps, err
		}
	}
	return steps, nil
}

func statementOf(tokens []token) (s Statement, err *Error) {
	first := tokens[0]
	s.Span = through(first.span, tokens[len(tokens)-1].span)
	switch {
	case first.kind != statementToken:
		return s, s.readAction(tokens, first)
	case first.text == "import":
		s.Kind = Import
		return s, s.readImport(tokens[1:])
	case first.text == "raises":
		s.Kind = Raises
		return s, s.readRaises(tokens[1:])
	case first.text == "assume":
		s.Kind = Assume
	default:
		s.Kind = Assert
	}
	if i := slices.IndexFunc(tokens, isAssignment); i >= 0 {
		err = errorAt(tokens[i].span, "write `==` to compare, not `=`").replacing("==")
		err.IsSure = !slices.ContainsFunc(tokens, func(t token) bool { return t.text == "lambda" }) // Its body may be meant to assign.
		return s, err
	}
	s.Value, err = termOf(tokens[1:], first)
	return s, err
}

func isAssignment(t token) bool { return t.kind == assignToken }

// termOf parses the tokens that follow before.
func termOf(tokens []token, before token) (*Term, *Error) {
	if len(tokens) == 0 {
		return nil, errorAt(before.span, "a value must follow this `%s`", before.text)
	}
	root, err := parseTokens(tokens, true)
	if err != nil {
		return nil, err
	}
	return export(root), nil
}

func (s *Statement) readAction(tokens []token, before token) (err *Error) {
	if i := slices.IndexFunc(tokens, isAssignment); i > 0 {
		if s.Target, err = termOf(tokens[:i], before); err != nil {
			return err
		}
		if kind := s.Target.Kind; kind != Name && kind != Member && kind != Subscript {
			return errorAt(s.Target.Span, "only a name, an attribute or a subscript can be assigned to; bind the whole, and take its items")
		}
		before, tokens = tokens[i], tokens[i+1:]
	}
	s.Value, err = termOf(tokens, before)
	return err
}

// dotted reads a name with dots from the start of tokens.
func dotted(tokens []token) (name string, span source.Span, rest []token) {
	for i, t := range tokens {
		if t.kind != []tokenKind{nameToken, dotToken}[i%2] {
			break
		}
		if i%2 == 0 {
			name, span, rest = strings.TrimPrefix(name+"."+t.text, "."), through(tokens[0].span, t.span), tokens[i+1:]
		}
	}
	return name, span, rest
}

func (s *Statement) readRaises(tokens []token) *Error {
	s.Class, s.ClassSpan, tokens = dotted(tokens)
	if len(tokens) > 0 {
		if text, isText := tokens[0].value.(string); isText && tokens[0].kind == stringToken {
			s.Text, tokens = text, tokens[1:]
		}
	}
	if len(tokens) == 0 || tokens[0].kind != colonToken {
		return errorAt(s.Span, "write `raises CLASS: EXPRESSION`, or `raises CLASS \"text\": EXPRESSION`")
	}
	return s.readAction(tokens[1:], tokens[0])
}

func (s *Statement) readImport(tokens []token) *Error {
	var rest []token
	s.Text, s.ClassSpan, rest = dotted(tokens)
	name, _, _ := strings.Cut(s.Text, ".")
	if len(tokens) > 0 && tokens[0].kind == stringToken {
		s.Text, _ = tokens[0].value.(string)
		s.ClassSpan, rest = tokens[0].span, tokens[1:]
	}
	switch {
	case len(rest) == 0 && name != "":
		s.Target, s.Class = &Term{Kind: Name, Text: name, Span: s.ClassSpan}, name
	case len(rest) == 2 && s.Text != "" && rest[0].text == "as" && rest[1].kind == nameToken:
		s.Target = &Term{Kind: Name, Text: rest[1].text, Span: rest[1].span}
	default:
		return errorAt(s.Span, "write `import re`, `import os.path as paths` or `import \"node:fs\" as fs`, one module a line")
	}
	return nil
}

// Walk visits each name that the steps read. isLocal says that it is a lambda's parameter, or was bound by an earlier statement.
func (steps *Steps) Walk(bound map[string]bool, visit func(name *Term, isLocal bool)) {
	if steps == nil {
		return
	}
	for _, s := range steps.Statements {
		s.Value.WalkNames(bound, visit)
		if s.Target != nil && s.Target.Kind == Name {
			bound[s.Target.Text] = true
		} else {
			s.Target.WalkNames(bound, visit)
		}
	}
}
