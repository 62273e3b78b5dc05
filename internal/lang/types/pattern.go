package types

import (
	"errors"
	"fmt"
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"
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
	text = strings.NewReplacer(`\\`, `\\`, `\Z`, `\z`).Replace(text)
	tree, err := syntax.Parse(text, syntax.Perl)
	if problem, ok := errors.AsType[*syntax.Error](err); ok {
		return nil, fmt.Errorf("%s: `%s`", problem.Code, problem.Expr)
	}
	whole, err := regexp.Compile(`\A(?:` + tree.String() + `)\z`)
	return &Pattern{tree, whole}, err
}
