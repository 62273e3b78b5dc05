package expr

import (
	"runtime"
	"slices"
	"strings"

	"github.com/zsdl-lang/zsdl/internal/base/phrase"
	"github.com/zsdl-lang/zsdl/internal/lang/syntax"
)

// Platforms are the values of `platform`: Python's sys.platform, less any
// version digits.
var Platforms = []string{
	"linux", "darwin", "win32", "freebsd", "openbsd", "netbsd", "dragonfly",
	"sunos", "aix", "cygwin", "msys", "android", "ios", "emscripten", "wasi",
}

var platformAliases = map[string]string{
	"windows": "win32", "win": "win32", "win64": "win32", "nt": "win32",
	"mac": "darwin", "macos": "darwin", "macosx": "darwin", "osx": "darwin",
	"solaris": "sunos", "illumos": "sunos", "ubuntu": "linux", "debian": "linux",
}

// Platform returns the value of `platform` on this machine.
func Platform() string {
	if name, ok := platformAliases[runtime.GOOS]; ok {
		return name
	}
	return runtime.GOOS
}

// platformTest is a string that a skip_if compares `platform` with.
type platformTest struct {
	literal *syntax.Expr
	text    string
	matches func(platform, text string) bool
}

func (s *SkipIf) platformTests() (tests []platformTest) {
	add := func(operand *syntax.Expr, matches func(platform, text string) bool) {
		literals := []*syntax.Expr{operand}
		if operand.Kind == syntax.Tuple || operand.Kind == syntax.List {
			literals = operand.Operands
		}
		for _, literal := range literals {
			if text, ok := literal.Value.(string); ok {
				tests = append(tests, platformTest{literal, text, matches})
			}
		}
	}
	s.root.Find(func(n *syntax.Expr) bool {
		if n.Kind == syntax.Call && n.Operands[0].Kind == syntax.Member && n.Operands[0].Operands[0].IsName(platformName) {
			add(n.Operands[1], map[string]func(string, string) bool{"startswith": strings.HasPrefix,
				"endswith": strings.HasSuffix}[n.Operands[0].Text])
		}
		for i, operator := range n.Operators {
			left, right := n.Operands[i], n.Operands[i+1]
			isIn := strings.HasSuffix(operator, "in")
			switch {
			case strings.ContainsAny(operator, "<>"):
			case left.IsName(platformName) && isIn && right.Kind == syntax.Literal:
				add(right, func(platform, text string) bool { return strings.Contains(text, platform) })
			case left.IsName(platformName):
				add(right, isSame)
			case right.IsName(platformName) && isIn:
				add(left, strings.Contains)
			case right.IsName(platformName):
				add(left, isSame)
			}
		}
		return false
	})
	return tests
}

func isSame(platform, text string) bool { return platform == text }

// UnknownPlatforms returns each text that is tested against `platform` and can
// never match.
func (s *SkipIf) UnknownPlatforms() (unknown []syntax.Error) {
	for _, test := range s.platformTests() {
		if slices.ContainsFunc(Platforms, func(platform string) bool { return test.matches(platform, test.text) }) {
			continue
		}
		span := test.literal.Span
		problem := syntax.Errorf(span, "`platform` never matches %q; the usual names are `linux`, `darwin`, `win32` and `freebsd`", test.text)
		if meant, ok := meantPlatform(test.text); ok {
			quote := s.text[span.End-1 : span.End]
			problem = syntax.Errorf(span, "`platform` never matches %q; did you mean `%s`?", test.text, meant).Replacing(quote + meant + quote)
		}
		unknown = append(unknown, *problem)
	}
	return unknown
}

func meantPlatform(written string) (string, bool) {
	if meant, ok := platformAliases[strings.ToLower(written)]; ok {
		return meant, true
	}
	return phrase.Closest(written, Platforms)
}

// AlwaysTrue reports whether the invariant is skipped on every platform and at every version. It is false if
// UnknownPlatforms reports anything, since that is the better diagnosis.
func (s *SkipIf) AlwaysTrue() bool {
	if len(s.UnknownPlatforms()) > 0 {
		return false
	}
	return !slices.ContainsFunc(Platforms, func(platform string) bool { return !s.isSurely(true, s.root, platform) })
}

// isSurely reports whether n evaluates to truth on a platform, whatever the version.
func (s *SkipIf) isSurely(truth bool, n *syntax.Expr, platform string) bool {
	switch {
	case n.Kind == syntax.Unary && n.Text == "not":
		return s.isSurely(!truth, n.Operands[0], platform)
	case n.Kind == syntax.Logic && truth == (n.Text == "or"):
		return s.isSurely(truth, n.Operands[0], platform) || s.isSurely(truth, n.Operands[1], platform)
	case n.Kind == syntax.Logic:
		return s.isSurely(truth, n.Operands[0], platform) && s.isSurely(truth, n.Operands[1], platform)
	case n.Uses(versionName):
		return false
	}
	holds, _, err := s.eval(n, platform, "")
	return err == nil && holds == truth
}
