package domain

import (
	"strings"
	"testing"

	"github.com/zsdl-lang/zsdl/internal/lang/types"
	"github.com/zsdl-lang/zsdl/internal/lang/value"
)

func parse(t *testing.T, declaration string) (*Domain, error) {
	t.Helper()
	params, err := value.ParseJSON(`{"p": ` + declaration + `}`)
	if err != nil {
		t.Fatal(err)
	}
	space, problems := types.ReadSpace(params, nil, nil)
	if err := problems.Err(); err != nil {
		t.Fatal(err)
	}
	return New(space)
}

func TestDeclarations(t *testing.T) {
	const list = "p up to 3 items, each from 1 to 9"
	for declaration, want := range map[string]string{
		`"int"`:                         "p any integer",
		`{"type": "int", "min": -1}`:    "p from -1 up",
		`{"type": "bool"}`:              "p true or false",
		`{"type": "str", "max_len": 8}`: "p up to 8 bytes",
		`"bytes"`:                       "p of any length",
		`{"type": "int", "min": 0, "max": 18446744073709551615}`:                       "p from 0 to 18446744073709551615",
		`{"type": "list", "items": {"type": "int", "min": 1, "max": 9}, "max_len": 3}`: list,
		`{"type": "list", "of": "int", "min": 1, "max": 9, "max_len": 3}`:              list,
		`{"type": "list[int]", "min": 1, "max": 9, "max_len": 3}`:                      list,
		`{"type": ["int"], "min": 1, "max": 9, "max_len": 3}`:                          list,
		`{"type": [{"type": "str", "max_len": 2}]}`:                                    "p of any length, each up to 2 bytes",
		`"float"`: "p of its declared type",
		`"list"`:  "needs a full type",
	} {
		d, err := parse(t, declaration)
		got := ""
		if err == nil {
			got = d.Bound(types.Unbounded)
		}
		if err == nil && got != want || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %q, %v", declaration, got, err)
		}
	}
}

func TestFitKeepsTextInTheDomain(t *testing.T) {
	d, _ := parse(t, `{"type": "str", "max_len": 4}`)
	for text, want := range map[string]string{"abcde": "abcd", "a\xc3": "aé", "abc€": "abc",
		"\xed": "\ud000", "\xff": "ÿ", "\xe2\x82a": "₩a"} {
		in := d.Fit(Input{{{Text: text}}})
		if got := in[0][0].Text; got != want || d.Check(in) != nil {
			t.Errorf("%q became %q, not %q", text, got, want)
		}
	}
}

func TestArgumentsAreChecked(t *testing.T) {
	d, _ := parse(t, `{"type": "list[int]", "min": 1, "max": 9, "max_len": 2}`)
	for args, want := range map[string]string{
		`[[1, 9]]`: "", `[]`: "takes 1 argument", `[1]`: "takes a list", `[[true]]`: "not a boolean",
		`[[0]]`: "not from 1 to 9", `[[1, 1, 1]]`: "more than 2",
	} {
		list, _ := value.ParseJSON(args)
		in, err := d.FromValues(list.(value.List))
		if err == nil {
			err = d.Check(in)
		}
		if err == nil && (want != "" || !value.Equal(list, value.List(d.Values(in)))) ||
			err != nil && (want == "" || !strings.Contains(err.Error(), want)) {
			t.Errorf("%s: got %v", args, err)
		}
	}
}
