package model

import (
	"regexp"
	"strings"
	"sync"
)

// habit is something that Python allows and Starlark does not.
type habit struct {
	pattern *regexp.Regexp
	advice  string
}

// syntaxHabits are matched against a line that does not parse, with its strings emptied.
var syntaxHabits = sync.OnceValue(func() []habit {
	return []habit{
		{regexp.MustCompile(`^\s*assert\b`), "write `if not CONDITION: fail(\"why\")`, or `reject(\"name\")` for a bad input"},
		{regexp.MustCompile(`^\s*raise\b`), "write `reject(\"name\")` for a bad input, or `fail(\"why\")` for a mistake"},
		{regexp.MustCompile(`^\s*(try|except|finally)\b`), "there are no exceptions; test the value first"},
		{regexp.MustCompile(`^\s*(import|from)\b`), "write `load(\"file.star\", \"name\")` for a file beside the model"},
		{regexp.MustCompile(`^\s*class\b`), "there are no classes; use a dict and functions"},
		{regexp.MustCompile(`^\s*(global|nonlocal)\b`), "keep what changes in a dict or a list, and pass that along"},
		{regexp.MustCompile(`^\s*del\b`), "write `x.pop(key)`"},
		{regexp.MustCompile(`\byield\b`), "there are no generators; return a list"},
		{regexp.MustCompile(`^\s*def\b.*(->|\w\s*:\s*\w.*\))`), "leave the type annotations out"},
		{regexp.MustCompile(`\b[fF][rR]?["']`), "there are no f-strings; write `\"%s\" % x` or `\"{}\".format(x)`"},
		{regexp.MustCompile(`\bis\s+not\b`), "write `!=` for `is not`, as in `x != None`"},
		{regexp.MustCompile(`\bis\b`), "write `==` for `is`, as in `x == None`"},
		{regexp.MustCompile(`[\w)\]]\s*\*\*`), "there is no `**`; write `1 << n` for a power of two, or `pow(x, n)`"},
		{regexp.MustCompile(`\(([^\[\]{}]|\[[^\[\]]*\])*\S\s+for\b`),
			"there are no generator expressions; write a list, as in `any([x for x in xs])`"},
		{regexp.MustCompile(`[<>]=?\s*[\w.\[\]()]+\s*[<>]`), "comparisons do not chain; write `a < b and b < c`"},
		{regexp.MustCompile(`[=(]\s*\{[^:{}]+\}|\bin\s+\{[^:{}]+\}`), "there are no set literals; write a tuple, or `set([a, b])`"},
		{regexp.MustCompile(`\b\d+_\d`), "write the number without underscores"},
	}
})

var stringOrComment = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`"(\\.|[^"\\])*"|'(\\.|[^'\\])*'|#.*`) })

// syntaxAdvice returns what to add to the parser's complaint about a line.
func syntaxAdvice(line string) string {
	code := stringOrComment().ReplaceAllStringFunc(line, func(text string) string { return text[:1] + text[:1] })
	for _, h := range syntaxHabits() {
		if h.pattern.MatchString(code) {
			return "; " + h.advice
		}
	}
	return ""
}

// otherHabits are by a part of the message that Starlark gives.
var otherHabits = [][2]string{
	{"string value is not iterable", "write `text.elems()` for its bytes, or `text.codepoints()` for its characters"},
	{"got string, want iterable", "write `text.elems()` for its bytes, or `text.codepoints()` for its characters"},
	{"bytes value is not iterable", "write `data.elems()`, which gives integers"},
	{"got bytes, want iterable", "write `data.elems()`, which gives integers"},
	{"undefined: isinstance", "write `type(x) == \"int\"`; a text's type is \"string\""},
	{"undefined: hex", "write `\"%x\" % n`"},
	{"undefined: map", "write `[f(x) for x in xs]`"},
	{"undefined: filter", "write `[x for x in xs if f(x)]`"},
	{"undefined: bytearray", "build a list of integers, and call `bytes` on it"},
}

// advised returns a message of Starlark's, with any advice that fits it.
func advised(message string) string {
	for _, h := range otherHabits {
		if strings.HasSuffix(message, h[0]) {
			return message + "; " + h[1]
		}
	}
	return message
}
