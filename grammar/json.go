package grammar

import (
	"fmt"
	"strings"

	"github.com/zsdl-lang/zsdl/grammar/internal/scan"
	"github.com/zsdl-lang/zsdl/grammar/source"
	"github.com/zsdl-lang/zsdl/internal/base/scalar"
)

// maxJSONDepth leaves room for what compiling wraps around a spec's values.
const maxJSONDepth = 2*scan.MaxDepth + 8

// ParseJSON reads the JSON document in span into the same nodes that Parse
// gives, so that compiled specs and corpora are checked by the same code as
// sources. It accepts NaN and Infinity, which Python writes.
func ParseJSON(file *source.File, span source.Span) (*Node, *source.Diagnostic) {
	if problem := file.Problem(); problem != nil {
		return &Node{Span: span}, problem
	}
	r := jsonReader{file: file, text: file.Text[:span.End], at: span.Start}
	node := r.value(0)
	r.skipSpace()
	if r.at < len(r.text) {
		r.expected("the end of the JSON value")
	}
	if r.problem != nil {
		return &Node{Span: span}, r.problem
	}
	return node, nil
}

type jsonReader struct {
	file    *source.File
	text    string
	at      int
	problem *source.Diagnostic
	// spare are nodes that were allocated together.
	spare []Node
}

// newNode reckons a node for each colon and comma, and two more, in the next stretch of text.
func (r *jsonReader) newNode() *Node {
	if len(r.spare) == 0 {
		ahead := r.text[r.at:min(r.at+512, len(r.text))]
		r.spare = make([]Node, 2+strings.Count(ahead, ":")+strings.Count(ahead, ","))
	}
	node := &r.spare[0]
	r.spare = r.spare[1:]
	return node
}

func (r *jsonReader) value(depth int) *Node {
	r.skipSpace()
	node := r.newNode()
	node.Kind, node.Span.Start = ScalarNode, r.at
	switch {
	case depth > maxJSONDepth:
		r.fail("limit", fmt.Sprintf("JSON is nested more than %d deep", maxJSONDepth))
	case r.take('['):
		node.Kind, node.Style = SequenceNode, FlowStyle
		r.members(']', func() { node.Items = append(node.Items, r.value(depth+1)) })
	case r.take('{'):
		node.Kind, node.Style = MappingNode, FlowStyle
		pairs := make([]Pair, 0, 8)
		r.members('}', func() { pairs = append(pairs, r.pair(depth+1)) })
		node.Pairs = append(node.Pairs, pairs...)
	case r.take('"'):
		node.Style, node.Text = DoubleQuotedStyle, r.quoted()
	default:
		node.Style, node.Text = JSONStyle, r.word()
	}
	node.Span.End = r.at
	return node
}

func (r *jsonReader) members(closer byte, member func()) {
	if r.take(closer) {
		return
	}
	for member(); r.take(','); {
		member()
	}
	if !r.take(closer) {
		r.expected(fmt.Sprintf("`,` or `%c`", closer))
	}
}

func (r *jsonReader) pair(depth int) Pair {
	r.skipSpace()
	if !strings.HasPrefix(r.text[r.at:], `"`) {
		r.expected("a key in double quotes")
	}
	key := r.value(depth)
	if !r.take(':') {
		r.expected("`:`")
	}
	return Pair{key, r.value(depth)}
}

func (r *jsonReader) quoted() string {
	var decoded []byte
	for from := r.at; r.at < len(r.text) && r.text[r.at] >= ' '; {
		switch r.text[r.at] {
		case '"':
			r.at++
			if decoded == nil {
				return r.text[from : r.at-1]
			}
			return string(append(decoded, r.text[from:r.at-1]...))
		case '\\':
			size := 0
			if r.at+1 < len(r.text) && strings.IndexByte(`"\/bfnrtu`, r.text[r.at+1]) >= 0 {
				decoded, size = scan.Unescape(append(decoded, r.text[from:r.at]...), r.text[r.at:])
			}
			if size == 0 {
				r.fail("syntax", `invalid JSON: unknown escape; write a backslash as \\`)
			}
			r.at += size
			from = r.at
		default:
			r.at++
		}
	}
	r.expected("a closing quote")
	return ""
}

func (r *jsonReader) word() string {
	rest := r.text[r.at:]
	word := rest
	end := strings.IndexAny(rest, ",]} \t\r\n")
	if end >= 0 {
		word = rest[:end]
	}
	switch {
	case len(word) > scalar.MaxDigits:
		r.fail("limit", fmt.Sprintf("a number has more than %d digits", scalar.MaxDigits))
	case isJSONWord(word):
		r.at += len(word)
	default:
		r.expected("a value")
	}
	return word
}

func isJSONWord(word string) bool {
	switch word {
	case "true", "false", "null", "NaN", "Infinity", "-Infinity":
		return true
	}
	rest := strings.TrimPrefix(word, "-")
	leadingZero := len(rest) > 1 && rest[0] == '0' && '0' <= rest[1] && rest[1] <= '9'
	rest, ok := cutDigits(rest)
	if ok && strings.HasPrefix(rest, ".") {
		rest, ok = cutDigits(rest[1:])
	}
	if ok && len(rest) > 1 && (rest[0] == 'e' || rest[0] == 'E') {
		rest = rest[1:]
		if rest[0] == '+' || rest[0] == '-' {
			rest = rest[1:]
		}
		rest, ok = cutDigits(rest)
	}
	return ok && rest == "" && !leadingZero
}

func cutDigits(text string) (rest string, found bool) {
	rest = strings.TrimLeft(text, "0123456789")
	return rest, len(rest) < len(text)
}

func (r *jsonReader) skipSpace() {
	for r.at < len(r.text) && (r.text[r.at] == ' ' || r.text[r.at] == '\n' || r.text[r.at] == '\r' || r.text[r.at] == '\t') {
		r.at++
	}
}

func (r *jsonReader) take(c byte) bool {
	r.skipSpace()
	if r.at < len(r.text) && r.text[r.at] == c {
		r.at++
		return true
	}
	return false
}

func (r *jsonReader) expected(what string) {
	found := "the end of the text"
	for _, c := range r.text[r.at:] {
		found = fmt.Sprintf("%q", c)
		break
	}
	r.fail("syntax", "invalid JSON: expected "+what+", found "+found+likelyCause(r.text[:r.at], r.text[r.at:]))
}

// likelyCause names what people put in JSON that it does not allow.
func likelyCause(before, rest string) string {
	switch {
	case strings.HasSuffix(strings.TrimRight(before, " \t\r\n"), ",") && strings.IndexAny(rest, "]}") == 0:
		return "; remove the comma before it"
	case strings.IndexAny(rest, "/#") == 0:
		return "; JSON has no comments"
	case strings.HasPrefix(rest, "```"):
		return "; remove the Markdown code fence"
	}
	return ""
}

// fail keeps the first problem and jumps to the end, which unwinds every loop.
func (r *jsonReader) fail(code, message string) {
	if r.problem == nil {
		r.problem = &source.Diagnostic{File: r.file, Span: source.Span{Start: r.at, End: r.at},
			Severity: source.Error, Code: code, Message: message}
	}
	r.at = len(r.text)
}
