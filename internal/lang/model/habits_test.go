package model

import (
	"strings"
	"testing"
)

func TestPythonsHabitsGetAdvice(t *testing.T) {
	for line, want := range map[string]string{
		"return any(c == 1 for c in x)":    "write a list",
		"return sum(len(x[i]) for i in x)": "write a list",
		"return 2 ** x":                    "`1 << n`",
		`return f"{x} is odd"`:             "no f-strings",
		"return x is None":                 "`x == None`",
		"return x is not None":             "`x != None`",
		"assert x, 'is **'":                "fail(",
		"raise ValueError(x)":              "reject(",
		"return 0 <= x < 9":                "do not chain",
		"return x in {1, 2}":               "no set literals",
		"return isinstance(x, int)":        "type(x)",
	} {
		m, found := Parse(fileOf("def f(x):\n    "+line+"\n"), nil)
		if m != nil || !strings.Contains(found[0].Message, want) {
			t.Errorf("%s: got %v, want %s", line, found, want)
		}
	}
}
