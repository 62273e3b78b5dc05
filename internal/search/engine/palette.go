package engine

import (
	"sync"

	"github.com/zsdl-lang/zsdl/internal/lang/syntax"
)

// palette has values of each usual sort, from which edits start. The texts are in the formats that libraries most often read.
// It is read on first use, since building the parser would delay the start of every command.
var palette = sync.OnceValue(readPalette)

var writtenPalette = map[sort]string{
	textSort: `["a", "b", "c", "", "key", "Hello, world", "one two  three", "one\ntwo\n", "  indented\n\ttext\n\n", "12", "-1.5", "3/4",
		"2.5e-3", "yes",
		"The quick brown fox jumps over the lazy dog. It was well-fed.", "café ☕", "camelCase snake_case", "a,b;\"c d\"",
			"x = 'y z' # note", "a\\ b",
		"[section]\nkey = value\n  more\n; comment\nother: %(key)s ${key}\n", "{\"a\": [1, null]}", "<p class=\"x\">a &amp; b</p>", "1.2.3",
			"1.0.0-rc.1+x",
		">=1.2 <2", "2024-02-29", "12:30:45", "https://user@example.org:80/a/b?q=1#top", "dir/../file.tar.gz", "*.txt", "utf-8",
			"10.0.0.1/8", "00ff", "QUJD"]`,
	integerSort:           `[3, 0, 1, 2, -1, 5, 7, 10, 12, -7, 20, 31, 100, 255, 2000, 2024]`,
	floatSort:             `[2.5, 0.25, 0.0, 1.0, -1.5, 0.1, 0.75, 100.125]`,
	bytesSort:             `[b"hello world", b"", b"a", b"ab", b"\x00\x00\x00\x00\xff", b"    abc\n", b"QUJD", b"00FF", b"\xfb\xff\xfe\x80"]`,
	boolSort:              `[True, False]`,
	noneSort:              `[None]`,
	mappingSort:           `[{"a": 1, "b": 2}, {}, {"key": "value", "a": "1"}, {"a": {"b": "c", "key": "2"}}, {"a": [1, 2], "b": None}]`,
	listOf + integerSort:  `[[3, 1, 4, 1, 5, 9, 2], [], [5], [1, 2], [1, 2, 3, 4], [-2, 0, 7]]`,
	listOf + floatSort:    `[[2.5, 3.25, 5.5, 11.25], [0.5, 4.0]]`,
	listOf + bytesSort:    `[[b"one\n", b"two\n"], [b"one\n", b"three\n"]]`,
	tupleOf + integerSort: `[(1, 2), (2024, 2, 29, 12, 30, 45), (3,)]`,
	tupleOf + textSort:    `[("a", "b"), ("#",)]`,
	listOf + "sequences":  `[[["a", 1], ["b", 2]], [[1, 2], [3, 4]]]`,
	listOf + textSort: `[["a", "b c"], ["a"], ["one\n", "two words\n", "three\n"], ["one\n", "two wards\n", "four\n", "three\n"],
		["a\n", "b\n", "c\n", "d\n", "e\n", "f\n", "g\n", "h\n", "i\n", "\tj k\n"], ["apple", "ape", "peach"]]`,
	functionSort: `[spy(True), spy(False), spy(1), spy("a"), lambda *args: args[0], lambda *args: str(args[0]) < "b",
		lambda *args: args[0] + args[-1]]`,
}

func readPalette() map[sort][]*syntax.Expr {
	all := map[sort][]*syntax.Expr{}
	for s, text := range writtenPalette {
		steps, err := syntax.Parse(text, 0)
		if err != nil {
			panic(err)
		}
		for _, item := range steps.Body[0].(*syntax.Do).Value.Operands {
			v, isPlain := item.Data(nil)
			if isPlain {
				item = data(v)
			}
			all[s] = append(all[s], item)
		}
	}
	return all
}
