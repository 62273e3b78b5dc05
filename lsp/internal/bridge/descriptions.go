package bridge

import (
	"encoding/json"
	"regexp"
	"strings"
	"sync"

	"github.com/zsdl-lang/zsdl/internal/lang/syntax"
)

// Description is what an engine says of a name. Both texts are plain, and come from a library.
type Description struct {
	// Language is that of the Signature, as Markdown names it.
	Language       string
	Signature, Doc string
}

func (d Description) isUnknown() bool {
	last := d.Signature[strings.LastIndex(d.Signature, " ")+1:]
	isFunction := strings.HasSuffix(d.Signature, "): any") || strings.Contains(d.Signature, "->")
	return last == "" || !isFunction && (last == "any" || last == "Any" || last == "Unknown")
}

// prose decodes the protocol's documentation, which is either a string or a MarkupContent.
type prose string

func (p *prose) UnmarshalJSON(data []byte) error {
	var markup struct{ Value *string }
	markup.Value = (*string)(p)
	if strings.HasPrefix(string(data), "{") {
		return json.Unmarshal(data, &markup)
	}
	return json.Unmarshal(data, markup.Value)
}

// describePython splits pyright's plain text, which has a paragraph for each overload and then the docstring.
func describePython(text string) Description {
	paragraphs, count := strings.Split(unprefixed(text), "\n\n"), 1
	for count < len(paragraphs) && (strings.HasPrefix(paragraphs[count], "def ") || strings.HasPrefix(paragraphs[count], "class ")) {
		count++
	}
	return Description{"python", strings.Join(paragraphs[:count], "\n"), strings.Join(paragraphs[count:], "\n\n")}
}

// describeTypeScript splits Markdown that starts with a fenced signature.
func describeTypeScript(text string) Description {
	_, text, _ = strings.Cut(strings.TrimSpace(text), "\n")
	signature, doc, _ := strings.Cut(text, "\n```")
	return Description{"typescript", unprefixed(signature), plain(doc)}
}

var (
	link = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\[([^\]\n]*)\]\(file:[^)\n]*\)`) })
	tag  = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?m)^\*?@(\w+)\*?`) })
)

// plain converts JSDoc's Markdown to the layout of a docstring, in which examples are indented.
func plain(markdown string) string {
	var lines []string
	indent := ""
	for line := range strings.SplitSeq(markdown, "\n") {
		switch {
		case strings.HasPrefix(line, "```") && indent == "":
			lines, indent = append(lines, ""), "    "
		case strings.HasPrefix(line, "```"):
			lines, indent = append(lines, ""), ""
		default:
			lines = append(lines, indent+line)
		}
	}
	text := link().ReplaceAllString(strings.Join(lines, "\n"), "$1")
	return strings.TrimSpace(tag().ReplaceAllString(text, "$1"))
}

// between returns what a text has between a start and an end, or "" if it lacks either.
func between(text, start, end string) string {
	text, hasStart := strings.CutPrefix(text, start)
	text, hasEnd := strings.CutSuffix(text, end)
	if !hasStart || !hasEnd {
		return ""
	}
	return text
}

// attribute returns a name if it can follow a dot, and else "".
func attribute(name string) string {
	if !syntax.IsAttribute(name) {
		return ""
	}
	return name
}
