package expr

import (
	"runtime"
	"slices"
	"strings"

	"github.com/zsdl-lang/zsdl/internal/base/phrase"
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

// platformTest is a text that a skip_if holds `platform` up against.
type platformTest struct {
	literal *node
	text    string
	matches func(platform, text string) bool
}

func (s *SkipIf) platformTests() (tests []platformTest) {
	add := func(operand *node, matches func(platform, text string) bool) {
		literals := []*node{operand}
		if operand.kind == tupleNode || operand.kind == listNode {
			literals = operand.children
		}
		for _, literal := range literals {
			if text, ok := literal.value.(string); ok {
				tests = append(tests, platformTest{literal, text, matches})
			}
		}
	}
	s.root.find(func(n *node) bool {
		if n.kind == callNode && n.children[0].kind == attributeNode && n.children[0].children[0].isName(platformName) {
			add(n.children[1], map[string]func(string, string) bool{"startswith": strings.HasPrefix,
				"endswith": strings.HasSuffix}[n.children[0].text])
		}
		for i, operator := range n.operators {
			left, right := n.children[i], n.children[i+1]
			switch isIn := strings.HasSuffix(operator.text, "in"); {
			case strings.ContainsAny(operator.text, "<>"):
			case left.isName(platformName) && isIn && right.kind == literalNode:
				add(right, func(platform, text string) bool { return strings.Contains(text, platform) })
			case left.isName(platformName):
				add(right, isSame)
			case right.isName(platformName) && isIn:
				add(left, strings.Contains)
			case right.isName(platformName):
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
func (s *SkipIf) UnknownPlatforms() (unknown []Error) {
	for _, test := range s.platformTests() {
		if slices.ContainsFunc(Platforms, func(platform string) bool { return test.matches(platform, test.text) }) {
			continue
		}
		span := test.literal.span
		problem := errorAt(span, "`platform` never matches %q; the usual names are `linux`, `darwin`, `win32` and `freebsd`", test.text)
		if meant, ok := meantPlatform(test.text); ok {
			quote := s.text[span.End-1 : span.End]
			problem = errorAt(span, "`platform` never matches %q; did you mean `%s`?", test.text, meant).replacing(quote + meant + quote)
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

// AlwaysTrue reports whether the invariant is skipped on every platform, at
// every version. A condition that is so only because of a name that
// UnknownPlatforms reports does not count.
func (s *SkipIf) AlwaysTrue() bool {
	if len(s.UnknownPlatforms()) > 0 {
		return false
	}
	return !slices.ContainsFunc(Platforms, func(platform string) bool { return !s.isSurely(true, s.root, platform) })
}

// isSurely reports whether n has a truth value on a platform, whatever the version.
func (s *SkipIf) isSurely(truth bool, n *node, platform string) bool {
	switch {
	case n.kind == unaryNode && n.text == "not":
		return s.isSurely(!truth, n.children[0], platform)
	case n.kind == logicNode && truth == (n.text == "or"):
		return s.isSurely(truth, n.children[0], platform) || s.isSurely(truth, n.children[1], platform)
	case n.kind == logicNode:
		return s.isSurely(truth, n.children[0], platform) && s.isSurely(truth, n.children[1], platform)
	case n.uses(versionName):
		return false
	}
	holds, _, err := s.eval(n, platform, "")
	return err == nil && holds == truth
}
