package seeds

import (
	"cmp"
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/zsdl-lang/zsdl/internal/lang/syntax"
	"github.com/zsdl-lang/zsdl/internal/lang/value"
)

// secrets holds the values of the command's environment, which must not reach a spec.
//
// Nearly every text holds `1` or `C`, so a short value counts for less: it has to be a whole literal,
// and a very short one is ignored. That leniency is not given to a variable whose name suggests a credential.
type secrets struct {
	// whole must not be a literal, parts must not occur in one, and no long literal may be cut from credentials.
	whole, parts, credentials map[string]bool
}

const (
	minWhole          = 4
	minPart           = 6
	minCredentialPart = 3
	minCut            = 8
)

var (
	credentialName = regexp.MustCompile(`(?i)TOKEN|SECRET|PASS|CREDENTIAL|AUTH|COOKIE|KEY($|_)|(^|_)PIN($|_)`)
	urlPassword    = regexp.MustCompile(`://[^/:@]*:([^/@]+)@`)
	// setting is `NAME=VALUE` or `--flag VALUE`, and assignment is the shell's way to set a variable.
	setting    = regexp.MustCompile(`([\w-]+=|--[\w-]+ +)("[^"]*"|'[^']*'|[^\s-]\S*)`)
	assignment = regexp.MustCompile(`((?:^|\s)[A-Z_][A-Z0-9_]*=)(?:"[^"]*"|'[^']*'|[^\s"'])+`)
	// Runners set variables to these words, and tests are full of them.
	commonWords = []string{"true", "false", "test"}
)

// newSecrets starts with our own environment, and with the credentials that the command line spells out.
func newSecrets(command string) *secrets {
	s := &secrets{whole: map[string]bool{}, parts: map[string]bool{}, credentials: map[string]bool{}}
	for _, variable := range os.Environ() {
		name, text, _ := strings.Cut(variable, "=")
		s.add(name, text)
	}
	for _, match := range setting.FindAllStringSubmatch(command, -1) {
		if credentialName.MatchString(strings.Trim(match[1], "-= ")) {
			s.add("PASSWORD", strings.Trim(match[2], `"'`))
		}
	}
	s.addPasswordsOf(command)
	return s
}

func (s *secrets) addPasswordsOf(text string) {
	for _, match := range urlPassword.FindAllStringSubmatch(text, -1) {
		s.add("PASSWORD", match[1])
	}
}

// redact puts `…` for each value in a command, the longest first.
func (s *secrets) redact(command string) string {
	values := slices.SortedFunc(maps.Keys(s.parts), func(a, b string) int { return cmp.Or(len(b)-len(a), cmp.Compare(a, b)) })
	for _, text := range values {
		command = strings.ReplaceAll(command, text, "…")
	}
	return assignment.ReplaceAllString(command, "$1…")
}

func (s *secrets) add(name, text string) {
	text = strings.TrimSpace(text)
	if strings.HasPrefix(name, "ZSDL_RECORD_") || slices.Contains(commonWords, text) {
		return
	}
	s.addPasswordsOf(text)
	switch {
	case credentialName.MatchString(name) && len(text) >= minCredentialPart:
		s.parts[text], s.credentials[text] = true, true
	case len(text) >= minPart:
		s.parts[text] = true
	case len(text) >= minWhole:
		s.whole[text] = true
	}
}

func (s *secrets) foundIn(text string) bool {
	for part := range s.parts {
		if strings.Contains(text, part) {
			return true
		}
	}
	for credential := range s.credentials {
		if len(text) >= minCut && strings.Contains(credential, text) {
			return true
		}
	}
	return s.whole[text]
}

// heldBy looks at every literal, and at the names of keywords and attributes, which a test may also have computed.
func (s *secrets) heldBy(statement syntax.Stmt) (found bool) {
	syntax.WalkExprs([]syntax.Stmt{statement}, func(e *syntax.Expr) {
		switch e.Kind {
		case syntax.Literal, syntax.Regex:
			found = found || s.foundIn(textOf(e))
		case syntax.Keyword, syntax.Member:
			found = found || s.credentials[e.Text]
		}
	})
	return found
}

func textOf(literal *syntax.Expr) string {
	switch v := literal.Value.(type) {
	case string:
		return v
	case value.Bytes:
		return string(v)
	}
	return syntax.Printer{}.Expr(literal)
}
