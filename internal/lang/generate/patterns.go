package generate

import (
	"cmp"
	"regexp"
	"regexp/syntax"
	"strings"

	"github.com/zsdl-lang/zsdl/internal/lang/types"
)

var (
	// layout is the white space and the comments of a verbose pattern. The first group is what must stay.
	layout = regexp.MustCompile(`(\\.|\[\^?\]?(?:\\.|[^\]\\])*\])|\s+|#.*`)
	// foreign is what Python and JavaScript have and Go has not. The first group is again what must stay.
	foreign = regexp.MustCompile(`\\[1-9Z]|\\k<\w+>|\(\?P=\w+\)|\(\?[aiLmsux]+\)|(\\.)`)
	class   = regexp.MustCompile(`^\[\^?\]?(?:\\.|[^\]\\])*\]`)
	// opening starts a group of any kind.
	opening    = regexp.MustCompile(`^\((\?(<?[=!]|P?<\w+>|\(\w+\)|>|[a-z-]*:))?`)
	escapedHex = regexp.MustCompile(`\\u\{?([0-9a-fA-F]{4,5})\}?`)
)

// AddPattern takes in a regular expression of Python's or JavaScript's, so that inputs hold text which it matches.
// It reports whether the pattern is new and could be read.
func (w *Words) AddPattern(pattern string) bool {
	const longestPattern = 4000
	if len(pattern) > longestPattern || !w.isNew("pattern "+pattern) {
		return false
	}
	if strings.HasPrefix(pattern, "(?x)") {
		pattern = layout.ReplaceAllString(pattern, "$1")
	}
	pattern = foreign.ReplaceAllString(escapedHex.ReplaceAllString(pattern, `\x{$1}`), "$1")
	tree, err := syntax.Parse(plainGroups(strings.NewReplacer("[^]*", ".*", "[^]+", ".+", "++", "+", "*+", "*").Replace(pattern)), syntax.Perl)
	if err == nil {
		w.patterns = append(w.patterns, tree)
	}
	return err == nil
}

// plainGroups makes every group a plain one, and has a lookaround repeat no times. The text that results may not match, which does no harm.
func plainGroups(pattern string) string {
	var plain strings.Builder
	var closings []string
	for pattern != "" {
		size, written := 1, pattern[:1]
		switch {
		case written == `\` && len(pattern) > 1:
			size, written = 2, pattern[:2]
		case written == "[":
			written = cmp.Or(class.FindString(pattern), written)
			size = len(written)
		case written == "(":
			head := opening.FindString(pattern)
			size, written, closings = len(head), "(?:", append(closings, ")")
			if strings.HasSuffix(head, "=") || strings.HasSuffix(head, "!") {
				closings[len(closings)-1] = "){0}"
			}
		case written == ")" && len(closings) > 0:
			written, closings = closings[len(closings)-1], closings[:len(closings)-1]
		}
		plain.WriteString(written)
		pattern = pattern[size:]
	}
	return plain.String()
}

// Sample returns short, plain text for one of the patterns among the words, or with isLatest for the one added last. There must be one.
func (g *Generator) Sample(isLatest bool) string {
	pattern := g.Words.patterns[len(g.Words.patterns)-1]
	if !isLatest {
		pattern = pick(g, g.Words.patterns)
	}
	g.isTame = true
	defer func() { g.isTame = false }()
	return string(g.matching(nil, pattern, types.Of(types.Str), false))
}

// HasPatterns reports whether Sample can be called.
func (w *Words) HasPatterns() bool { return len(w.patterns) > 0 }
