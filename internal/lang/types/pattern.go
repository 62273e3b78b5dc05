package types

import (
	"errors"
	"fmt"
	"regexp"
	"regexp/syntax"
	"strings"
)

// Pattern is a regular expression that a whole text must match. It has no
// look-around or back-reference, so that texts can be made from its Syntax.
type Pattern struct {
	Syntax *syntax.Regexp
	whole  *regexp.Regexp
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
