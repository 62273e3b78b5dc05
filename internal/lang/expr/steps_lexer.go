package expr

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/zsdl-lang/zsdl/grammar/source"
	"github.com/zsdl-lang/zsdl/internal/lang/value"
)

// This file has the tokens that only steps have, and advice on what they lack.

var statementWords = []string{"assert", "raises", "import", "assume"}

var constantWords = map[string]value.Value{"true": true, "false": false, "null": nil, "undefined": nil}

const (
	noLoops      = "steps have no loops; write a table with a row for each case, or `for_all`"
	noConditions = "steps have no conditions; write an invariant for each case, or `assume` under `for_all`"
	noFunctions  = "steps define no functions; write `lambda x: …` or `x => …`"
	noHandlers   = "write `raises CLASS: EXPRESSION` to expect an exception"
	noVariables  = "write `name = value`, with no word before it"
)

// firstWords are other languages' statements, which are refused where a name or a bracket follows.
var firstWords = map[string]string{
	"for": noLoops, "while": noLoops, "if": noConditions, "else": noConditions, "elif": noConditions,
	"def": noFunctions, "function": noFunctions, "class": "steps define no classes; put one in a module, and import that",
	"try": noHandlers, "except": noHandlers, "raise": noHandlers, "throw": noHandlers,
	"const": noVariables, "let": noVariables, "var": noVariables,
	"with":   "steps have no `with`; bind the object and call its `close()`, or write `raises CLASS: EXPRESSION`",
	"from":   "write `import module`, and then `module.name`; the library's own names need no import",
	"del":    "steps have no `del`; call `.pop(key)` or `.__delitem__(key)`",
	"delete": "steps have no `delete`; call `globalThis.Reflect.deleteProperty(object, key)`",
	"return": "steps return nothing; write `assert`",
}

// laterWords are other languages' operators, which are refused after an operand.
var laterWords = map[string]string{
	"for":        "steps have no comprehensions; write `list(…)`, `builtins.map(lambda x: …, items)` or `items.map(x => …)`",
	"if":         noConditions,
	"instanceof": "write `type(value) == \"Class\"`",
}

// foreignSymbols has the longest first.
var foreignSymbols = [][2]string{
	{"...", "steps cannot spread; write the items out"},
	{"+=", "write `x = x + …`"}, {"-=", "write `x = x - …`"}, {"*=", "write `x = x * …`"}, {"++", "write `x = x + 1`"},
	{"?.", "write `.`; a value that is missing should fail"}, {"??", "write `or`"}, {":=", "bind the name on a line of its own"},
	{";", "write one statement a line, with no `;`"},
	{"`", "a template is code, not a literal; write the text in quotes, and join it with `+`"},
}

