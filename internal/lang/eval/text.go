package eval

import (
	"encoding/hex"
	"errors"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/cases"
	"golang.org/x/text/language"

	"github.com/zsdl-lang/zsdl/internal/lang/value"
)

// This file has the methods of text and of bytes.

// reader holds the receiver and the arguments of one such call, and keeps the first error.
type reader struct {
	*machine
	text
	args []any
	err  error
}

func onText(params string, apply func(r *reader) any) routine {
	return routine{params, func(m *machine, args []any) (any, error) {
		owner, _ := textOf(args[0])
		r := &reader{machine: m, text: owner, args: args[1:]}
		result := apply(r)
		return result, r.err
	}}
}

func (r *reader) refuse(err error) {
	if r.err == nil {
		r.err = err
	}
}

// read returns the content of an argument, which must have the receiver's type.
func (r *reader) read(v any) string {
	other, isText := textOf(data(v))
	if !isText || !r.isCompatible(other) {
		r.refuse(raisef("TypeError", "%s is needed here, not %s", typeName(r.text), typeName(v)))
	}
	return other.content
}

// limit returns the count in argument i, or -1 if there is none.
func (r *reader) limit(i int) int {
	if r.args[i] == (absent{}) {
		return -1
	}
	n, err := integer(r.args[i])
	r.refuse(err)
	return int(max(n, -1))
}

func (r *reader) separator() string {
	separator := r.read(r.args[0])
	if separator == "" {
		r.refuse(raisef("ValueError", "the separator is empty"))
	}
	return separator
}

func (r *reader) parts(parts []string) []any { return value.ListOf(parts, r.like) }

func (r *reader) isSpace(character string) bool {
	if r.isBytes {
		return strings.Contains(" \t\n\v\f\r", character)
	}
	first, _ := utf8.DecodeRuneInString(character)
	return unicode.IsSpace(first) || 0x1c <= first && first <= 0x1f
}

var textMethods = sync.OnceValue(func() map[string]routine {
	return map[string]routine{
		"split":      onText("sep= maxsplit=", func(r *reader) any { return &list{r.parts(r.split(false))} }),
		"rsplit":     onText("sep= maxsplit=", func(r *reader) any { return &list{r.parts(r.split(true))} }),
		"splitlines": onText("keepends=", (*reader).lines),
		"partition":  onText("sep", func(r *reader) any { return r.partition(strings.Index, 0) }),
		"rpartition": onText("sep", func(r *reader) any { return r.partition(strings.LastIndex, 2) }),
		"join":       onText("items", (*reader).join),
		"replace":    onText("old new count?", (*reader).replace),
		"strip":      onText("characters?", func(r *reader) any { return r.strip(true, true) }),
		"lstrip":     onText("characters?", func(r *reader) any { return r.strip(true, false) }),
		"rstrip":     onText("characters?", func(r *reader) any { return r.strip(false, true) }),
		"startswith": onText("prefix", func(r *reader) any { return r.hasAffix(strings.HasPrefix) }),
		"endswith":   onText("suffix", func(r *reader) any { return r.hasAffix(strings.HasSuffix) }),
		"find":       onText("part", func(r *reader) any { return r.position(strings.Index) }),
		"rfind":      onText("part", func(r *reader) any { return r.position(strings.LastIndex) }),
		"index": onText("part", func(r *reader) any {
			at := r.position(strings.Index)
			if at < 0 {
				r.refuse(raisef("ValueError", "%s is not in the text", repr(r.args[0])))
			}
			return at
		}),
		"count": onText("part", func(r *reader) any {
			part := r.read(r.args[0])
			if part == "" {
				return int64(r.length() + 1)
			}
			return int64(strings.Count(r.content, part))
		}),
		"removeprefix": onText("prefix", func(r *reader) any { return r.like(strings.TrimPrefix(r.content, r.read(r.args[0]))) }),
		"removesuffix": onText("suffix", func(r *reader) any { return r.like(strings.TrimSuffix(r.content, r.read(r.args[0]))) }),
		"lower":        onText("", func(r *reader) any { return r.changeCase(cases.Lower(language.Und)) }),
		"upper":        onText("", func(r *reader) any { return r.changeCase(cases.Upper(language.Und)) }),
		"isdigit":      onText("", func(r *reader) any { return r.consistsOf(unicode.Nd) }),
		"isalpha":      onText("", func(r *reader) any { return r.consistsOf(unicode.L) }),
		"isalnum":      onText("", func(r *reader) any { return r.consistsOf(unicode.L, unicode.N) }),
		"isspace":      onText("", func(r *reader) any { return r.content != "" && len(r.words(-1)) == 0 }),
		"isascii":      onText("", func(r *reader) any { return isASCII(r.content) }),
		"encode":       onText("encoding=", func(r *reader) any { return value.Bytes(r.recode(false, "UnicodeEncodeError")) }),
		"decode":       onText("encoding=", func(r *reader) any { return r.recode(true, "UnicodeDecodeError") }),
		"hex": onText("", func(r *reader) any {
			r.needsBytes(true)
			return hex.EncodeToString([]byte(r.content))
		}),
	}
})

