package complete

import "strings"

// keptWhole is how much of a spec's start, and of the text around the cursor, is always read.
const keptWhole = 2 << 10

// abridged leaves out the rows and blocks of a long spec that cannot bear on the place at an
// offset, so that completing costs the same in any spec. It returns the offset in what is left.
func abridged(text string, offset int) (string, int) {
	if len(text) < 16*keptWhole {
		return text, offset
	}
	var kept strings.Builder
	at, moved, skipsTo := 0, offset, 0
	for line := range strings.Lines(text) {
		start := at
		at += len(line)
		if start >= skipsTo && start > keptWhole && (strings.HasPrefix(line, "invariant ") || strings.HasPrefix(line, "table ")) {
			end := blockEnd(text, at)
			if (end < offset-keptWhole || start > offset) && !strings.Contains(text[start:end], "&") {
				skipsTo = end
			}
		}
		isFar := start > keptWhole && (at < offset-keptWhole || start > offset+keptWhole)
		switch {
		case start >= skipsTo && (!isFar || !isWholeRow(line)):
			kept.WriteString(line)
		case start < offset:
			moved -= len(line)
		}
	}
	return kept.String(), moved
}

// blockEnd returns the start of the next line that is at the margin.
func blockEnd(text string, at int) int {
	for line := range strings.Lines(text[at:]) {
		if !strings.ContainsAny(line[:1], " \t\r\n#") {
			break
		}
		at += len(line)
	}
	return at
}

func isWholeRow(line string) bool {
	line = strings.TrimSpace(line)
	return strings.HasPrefix(line, "- [") && strings.HasSuffix(line, "]") && !strings.Contains(line, "&")
}
