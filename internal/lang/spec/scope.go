package spec

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/zsdl-lang/zsdl/internal/lang/value"
)

// Scope is the part of a library that a spec says it covers. An empty one is the whole library.
type Scope struct {
	entries  []string
	patterns []*regexp.Regexp
}

// ScopeOf reads the header's `covers`.
func ScopeOf(s *Spec) Scope {
	scope := Scope{entries: value.Strings(s.Document.Map("library").List("covers"))}
	// A class includes its methods, and a subcommand its flags. A command's own name may be left out.
	for _, entry := range scope.entries {
		pattern := strings.ReplaceAll(regexp.QuoteMeta(entry), `\*`, ".*")
		scope.patterns = append(scope.patterns, regexp.MustCompile(`^(?:`+regexp.QuoteMeta(s.Library.Name)+` )?`+pattern+`(?:$|[. (])`))
	}
	return scope
}

// Has reports whether a public name is covered.
func (s Scope) Has(name string) bool {
	return len(s.patterns) == 0 || slices.ContainsFunc(s.patterns, func(pattern *regexp.Regexp) bool { return pattern.MatchString(name) })
}

// Check returns an error if an entry matches none of the library's names. A misspelt entry would otherwise shrink the
// scope and inflate the score.
func (s Scope) Check(names []string) error {
	for i, pattern := range s.patterns {
		if !slices.ContainsFunc(names, pattern.MatchString) {
			return fmt.Errorf("`covers` has %q, which matches no public name of the library", s.entries[i])
		}
	}
	return nil
}
