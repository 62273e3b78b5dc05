// Package report formats diagnostics and runs, for people and for programs. Every format is made from the same Run.
//
// Text from a spec or a target must never act as markup or as a terminal command, so each format escapes it. In this
// package, "visible" text has been through phrase.Visible, which escapes control characters.
package report

import (
	"strings"

	"github.com/zsdl-lang/zsdl/internal/base/phrase"
)

// visibleLines splits multi-line text, such as a traceback, and escapes each line.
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
