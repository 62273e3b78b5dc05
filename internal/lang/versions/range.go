package versions

import (
	"fmt"
	"slices"
	"strings"

	"github.com/Masterminds/semver/v3"

	"github.com/zsdl-lang/zsdl/grammar/source"
)

// Range is a set of versions. Pre-releases count like any other version.
type Range struct {
	alternatives [][]clause
}

type clause func(version) bool

// Error says what is wrong with one clause of a range.
type Error struct {
	// Span is in the text of the range.
	Span    source.Span
	Message string
	// Replacement is what was likely meant for Span, if anything is.
	Replacement string
}

func (e *Error) Error() string { return e.Message }

// Unchecked reports whether a spec's version opts out of being a range.
func Unchecked(text string) bool {
	return strings.HasPrefix(strings.ToUpper(strings.TrimSpace(text)), "N/A")
}

// ParseRange reads clauses joined by commas or spaces, and alternatives joined
// by ||. Its error is an *Error.
func ParseRange(text string) (*Range, error) {
	r := &Range{}
	offset := 0
	for alternative := range strings.SplitSeq(text, "||") {
		clauses, err := parseClauses(alternative)
		if err == nil && len(clauses) == 0 && alternative != text {
			return nil, &Error{Span: source.Span{End: len(text)}, Message: "`||` needs a range on each side"}
		}
		if err != nil {
			err.Span = source.Span{Start: offset + err.Span.Start, End: offset + err.Span.End}
			return nil, err
		}
		r.alternatives = append(r.alternatives, clauses)
		offset += len(alternative) + len("||")
	}
	return r, nil
}

// Contains reports whether the range holds a version, and whether that is a
// version at all. It finds the number in a text such as "OpenSSL 3.0.19".
func (r *Range) Contains(text string) (satisfied, wellFormed bool) {
	v, ok := parseAny(text)
	if !ok {
		v, ok = parseAny(Find(text))
	}
	return ok && slices.ContainsFunc(r.alternatives, func(clauses []clause) bool {
		return !slices.ContainsFunc(clauses, func(holds clause) bool { return !holds(v) })
	}), ok
}

const (
	spaces     = " \t\r\n"
	separators = spaces + ","
)

func parseClauses(text string) (clauses []clause, err *Error) {
	for rest := strings.TrimLeft(text, separators); rest != ""; rest = strings.TrimLeft(rest, separators) {
		start := len(text) - len(rest)
		operator := rest[:len(rest)-len(strings.TrimLeft(rest, "<>=!~^≥≤"))]
		operand := strings.TrimLeft(rest[len(operator):], spaces)
		rest = ""
		end := strings.IndexAny(operand, separators)
		if end >= 0 {
			operand, rest = operand[:end], operand[end:]
		}
		holds, err := parseClause(operator, operand)
		if err != nil {
			err.Span = source.Span{Start: start, End: len(text) - len(rest)}
			return nil, err
		}
		clauses = append(clauses, holds)
	}
	return clauses, nil
}

func parseClause(operator, operand string) (clause, *Error) {
	switch operator {
	case "===":
		if operand != "" {
			return func(v version) bool { return strings.EqualFold(v.text, operand) }, nil
		}
	case "", "=", "^", "~":
		npm, err := semver.NewConstraint(operator + operand)
		if err == nil && operand != "" {
			npm.IncludePrerelease = true
			_, err := semver.StrictNewVersion(strings.TrimPrefix(operand, "v"))
			isPartial := err != nil
			return func(v version) bool {
				if isPartial { // 2.x starts at the first pre-release of 2.0.0.
					return npm.Check(semver.New(v.part(0), v.part(1), v.part(2), "", ""))
				}
				return npm.Check(v.semver())
			}, nil
		}
		if operator == "" || operator == "=" {
			if holds := comparison("==", operand); holds != nil {
				return holds, nil
			}
		}
	default:
		if holds := comparison(operator, operand); holds != nil {
			return holds, nil
		}
	}
	return nil, explain(operator, operand)
}

