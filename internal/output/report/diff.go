package report

import (
	"fmt"
	"strings"
	"unicode"

	"github.com/rogpeppe/go-internal/diff"

	"github.com/zsdl-lang/zsdl/internal/base/phrase"
	"github.com/zsdl-lang/zsdl/internal/lang/value"
)

const (
	mostDiffLines = 40
	// excerptContext is how many bytes of a long text precede its first difference.
	excerptContext = 20
)

// Differences lists where two plain values differ. Each line is escaped for display, and starts with `-` for the first
// value, `+` for the second, `@` for a position or a space for context. The list is empty if the values have no inner
// structure to point at.
func Differences(first, second value.Value, tolerance float64) []string {
	d := &differ{tolerance: tolerance}
	d.compare("", value.PlainOf(first).DataOrJSON(), value.PlainOf(second).DataOrJSON())
	if d.omitted > 0 {
		d.lines = append(d.lines, "@ and "+phrase.Count(d.omitted, "more line"))
	}
	return d.lines
}

// Patch returns the unified diff of two versions of a file, or "".
func Patch(name, before, after string) string {
	_, patch, _ := strings.Cut(string(diff.Diff(name, []byte(before), name, []byte(after))), "\n")
	return patch
}

type differ struct {
	tolerance float64
	lines     []string
	omitted   int
}

func (d *differ) same(a, b value.Value) bool { return value.Within(a, b, d.tolerance) }

func (d *differ) compare(path string, a, b value.Value) {
	if d.same(a, b) {
		return
	}
	itemsA, isListA := value.Items(a)
	itemsB, isListB := value.Items(b)
	mapA, mapB, areMaps := both[*value.Map](a, b)
	textA, textB, areTexts := both[string](a, b)
	bytesA, bytesB, areBytes := both[value.Bytes](a, b)
	switch {
	case isListA && isListB:
		d.lists(path, itemsA, itemsB)
	case areMaps:
		d.maps(path, mapA, mapB)
	case areTexts && max(len(textA), len(textB)) > shortValue:
		d.texts(path, textA, textB)
	case areBytes && max(len(bytesA), len(bytesB)) > shortValue/2:
		d.bytes(path, bytesA, bytesB)
	case path != "":
		d.value("-", path, a)
		d.value("+", path, b)
	}
}

func both[T any](a, b value.Value) (T, T, bool) {
	first, okFirst := a.(T)
	second, okSecond := b.(T)
	return first, second, okFirst && okSecond
}

func (d *differ) maps(path string, a, b *value.Map) {
	for key, item := range a.All() {
		if other, ok := b.Lookup(key); ok {
			d.compare(keyPath(path, key), item, other)
		} else {
			d.value("-", keyPath(path, key), item)
		}
	}
	for key, item := range b.All() {
		if !a.Has(key) {
			d.value("+", keyPath(path, key), item)
		}
	}
}

// lists skips the common prefix and suffix first, so that one inserted item gives one line.
func (d *differ) lists(path string, a, b []value.Value) {
	head, tail := commonEnds(a, b, d.same)
	endA, endB := len(a)-tail, len(b)-tail
	for i := head; i < max(endA, endB); i++ {
		at := fmt.Sprintf("%s[%d]", path, i)
		switch {
		case i >= endB:
			d.value("-", at, a[i])
		case i >= endA:
			d.value("+", at, b[i])
		default:
			d.compare(at, a[i], b[i])
		}
	}
}

func (d *differ) texts(path, a, b string) {
	head, _ := commonEnds([]byte(a), []byte(b), func(x, y byte) bool { return x == y })
	column := head - strings.LastIndexByte(a[:head], '\n')
	if strings.Contains(a, "\n") && strings.Contains(b, "\n") && column < longestValue {
		d.textLines(path, a, b)
		return
	}
	head = phrase.CharacterStart(a, head)
	d.add("@", labelled(path, fmt.Sprintf("from character %d", len([]rune(a[:head]))+1)))
	start := phrase.CharacterStart(a, max(head-excerptContext, 0))
	for i, text := range []string{a, b} {
		excerpt := phrase.Shorten(text[start:], excerptContext+shortValue)
		if start > 0 {
			excerpt = "…" + excerpt
		}
		d.add("-+"[i:i+1], value.Source(excerpt))
	}
}

func (d *differ) textLines(path, a, b string) {
	for line := range strings.Lines(Patch("", a, b)) {
		mark, text := line[:1], strings.TrimSuffix(line[1:], "\n")
		switch {
		case line == "--- \n", line == "+++ \n":
		case mark == "@":
			var first int
			_, _ = fmt.Sscanf(text, "@ -%d", &first)
			d.add("@", labelled(path, fmt.Sprintf("from line %d", first)))
		case mark == `\`:
			d.add(" ", "(no line break at the end)")
		case mark != " " && strings.HasSuffix(text, " "):
			d.add(mark, text[:len(text)-1]+`\x20`)
		default:
			d.add(mark, text)
		}
	}
}

func (d *differ) bytes(path string, a, b value.Bytes) {
	head, _ := commonEnds(a, b, func(x, y byte) bool { return x == y })
	d.add("@", labelled(path, fmt.Sprintf("from offset %d", head)))
	for i, data := range []value.Bytes{a, b} {
		d.add("-+"[i:i+1], fmt.Sprintf("% x (of %s)", data[head:min(head+16, len(data))], phrase.Count(len(data), "byte")))
	}
}

func (d *differ) value(mark, path string, v value.Value) {
	d.add(mark, labelled(path, value.Source(v)))
}

func (d *differ) add(mark, text string) {
	if len(d.lines) == mostDiffLines {
		d.omitted++
		return
	}
	d.lines = append(d.lines, mark+" "+phrase.Visible(phrase.Shorten(text, 2*longestValue)))
}

func labelled(path, text string) string {
	if path == "" {
		return text
	}
	return path + ": " + text
}

func keyPath(path, key string) string {
	if key == "" || strings.ContainsFunc(key, func(r rune) bool { return r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r) }) {
		return path + "[" + value.Source(key) + "]"
	}
	return strings.TrimPrefix(path+"."+key, ".")
}

// commonEnds counts the items that two lists share at the start, and then at the end.
func commonEnds[S ~[]T, T any](a, b S, same func(T, T) bool) (head, tail int) {
	shorter := min(len(a), len(b))
	for head < shorter && same(a[head], b[head]) {
		head++
	}
	for tail < shorter-head && same(a[len(a)-1-tail], b[len(b)-1-tail]) {
		tail++
	}
	return head, tail
}
