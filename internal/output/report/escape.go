// Package report writes diagnostics and runs for people and for programs. One
// value feeds every format, and in each of them what came from a spec or a
// target stays text.
package report

import (
	"strings"

	"github.com/zsdl-lang/zsdl/internal/base/phrase"
)

// visibleLines splits text that is meant to have lines, such as a traceback.
func visibleLines(text string) []string {
	text = strings.TrimRight(text, "\r\n")
	if text == "" {
		return nil
	}
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		lines[i] = phrase.Visible(expandTabs(strings.TrimSuffix(line, "\r")))
	}
	return lines
}

func expandTabs(text string) string { return strings.ReplaceAll(text, "\t", "    ") }
