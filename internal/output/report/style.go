package report

import "strings"

// Style says how a stream may be decorated. Its zero value is plain text.
type Style struct {
	Color bool
}

// Color is the parameters of an ANSI graphics sequence.
type Color string

// The colours in use. All are among the sixteen that a terminal's theme defines.
const (
	Bold   Color = "1"
	Dim    Color = "2"
	Red    Color = "31"
	Green  Color = "32"
	Yellow Color = "33"
	Blue   Color = "34"
	Cyan   Color = "36"
)

func (c Color) bold() Color { return Bold + ";" + c }

// Paint colours text, which must already be escaped.
func (s Style) Paint(color Color, text string) string {
	if !s.Color || text == "" || color == "" {
		return text
	}
	return "\x1b[" + string(color) + "m" + text + "\x1b[0m"
}

// Patch returns a unified diff for a person to read.
func (s Style) Patch(patch string) string {
	var out strings.Builder
	for _, line := range visibleLines(patch) {
		var color Color
		switch {
		case strings.HasPrefix(line, "--- "), strings.HasPrefix(line, "+++ "):
			color = Bold
		case line != "":
			color = markColor(line[0])
		}
		out.WriteString(s.Paint(color, line) + "\n")
	}
	return out.String()
}

// markColor is the colour of a line of a diff, by its first character.
func markColor(mark byte) Color {
	switch mark {
	case '-':
		return Red
	case '+':
		return Green
	case '@':
		return Cyan
	}
	return ""
}
