package cheader

import (
	"slices"
	"strings"

	"modernc.org/cc/v4"
)

// maxDeclarationLines bounds the search for the two ends of a declaration.
const maxDeclarationLines = 40

// sourceLines holds the lines of each header, since the preprocessor drops their comments.
type sourceLines map[string][]string

func (s sourceLines) declaration(name cc.Token) Declaration {
	at := name.Position()
	if _, isRead := s[at.Filename]; !isRead {
		s[at.Filename] = linesOf(at.Filename)
	}
	found := Declaration{Name: name.SrcStr(), File: at.Filename, Line: at.Line}
	lines := s[at.Filename]
	if at.Line >= 1 && at.Line <= len(lines) {
		found.Doc = plain(commentOn(lines, at.Line-1))
	}
	return found
}

func linesOf(path string) []string {
	text, _ := readText(path) // A `#line` may name a file that is not there, which then has no comments.
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		lines[i] = strings.TrimRight(line, " \t")
	}
	return lines
}

// commentOn returns the comment for the declaration whose name is on a line. It prefers a comment at the end of the
// declaration's last line, then one directly above, then one directly below, where zlib.h puts them.
func commentOn(lines []string, line int) []string {
	first, last := line, line
	isMacro := strings.HasPrefix(strings.TrimSpace(lines[line]), "#")
	isFunction := !isMacro && !strings.Contains(code(lines[line]), "=") && strings.Contains(code(lines[line]), "(")
	for isFunction && first > 0 && line-first < maxDeclarationLines && leadsOn(lines[first-1]) {
		first--
	}
	for isFunction && last+1 < len(lines) && last-line < maxDeclarationLines && !strings.ContainsAny(code(lines[last]), ";{") {
		last++
	}
	beside := lines[last][len(code(lines[last])):]
	if beside != "" {
		return commentFrom(beside, lines[last+1:])
	}
	above := commentEnding(lines[:first])
	if above == nil && isFunction && first > 0 && lines[first-1] == "" {
		// A comment that is marked as documentation may stand a line apart.
		apart := commentEnding(lines[:first-1])
		if apart != nil && strings.TrimSpace(apart[0]) == "/**" {
			return apart
		}
	}
	if above != nil || !isFunction || last+1 == len(lines) {
		return above
	}
	below := commentFrom(strings.TrimSpace(lines[last+1]), lines[last+2:])
	next := last + 1 + len(below)
	if next < len(lines) && lines[next] != "" {
		return nil // It is about what follows it.
	}
	return below
}

// code returns a line up to its comment.
func code(line string) string {
	inText := false
	for i := range len(line) {
		inText = inText != (line[i] == '"')
		if !inText && (strings.HasPrefix(line[i:], "/*") || strings.HasPrefix(line[i:], "//")) {
			return line[:i]
		}
	}
	return line
}

// leadsOn reports whether a line holds the start of the declaration on the next line, such as its result type.
func leadsOn(line string) bool {
	return line != "" && code(line) == line && !strings.ContainsAny(line, "#;{}") && !strings.HasSuffix(line, "*/")
}

// commentFrom returns the lines of the comment with which a text starts, or nil.
func commentFrom(start string, following []string) []string {
	switch {
	case strings.HasPrefix(start, "//"):
		return []string{start}
	case !strings.HasPrefix(start, "/*"):
		return nil
	}
	comment := []string{start}
	for _, line := range following {
		if strings.Contains(comment[len(comment)-1], "*/") {
			break
		}
		comment = append(comment, line)
	}
	return comment
}

// commentEnding returns the comment that fills the last of the lines, or nil.
func commentEnding(lines []string) []string {
	start := len(lines)
	for start > 0 && strings.HasPrefix(strings.TrimSpace(lines[start-1]), "//") {
		start--
	}
	if start < len(lines) {
		return lines[start:]
	}
	if start == 0 || !strings.HasSuffix(lines[start-1], "*/") {
		return nil
	}
	for i, line := range slices.Backward(lines) {
		before, _, opens := strings.Cut(line, "/*")
		if opens && strings.TrimSpace(before) == "" {
			return lines[i:]
		}
		if opens {
			break // It ends the line of another declaration.
		}
	}
	return nil
}

// plain removes a comment's markers. It also removes the indentation, which would make a hover show the text as
// preformatted.
func plain(comment []string) string {
	var lines []string
	for _, line := range comment {
		line, _, _ = strings.Cut(strings.TrimSpace(line), "*/")
		if strings.HasPrefix(line, "/*") || strings.HasPrefix(line, "//") {
			line = strings.TrimLeft(line, "/*!<")
		}
		lines = append(lines, strings.TrimSpace(strings.TrimLeft(line, "*")))
	}
	return strings.TrimSpace(strings.Join(lines, "\n"))
}