func isASCII(content string) bool {
	return !strings.ContainsFunc(content, func(r rune) bool { return r > unicode.MaxASCII })
}

// split implements split and rsplit. The latter reverses the text, splits it and reverses the parts.
func (r *reader) split(fromRight bool) (parts []string) {
	reversed := func(content string) string {
		characters := text{content: content, isBytes: r.isBytes}.characters()
		slices.Reverse(characters)
		return strings.Join(characters, "")
	}
	if !fromRight {
		reversed = func(content string) string { return content }
	}
	r.content = reversed(r.content)
	limit := r.limit(1)
	if !isGiven(r.args[0]) {
		parts = r.words(limit)
	} else {
		parts = strings.SplitN(r.content, reversed(r.separator()), limit+btoi(limit >= 0))
	}
	for i, part := range parts {
		parts[i] = reversed(part)
	}
	if fromRight {
		slices.Reverse(parts)
	}
	return parts
}

// words splits at white space, at most limit times unless that is -1.
func (r *reader) words(limit int) (words []string) {
	at, start := 0, -1
	for _, character := range append(r.characters(), " ") {
		isSpace := r.isSpace(character)
		switch {
		case !isSpace && start < 0 && len(words) == limit:
			return append(words, r.content[at:])
		case !isSpace && start < 0:
			start = at
		case isSpace && start >= 0:
			words, start = append(words, r.content[start:at]), -1
		}
		at += len(character)
	}
	return words
}

func (r *reader) lines() any {
	breaks := "\n\r\v\f\x1c\x1d\x1e\u0085\u2028\u2029"
	if r.isBytes {
		breaks = "\n\r"
	}
	keepsEnds, _ := truth(r.args[0])
	var lines []string
	for rest := r.content; rest != ""; {
		end := strings.IndexAny(rest, breaks)
		if end < 0 {
			end = len(rest)
		}
		_, size := utf8.DecodeRuneInString(rest[end:])
		size += btoi(strings.HasPrefix(rest[end:], "\r\n"))
		lines, rest = append(lines, rest[:end+size*btoi(keepsEnds && isGiven(r.args[0]))]), rest[end+size:]
	}
	return &list{r.parts(lines)}
}

// partition implements partition and rpartition. If the separator is not found, the text goes at the index whole.
func (r *reader) partition(find func(string, string) int, whole int) any {
	separator, parts := r.separator(), make([]string, 3)
	parts[whole] = r.content
	at := find(r.content, separator)
	if at >= 0 {
		parts = []string{r.content[:at], separator, r.content[at+len(separator):]}
	}
	return value.Tuple(r.parts(parts))
}