var (
	arrowHead = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^(?:([\pL_$][\pL\pN_$]*)|\(([\pL\pN_$,\s]*)\))\s*=>`)
	})
	lambdaHead   = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^lambda\b([\pL\pN_,\s]*):`) })
	regexLiteral = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^/((?:\\.|\[(?:\\.|[^\]\\\n])*\]|[^/\\\[\n])+)/([a-z]*)`)
	})
)

// scanSteps returns false for what the common lexer must take.
func (s *scanner) scanSteps() (bool, *Error) {
	rest := s.rest()
	word := leadingWord(rest)
	after := strings.TrimLeft(rest[len(word):], " \t")
	switch {
	case s.last().kind == dotToken:
		return false, nil
	case !s.afterOperand() && strings.Contains(rest[:min(len(rest), 200)], "=>") && s.scanFunction(arrowHead()):
		return true, nil
	case word == "" || startsWithDigit(word):
		return s.scanStepsSymbol()
	case strings.HasPrefix(after, ":") && len(s.open) > 0 && s.open[len(s.open)-1].text == "{" && !s.afterOperand() && !isConstantWord(word):
		if word != "lambda" && (s.last().kind == openToken || s.last().kind == commaToken) {
			s.emit(nameToken, len(word), nil) // JavaScript takes any word for a key.
			return true, nil
		}
	}
	return s.scanStepsWord(word, after)
}

func isConstantWord(word string) bool {
	_, isConstant := constantWords[word]
	return isConstant || word == "None" || word == "True" || word == "False"
}

func (s *scanner) scanStepsWord(word, after string) (bool, *Error) {
	isFirst, span := len(s.tokens) == 0, s.ahead(len(word))
	isAssigned := strings.HasPrefix(after, "=") && !strings.HasPrefix(after, "==")
	// `from(items)` and `with.x` may be a library's names, and `for (` cannot.
	startsClause := leadingWord(after) != "" || strings.HasPrefix(after, ":") || strings.HasPrefix(after, "{") ||
		strings.HasPrefix(s.rest()[len(word):], " (")
	switch constant, isConstant := constantWords[word]; {
	case isAssigned:
		return false, nil
	case isFirst && slices.Contains(statementWords, word) && !strings.HasPrefix(after, "."):
		s.emit(statementToken, len(word), nil)
	case isFirst && firstWords[word] != "" && startsClause:
		return true, errorAt(span, "%s", firstWords[word])
	case s.afterOperand() && laterWords[word] != "":
		return true, errorAt(span, "%s", laterWords[word])
	case word == "typeof" || word == "async" && (startsClause || strings.HasPrefix(after, "(")) ||
		word == "function" && after != "" && after[0] == '(':
		return true, errorAt(span, "%s", map[string]string{"typeof": "write `type(value)`", "async": noFunctions, "function": noFunctions}[word])
	case isConstant:
		s.emit(constantToken, len(word), constant)
	case word == "lambda":
		if !s.scanFunction(lambdaHead()) {
			return true, errorAt(span, "a lambda's parameters are plain names, as in `lambda a, b: a - b`")
		}
	case word == "await", word == "new" && leadingWord(after) != "" &&
		!slices.Contains([]string{"in", "is", "not", "and", "or"}, leadingWord(after)):
		s.emit(prefixToken, len(word), nil)
	case word == "is" && leadingWord(after) == "not":
		s.emit(infixToken, len(s.rest())-len(after)+len("not"), nil)
		s.tokens[len(s.tokens)-1].text = "is not"
	case word == "is" && s.afterOperand():
		s.emit(infixToken, len(word), nil)
	default:
		return false, nil
	}
	return true, nil
}

// scanFunction takes the head of a lambda as one prefix, whose value is its parameters.
func (s *scanner) scanFunction(head *regexp.Regexp) bool {
	match := head.FindStringSubmatch(s.rest())
	if match == nil {
		return false
	}
	s.operations++
	s.emit(prefixToken, len(match[0]), value.Texts(strings.Fields(strings.ReplaceAll(strings.Join(match[1:], ""), ",", " "))))
	s.tokens[len(s.tokens)-1].text = "lambda"
	return true
}

func (s *scanner) scanStepsSymbol() (bool, *Error) {
	rest := s.rest()
	for _, symbol := range foreignSymbols {
		if strings.HasPrefix(rest, symbol[0]) {
			return true, errorAt(s.ahead(len(symbol[0])), "%s", symbol[1])
		}
	}
	switch c := rest[0]; {
	case c == '=' && len(s.open) == 0 && !strings.HasPrefix(rest, "==") && !strings.HasPrefix(rest, "=>"):
		s.emit(assignToken, 1, nil)
	case c == ',' && len(s.open) == 0:
		return true, errorAt(s.ahead(1), "a comma cannot stand outside brackets; a tuple needs parentheses, and an `assert` takes no message")
	case c == '?' && s.afterOperand():
		return true, errorAt(s.ahead(1), noConditions)
	case c == '?':
		s.emit(constantToken, 1, nil)
	case s.afterOperand():
		return false, nil
	case c == '*':
		return true, errorAt(s.ahead(1), "steps cannot spread; write the arguments out")
	case strings.HasPrefix(rest, "//"):
		return true, errorAt(s.ahead(2), "a comment starts with `#`").replacing("#")
	case c == '/':
		match := regexLiteral().FindStringSubmatch(rest)
		if match == nil {
			return true, errorAt(source.Span{Start: s.at, End: s.at + 1}, "this regular expression is never closed with `/`")
		}
		s.emit(constantToken, len(match[0]), value.Tuple{match[1], match[2]})
	default:
		return false, nil
	}
	return true, nil
}
