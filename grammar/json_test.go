package grammar_test

import (
	"encoding/json"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/zsdl-lang/zsdl/internal/lang/value"
)

var jsonCases = map[string]string{
	` {"b": [1, 1.0, 1e3, -0], "a": null} `: `{"b":[1,1.0,1000.0,0],"a":null}`,
	`"\ud83d\ude00\/\ud800"`:                `"😀/\ud800"`,
	`{"<<": {"a": 1}}`:                      `{"<<":{"a":1}}`,
	`[18446744073709551616, NaN]`:           `[18446744073709551616,{"type":"float","value":"nan"}]`,
	`[1,]`:                                  "JSON:1:4: invalid JSON: expected a value, found ']'; remove the comma before it",
	"// a\n1":                               "JSON:1:1: invalid JSON: expected a value, found '/'; JSON has no comments",
	"```json":                               "JSON:1:1: invalid JSON: expected a value, found '`'; remove the Markdown code fence",
	"{\n a: 1}":                             "JSON:2:2: invalid JSON: expected a key in double quotes, found 'a'",
	`"\d"`:                                  `JSON:1:2: invalid JSON: unknown escape; write a backslash as \\`,
	`010`:                                   "JSON:1:1: invalid JSON: expected a value, found '0'",
	`{} {}`:                                 "JSON:1:4: invalid JSON: expected the end of the JSON value, found '{'",
	strings.Repeat("[", 600):                "JSON:1:522: JSON is nested more than 520 deep",
}

func TestParseJSON(t *testing.T) {
	for text, want := range jsonCases {
		v, err := value.ParseJSON(text)
		got := value.JSON(v)
		if err != nil {
			got = err.Error()
		}
		if got != want {
			t.Errorf("%s: got %s, want %s", text, got, want)
		}
	}
}

func FuzzParseJSON(f *testing.F) {
	for text := range jsonCases {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		v, err := value.ParseJSON(text)
		standard := len(text) < 500 && !strings.Contains(text, "NaN") && !strings.Contains(text, "Infinity")
		if standard && (err == nil) != json.Valid([]byte(text)) {
			t.Fatalf("encoding/json disagrees with the error %v", err)
		}
		if err == nil && utf8.ValidString(text) {
			written := value.JSON(v)
			if again, err := value.ParseJSON(written); err != nil || value.JSON(again) != written {
				t.Fatalf("%s does not read back: %v", written, err)
			}
		}
	})
}