func (r *reader) join() any {
	items, err := r.drain(r.args[0])
	r.refuse(err)
	parts, size, joined := make([]string, len(items)), 0, r.text
	for i, item := range items {
		part, _ := textOf(data(item))
		parts[i], size, joined.isMixed = r.read(item), size+len(part.content)+len(r.content), joined.isMixed || part.isMixed
	}
	if size > maxBytes {
		r.refuse(errTooLarge)
		return nil
	}
	return joined.like(strings.Join(parts, r.content))
}

func (r *reader) replace() any {
	old, with, limit := r.read(r.args[0]), r.read(r.args[1]), r.limit(2)
	if strings.Count(r.content, old)*len(with) > maxBytes {
		r.refuse(errTooLarge)
		return nil
	}
	if old != "" {
		return r.like(strings.Replace(r.content, old, with, limit))
	}
	parts := append(r.characters(), "")
	for i := 0; i < len(parts) && i != limit; i++ {
		parts[i] = with + parts[i]
	}
	return r.like(strings.Join(parts, ""))
}

func (r *reader) strip(left, right bool) any {
	isStripped := r.isSpace
	if isGiven(r.args[0]) {
		given := text{content: r.read(r.args[0]), isBytes: r.isBytes}.characters()
		isStripped = func(character string) bool { return slices.Contains(given, character) }
	}
	characters := r.characters()
	for left && len(characters) > 0 && isStripped(characters[0]) {
		characters = characters[1:]
	}
	for right && len(characters) > 0 && isStripped(characters[len(characters)-1]) {
		characters = characters[:len(characters)-1]
	}
	return r.like(strings.Join(characters, ""))
}

func (r *reader) hasAffix(has func(string, string) bool) bool {
	affixes, isTuple := r.args[0].(value.Tuple)
	if !isTuple {
		affixes = r.args
	}
	return slices.ContainsFunc(affixes, func(affix any) bool { return has(r.content, r.read(affix)) })
}

// position returns the result of find in characters instead of bytes.
func (r *reader) position(find func(string, string) int) int64 {
	at := find(r.content, r.read(r.args[0]))
	if at < 0 {
		return -1
	}
	return int64(text{content: r.content[:at], isBytes: r.isBytes}.length())
}

// changeCase leaves bytes that are not ASCII as they are.
func (r *reader) changeCase(caser cases.Caser) any {
	if !r.isBytes {
		return r.like(caser.String(r.content))
	}
	characters := r.characters()
	for i, character := range characters {
		if character[0] < utf8.RuneSelf {
			characters[i] = caser.String(character)
		}
	}
	return r.like(strings.Join(characters, ""))
}

func (r *reader) consistsOf(classes ...*unicode.RangeTable) bool {
	// Python counts some of these as digits, by a property that Go's tables lack.
	if classes[0] == unicode.Nd && !r.isBytes && strings.ContainsFunc(r.content, func(c rune) bool { return unicode.Is(unicode.No, c) }) {
		r.refuse(errors.New("this backend cannot tell whether " + repr(r.content) + " is made of digits"))
	}
	isOther := func(c rune) bool { return !unicode.In(c, classes...) }
	return r.content != "" && !strings.ContainsFunc(r.content, isOther) && (!r.isBytes || isASCII(r.content))
}

func (r *reader) needsBytes(isBytes bool) {
	if r.isBytes != isBytes && !r.isMixed {
		r.refuse(errors.New(typeName(r.text) + " has no such method"))
	}
}

func (r *reader) recode(fromBytes bool, class string) string {
	r.needsBytes(fromBytes)
	encoding := "utf8"
	if isGiven(r.args[0]) {
		encoding = strings.ReplaceAll(strings.ToLower(str(r.args[0])), "-", "")
	}
	switch {
	case encoding != "utf8" && encoding != "ascii":
		r.refuse(errors.New("this backend knows only the encodings utf-8 and ascii"))
	case !utf8.ValidString(r.content) || encoding == "ascii" && !isASCII(r.content):
		r.refuse(raisef(class, "%s is not valid %s", repr(r.text), encoding))
	}
	return r.content
}