// comparison returns a PEP 440 clause, or nil if this is not one.
func comparison(operator, operand string) clause {
	operand, isPrefix := strings.CutSuffix(operand, ".*")
	bound, ok := parseAny(operand)
	if !ok || isPrefix && (bound.isPrerelease() || bound.post != nil || bound.local != "") {
		return nil
	}
	if operator == "==" || operator == "!=" {
		return func(v version) bool { return matches(v, bound, isPrefix) == (operator == "==") }
	}
	if isPrefix || bound.local != "" {
		return nil
	}
	switch operator {
	case ">=":
		return func(v version) bool { return compare(v, bound) >= 0 }
	case "<=":
		return func(v version) bool { return compare(v, bound) <= 0 }
	case "<":
		return func(v version) bool { return compare(v, bound) < 0 && !isPrereleaseOf(v, bound) }
	case ">":
		return func(v version) bool { return compare(v, bound) > 0 && !isPostReleaseOf(v, bound) }
	case "~=":
		if len(bound.release) > 1 {
			return func(v version) bool {
				return compare(v, bound) >= 0 && compareRelease(v, bound, len(bound.release)-1) == 0
			}
		}
	}
	return nil
}

// isPrereleaseOf serves packaging's rule that 2.0rc1 is not below 2.0.
func isPrereleaseOf(v, bound version) bool {
	earliest := bound
	earliest.dev = []uint64{0}
	return v.npm == nil && !bound.isPrerelease() && v.isPrerelease() && compare(v, earliest) >= 0
}

// isPostReleaseOf serves its rule that 2.0.post1 is not above 2.0.
func isPostReleaseOf(v, bound version) bool {
	base := v
	base.post, base.dev = nil, nil
	return v.post != nil && bound.post == nil && compare(base, bound) == 0
}

func matches(v, bound version, isPrefix bool) bool {
	if isPrefix {
		return compareRelease(v, bound, len(bound.release)) == 0
	}
	return compare(v, bound) == 0 && (bound.local == "" || bound.local == v.local)
}

var misspeltOperators = map[string]string{"=>": ">=", "=<": "<=", "≥": ">=", "≤": "<=",
	"<>": "!=", "!": "!=", "~>": "~=", "=~": "~=", ">>": ">", "<<": "<"}

// explain says how to write a clause that does not parse.
func explain(operator, operand string) *Error {
	written := operator + operand
	instead := func(reason, meant string) *Error {
		return &Error{Message: fmt.Sprintf("`%s` is not a version range: %s; write `%s`", written, reason, meant), Replacement: meant}
	}
	stem := strings.TrimRight(operand, ".xX*")
	_, hasWildcard := parseRelease(stem)
	hasWildcard = hasWildcard && strings.Trim(operand[len(stem):], ".") != ""
	meant := misspeltOperators[operator]
	switch {
	case operand == "":
		return &Error{Message: fmt.Sprintf("`%s` needs a version after it, as in `>=1.2`", operator)}
	case meant != "" && comparison(meant, operand) != nil:
		return instead("there is no operator `"+operator+"`", meant+operand)
	case hasWildcard && (operator == "==" || operator == "!="):
		return instead("the wildcard is `.*`", operator+stem+".*")
	case hasWildcard && comparison(operator, stem) != nil:
		return instead("a bound takes numbers only, and missing parts count as zero", operator+stem)
	case operator == "~=" && comparison("~=", operand+".0") != nil:
		return instead("`~=` needs two numbers", written+".0")
	case operator == "" && strings.HasSuffix(operand, "+") && comparison(">=", operand[:len(operand)-1]) != nil:
		return instead("a lower bound starts with `>=`", ">="+operand[:len(operand)-1])
	case written == "-":
		return &Error{Message: "a version range has no `-`; write both bounds, as in `>=1.2, <=2.0`"}
	}
	return &Error{Message: fmt.Sprintf("`%s` is not a version range; write one like `>=1.2` or `>=1.2, <2`, or `>=0` for any version",
		written)}
}
