package types

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"
	"sync"
)

// Pattern is a regular expression that a whole text must match. It has no look-around or back-references, so that
// matching texts can be generated from its Syntax.
type Pattern struct {
	Syntax *syntax.Regexp
	whole  *regexp.Regexp
}

// isFinite reports whether every repeat in the pattern has an upper bound.
func (p *Pattern) isFinite() bool { return !repeatsFreely(p.Syntax) }

func repeatsFreely(tree *syntax.Regexp) bool {
	return tree.Op == syntax.OpStar || tree.Op == syntax.OpPlus || tree.Op == syntax.OpRepeat && tree.Max < 0 ||
		slices.ContainsFunc(tree.Sub, repeatsFreely)
}

func parsePattern(text string) (*Pattern, error) {
	text, err := inGoSyntax(text)
	if err != nil {
		return nil, err
	}
	tree, err := syntax.Parse(text, syntax.Perl)
	if problem, ok := errors.AsType[*syntax.Error](err); ok {
		return nil, fmt.Errorf("%s: `%s`", problem.Code, problem.Expr)
	}
	whole, err := regexp.Compile(`\A(?:` + tree.String() + `)\z`)
	return &Pattern{tree, whole}, err
}

var (
	// token is quoted text, an escape, a class or a count.
	token = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?s)\\Q.*?(?:\\E|$)|\\x\{\w*\}|\\.|\[\^?\]?(?:\\.|[^\]\\])*\]|\{\d*,\d*\}|\{\d+\}`)
	})
	posixClass = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`.(\[:\^?[a-z]+:\])$`) })
	// Go's \s lacks the vertical tab, and under (?i) its \w takes in two letters that are not ASCII.
	escapes        = map[string]string{`\Z`: `\z`, `\s`: `[[:space:]]`, `\S`: `[[:^space:]]`, `\w`: `(?-i:\w)`, `\W`: `(?-i:\W)`}
	escapesInClass = strings.NewReplacer(`\\`, `\\`, `\s`, `[:space:]`, `\S`, `[:^space:]`)
)

// inGoSyntax respells what Go's parser would silently read otherwise than Python's does.
func inGoSyntax(pattern string) (respelt string, err error) {
	respelt = token().ReplaceAllStringFunc(pattern, func(written string) string {
		switch written[0] {
		case '[':
			if found := posixClass().FindStringSubmatch(written); found != nil {
				err = fmt.Errorf("`%s` is no class in Python's syntax; list the characters, as in `[a-zA-Z]`", found[1])
			}
			return escapesInClass.Replace(written)
		case '{':
			// Go takes a count for text if it starts with a comma or has a leading zero.
			counts := strings.Split(strings.Trim(written, "{}"), ",")
			for i, count := range counts {
				if i == 0 || count != "" {
					counts[i] = cmp.Or(strings.TrimLeft(count, "0"), "0")
				}
			}
			return "{" + strings.Join(counts, ",") + "}"
		}
		return cmp.Or(escapes[written], written)
	})
	return respelt, err
}
