package markdown

import (
	"cmp"
	"regexp"
	"strings"
	"sync"

	"github.com/zsdl-lang/zsdl/internal/base/phrase"
)

// Quote returns prose as paragraphs that an editor can wrap, or "" if there is none.
// A paragraph that is laid out, such as an example or a list, keeps its lines.
func Quote(prose string) string {
	var parts []string
	for paragraph := range strings.SplitSeq(strings.ReplaceAll(prose, "\r\n", "\n"), "\n\n") {
		paragraph = strings.Trim(paragraph, "\n")
		switch {
		case strings.TrimSpace(paragraph) == "":
		case laidOut().MatchString(paragraph):
			parts = append(parts, Block("text", withoutLinks(paragraph)))
		default:
			words := strings.Fields(withoutLinks(paragraph))
			for i, word := range words {
				words[i] = inert(word)
			}
			parts = append(parts, strings.Join(words, " "))
		}
	}
	return Paragraphs(parts...)
}

// withoutLinks puts the words of each JSDoc link in its place: `{@link target}`, `{@link target|text}` or `{@link target text}`.
func withoutLinks(prose string) string {
	return jsdocLink().ReplaceAllStringFunc(prose, func(link string) string {
		parts := jsdocLink().FindStringSubmatch(link)
		target, text := parts[2], cmp.Or(parts[1], strings.TrimSpace(parts[3]))
		switch {
		case text == "":
			return "`" + target + "`"
		case strings.Contains(target, "://"):
			return text + " (`" + target + "`)"
		}
		return text
	})
}

var (
	jsdocLink = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?:\[([^\[\]]+)\])?\{@link(?:code|plain)?\s+([^\s|}]+)\s*\|?([^}]*)\}`)
	})
	laidOut = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?m)^(?:[ \t]|>>>|[-+*=~#@]|\d+[.)](?:\s|$))`) })
	// active matches what could start markup or a link.
	active = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile("[\\\\`*\\[\\]<>&~|@$]|(?:^|\\W)_|_(?:\\W|$)|://|(?i:www\\.)|:\\w")
	})
	quoted = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile("^([(]?)(?:`+([^`]+)`+|\\*(\\w+)\\*)([.,;:)]*)$") })
)

// inert puts a word in a code span if it could be taken for markup.
func inert(word string) string {
	if parts := quoted().FindStringSubmatch(word); parts != nil {
		return parts[1] + Code(parts[2]+parts[3]) + parts[4]
	}
	if active().MatchString(word) {
		return Code(word)
	}
	return phrase.Visible(word)
}

// Plain converts Markdown that this package wrote back to plain text.
func Plain(text string) string {
	var lines []string
	open := ""
	for line := range strings.SplitSeq(text, "\n") {
		ticks := line[:len(line)-len(strings.TrimLeft(line, "`"))]
		switch {
		case open != "" && line == open:
			open = ""
		case open != "":
			lines = append(lines, line)
		case len(ticks) >= 3 && !strings.Contains(line[len(ticks):], "`"):
			open = ticks
		default:
			lines = append(lines, withoutMarks(line))
		}
	}
	return strings.Join(lines, "\n")
}

func withoutMarks(line string) string {
	var out strings.Builder
	for {
		before, rest, found := strings.Cut(line, "`")
		out.WriteString(strings.ReplaceAll(before, "**", ""))
		if !found {
			return out.String()
		}
		content := strings.TrimLeft(rest, "`")
		content, line, _ = strings.Cut(content, strings.Repeat("`", 1+len(rest)-len(content)))
		out.WriteString(strings.TrimSuffix(strings.TrimPrefix(content, " "), " "))
	}
}
