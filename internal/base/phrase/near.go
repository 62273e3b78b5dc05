package phrase

import (
	"slices"
	"strings"
)

// longest bounds the quadratic comparison; no real name comes near it.
const longest = 100

// Closest returns the candidate nearest to name, if one is near enough to be what was meant. Case is ignored. In a tie
// the first wins, unless another has exactly the same letters.
func Closest(name string, candidates []string) (string, bool) {
	written := []rune(strings.ToLower(name))
	if len(written) == 0 || len(written) > longest {
		return "", false
	}
	best, allowed := "", max(len(written)/3, min(len(written)-1, 1))
	for _, candidate := range candidates {
		meant := []rune(strings.ToLower(candidate))
		if candidate == name || len(meant) > len(written)+allowed || len(written) > len(meant)+allowed {
			continue
		}
		edits := distance(written, meant)
		if edits < allowed || edits == allowed && (best == "" || isAnagram(written, meant)) {
			best, allowed = candidate, edits
		}
	}
	return best, best != ""
}

func isAnagram(a, b []rune) bool {
	return !slices.Equal(a, b) && slices.Equal(slices.Sorted(slices.Values(a)), slices.Sorted(slices.Values(b)))
}

// IsTypo reports whether written is so near meant that it is likely a slip.
func IsTypo(written, meant string) bool {
	a, b := []rune(strings.ToLower(written)), []rune(strings.ToLower(meant))
	return len(a) <= longest && distance(a, b) <= min(len(b)/4, 2)
}

// IsSureTypo reports whether written can safely be corrected to meant without asking. A different number, or a
// different short word as in call_ne for call_eq, is probably deliberate.
func IsSureTypo(written, meant string) bool {
	if !IsTypo(written, meant) {
		return false
	}
	written, meant = strings.ToLower(written), strings.ToLower(meant)
	if strings.ReplaceAll(written, "_", "") == strings.ReplaceAll(meant, "_", "") {
		return true
	}
	return digitsOf(written) == digitsOf(meant) && slices.EqualFunc(strings.Split(written, "_"), strings.Split(meant, "_"), isSameWord)
}

func isSameWord(written, meant string) bool {
	a, b := []rune(written), []rune(meant)
	switch distance(a, b) {
	case 0:
		return true
	case 1:
		return len(b) >= 4 || isAnagram(a, b)
	}
	// Two letters at either end can make another word, as in "unexpected".
	return len(b) >= 8 && len(a) > 0 && a[0] == b[0] && !strings.HasPrefix(written, meant)
}

func digitsOf(text string) string {
	return strings.Map(func(r rune) rune {
		if r < '0' || r > '9' {
			return -1
		}
		return r
	}, text)
}

// distance counts insertions, deletions, replacements and swaps of neighbours.
func distance(a, b []rune) int {
	older, old, row := make([]int, len(b)+1), make([]int, len(b)+1), make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range a {
		older, old, row = old, row, older
		row[0] = i + 1
		for j := range b {
			replace := old[j]
			if a[i] != b[j] {
				replace++
			}
			row[j+1] = min(replace, old[j+1]+1, row[j]+1)
			if i > 0 && j > 0 && a[i] == b[j-1] && a[i-1] == b[j] {
				row[j+1] = min(row[j+1], older[j-1]+1)
			}
		}
	}
	return row[len(b)]
}
