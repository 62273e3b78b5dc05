// Package versions reads version ranges as Python's packaging does (PEP 440),
// and npm's ^, ~, x and || beside them.
package versions

import (
	"cmp"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/Masterminds/semver/v3"
)

// version holds the parts of a PEP 440 version, each in a form that sorts.
type version struct {
	text    string
	epoch   uint64
	release []uint64
	// pre is a phase and its number; post and dev are one number. Each is nil
	// if the version has no such part.
	pre, post, dev []uint64
	local          string
	// npm is set for a version that only npm can read.
	npm *semver.Version
}

var phases = map[string]uint64{"a": 1, "alpha": 1, "b": 2, "beta": 2, "c": 3, "rc": 3, "pre": 3, "preview": 3}

var pep440 = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^v?(?:(\d+)!)?(\d+(?:\.\d+)*)` +
		`(?:[-_.]?(alpha|a|beta|b|preview|pre|c|rc)[-_.]?(\d*))?` +
		`(-\d+|[-_.]?(?:post|rev|r)[-_.]?\d*)?([-_.]?dev[-_.]?\d*)?` +
		`(?:\+([a-z\d]+(?:[-_.][a-z\d]+)*))?$`)
})

func parseVersion(text string) (version, bool) {
	text = strings.ToLower(strings.TrimSpace(text))
	if release, ok := parseRelease(text); ok {
		return version{text: text, release: release}, true
	}
	parts := pep440().FindStringSubmatch(text)
	if parts == nil {
		return version{}, false
	}
	release, ok := parseRelease(parts[2])
	v := version{text: text, epoch: lastNumber(parts[1]), release: release, local: strings.NewReplacer("-", ".", "_", ".").Replace(parts[7])}
	if parts[3] != "" {
		v.pre = []uint64{phases[parts[3]], lastNumber(parts[4])}
	}
	if parts[5] != "" {
		v.post = []uint64{lastNumber(parts[5])}
	}
	if parts[6] != "" {
		v.dev = []uint64{lastNumber(parts[6])}
	}
	return v, ok
}

// parseNpm reads a version that only npm can, such as 2.0.0-next.3. That includes 2.0.0-0, which
// packaging would take for a post-release, though it never spells one so.
func parseNpm(text string) (version, bool) {
	text = strings.TrimSpace(text)
	npm, err := semver.StrictNewVersion(strings.TrimPrefix(text, "v"))
	pep440, isPEP440 := parseVersion(text)
	if err != nil || isPEP440 && (pep440.post == nil || !startsWithDigit(npm.Prerelease())) {
		return version{}, false
	}
	v := version{text: text, release: []uint64{npm.Major(), npm.Minor(), npm.Patch()}, npm: npm}
	if npm.Prerelease() != "" {
		v.dev = []uint64{0}
	}
	return v, true
}

func startsWithDigit(text string) bool { return text != "" && '0' <= text[0] && text[0] <= '9' }

// parseAny reads a version by npm's rules or packaging's.
func parseAny(text string) (version, bool) {
	if v, ok := parseNpm(text); ok {
		return v, true
	}
	return parseVersion(text)
}

var dotted = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\d+(?:\.\d+)+(?:[-.]?(?:alpha|beta|rc|dev|post|a|b)\.?\d+\b)?`)
})

// Find returns the first dotted number in a text such as "expat_2.5.0", or "".
func Find(text string) string { return dotted().FindString(text) }

func parseRelease(text string) (release []uint64, ok bool) {
	for part := range strings.SplitSeq(text, ".") {
		n, err := strconv.ParseUint(part, 10, 64)
		if err != nil {
			return nil, false
		}
		release = append(release, n)
	}
	return release, true
}

// lastNumber returns the number that text ends with, or 0.
func lastNumber(text string) uint64 {
	n, _ := strconv.ParseUint(text[len(strings.TrimRight(text, "0123456789")):], 10, 64)
	return n
}

func (v version) isPrerelease() bool { return v.pre != nil || v.dev != nil }

// part returns a number of the release; missing ones are zero.
func (v version) part(i int) uint64 {
	if i < len(v.release) {
		return v.release[i]
	}
	return 0
}

// compareRelease orders two versions by their epochs and first n numbers.
func compareRelease(a, b version, n int) int {
	order := cmp.Compare(a.epoch, b.epoch)
	for i := 0; order == 0 && i < n; i++ {
		order = cmp.Compare(a.part(i), b.part(i))
	}
	return order
}

func compareBase(a, b version) int { return compareRelease(a, b, max(len(a.release), len(b.release))) }

// compare orders two versions and ignores their local parts:
// 1.dev0 < 1a1.dev0 < 1a1 < 1 < 1.post1.dev0 < 1.post1.
func compare(a, b version) int {
	if (a.npm != nil || b.npm != nil) && compareBase(a, b) == 0 && a.post == nil && b.post == nil {
		return a.semver().Compare(b.semver())
	}
	return cmp.Or(
		compareBase(a, b),
		slices.Compare(a.preKey(), b.preKey()),
		slices.Compare(a.post, b.post),
		slices.Compare(lastIfNone(a.dev), lastIfNone(b.dev)),
	)
}

func (v version) preKey() []uint64 {
	if v.pre == nil && v.post == nil && v.dev != nil {
		return nil
	}
	return lastIfNone(v.pre)
}

func lastIfNone(part []uint64) []uint64 {
	if part == nil {
		return []uint64{math.MaxUint64}
	}
	return part
}

// semver returns v as npm's ranges can read it.
func (v version) semver() *semver.Version {
	if v.npm != nil {
		return v.npm
	}
	npm, err := semver.StrictNewVersion(strings.TrimPrefix(v.text, "v"))
	if err == nil && v.post == nil {
		return npm
	}
	prerelease := ""
	if v.isPrerelease() {
		prerelease = "0"
	}
	return semver.New(v.part(0), v.part(1), v.part(2), prerelease, "")
}
