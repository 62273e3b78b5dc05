package types

import (
	"strings"
	"testing"

	"github.com/zsdl-lang/zsdl/internal/lang/value"
)

func parse(t *testing.T, text string) value.Value {
	v, err := value.ParseJSON(strings.ReplaceAll(text, "'", `"`))
	if err != nil {
		t.Fatal(err)
	}
	return v
}

const named = `{'pair': {'max_depth': 2, 'one_of': ['int', {'type': 'tuple', 'items': ['pair', 'pair']}]},
	'self': {'one_of': ['int', 'self']}, 'endless': {'type': 'record', 'fields': {'next': 'endless'}}}`

func TestContains(t *testing.T) {
	for _, c := range []struct{ declaration, inside, outside string }{
		{`{'type': 'int', 'min': 0, 'max': 9007199254740992}`, `[0, 9007199254740992]`, `[-1, 9007199254740993, 1.0, true]`},
		{`{'type': 'float', 'min': 0}`, `[0, 1.5]`, `[-0.1, 'a']`},
		{`{'type': 'str', 'min_len': 2, 'max_len': 3}`, `['ab', 'éa']`, `['é', 'éé']`},
		{`{'type': 'str', 'pattern': 'a|b+\\Z'}`, `['a', 'bb']`, `['ab', '']`},
		{`{'type': 'list[int]', 'max': 5, 'max_len': 2, 'unique': true}`, `[[], [5, 1]]`, `[[6], [1, 1], [1, 2, 3]]`},
		{`{'type': 'record', 'fields': {'a': 'int', 'b': {'type': 'int', 'optional': true}}}`, `[{'a': 1}]`, `[{'b': 1}, {'a': 1, 'c': 1}]`},
		{`{'type': 'map', 'keys': {'enum': ['k']}, 'values': 'bool'}`, `[{}, {'k': true}]`, `[{'j': true}, {'k': 1}]`},
		{`{'type': 'str', 'pattern': 'a{,2}b{02}c{,}\\{,1}[{,1}]{}'}`, `['bb{,1},{}', 'aabbccc{,1}{{}']`, `['aaabb{,1},{}', 'bb{,1}0{}']`},
		{`{'type': 'str', 'pattern': '\\s[\\s]\\S[^\\s]'}`, `['\u000b\u000baa']`, `['  \u000ba', '  a\u000b']`},
		{`{'type': 'str', 'pattern': '(?i)\\w'}`, `['k', 'K']`, `['\u212a']`},
		{`{'type': 'float', 'min': 9007199254740993, 'max': 9007199254740995}`, `[9007199254740994.0]`,
			`[9007199254740992.0, 9007199254740996.0]`},
		{`{'type': 'list', 'items': 'json', 'unique': true}`, `[[0, true, null, '']]`, `[[0, false], [[1.0], [true]], [{'a': 1}, {'a': true}]]`},
		{`{'type': 'list', 'items': {'type': 'int', 'min': -5}, 'min': 0, 'max': 5}`, `[[-5, 5]]`, `[[-6], [6]]`},
		{`'pair'`, `[1, [1, 2]]`, `[[1], [[1, 2], 3]]`},
	} {
		r := reader{declared: parse(t, named).(*value.Map)}
		declared := r.read(parse(t, c.declaration), nil)
		r.checkRecursion()
		problems := r.problems
		if problems != nil {
			t.Fatal(problems.Err())
		}
		for want, values := range map[bool]string{true: c.inside, false: c.outside} {
			for _, v := range parse(t, values).(value.List) {
				if declared.Contains(v) != want {
					t.Errorf("%s contains %s: want %v", c.declaration, value.JSON(v), want)
				}
			}
		}
	}
}

func TestMistakesAreNamed(t *testing.T) {
	for _, c := range []struct{ declaration, requires, want string }{
		{`{'type': 'str', 'maxlen': 2}`, "", "`params.x.maxlen`: `maxlen` is no key of this type; did you mean `max_len`?"},
		{`'list[string]'`, "", "did you mean `str`?"},
		{`{'type': 'int', 'min': 3, 'max': 1}`, "", "`min` (3) is above `max` (1)"},
		{`{'type': 'str', 'pattern': '(?=a)'}`, "", "no text can be made"},
		{`{'type': 'map', 'keys': 'int'}`, "", "keys of a map are text"},
		{`{'type': 'map', 'keys': {'enum': ['n', 's']}, 'min_len': 3}`, "",
			"`params.x.min_len`: `min_len` is 3, but there can be only 2 different keys"},
		{`{'type': 'list', 'items': {'enum': [1, 1.0, 2]}, 'unique': true, 'min_len': 3}`, "", "only 2 different items"},
		{`{'type': 'list', 'items': {'type': 'tuple', 'items': ['bool', 'bool']}, 'unique': true, 'min_len': 5}`, "", "only 4 different"},
		{`{'type': 'list', 'items': {'type': 'str', 'pattern': '[a-c]x?'}, 'unique': true, 'min_len': 7}`, "", "only 6 different"},
		{`{'type': 'str', 'pattern': '(ab)+', 'min_len': 3, 'max_len': 3}`, "", "no text meets"},
		{`{'type': 'str', 'pattern': '[0-9]+', 'alphabet': 'abc'}`, "", "no text meets"},
		{`{'type': 'str', 'alphabet': 'é', 'min_len': 2, 'max_len': 3}`, "", "no text meets"},
		{`{'type': 'bytes', 'pattern': '中'}`, "", "no text meets"},
		{`{'type': 'list', 'items': {'type': 'list', 'min_len': 9999, 'items': {'type': 'str', 'pattern': 'a{999}'}}}`, "",
			"`params.x.items`: the smallest value of this type is too large"},
		{`{'type': 'str', 'pattern': '[x[:alpha:]]'}`, "", "`[:alpha:]` is no class"},
		{`{'type': 'float', 'min': 9007199254740993, 'max': 9007199254740993}`, "", "no float lies between"},
		{`{'type': 'list', 'items': {'enum': [0, 1, true, false]}, 'unique': true, 'min_len': 3}`, "", "only 2 different items"},
		{`{'type': 'int', 'nullable': true}`, "", "`params.x.nullable`: `nullable` does not add null"},
		{`{'type': 'int', 'required': false}`, "", "write `optional: true`"},
		{`'self'`, "", "`types.self`: `self` stands for itself"},
		{`'endless'`, "", "a way to end"},
		{`'int'`, "y > 0", "`requires`: unknown name `y`"},
		{`'str'`, "x.title()", "cannot be called"},
	} {
		var requires value.Value
		if c.requires != "" {
			requires = c.requires
		}
		_, problems := ReadSpace(value.MapOf("x", parse(t, c.declaration)), requires, parse(t, named).(*value.Map))
		if len(problems) != 1 || !strings.Contains(problems.Err().Error(), c.want) {
			t.Errorf("%s: got %v, want %s", c.declaration, problems.Err(), c.want)
		}
	}
}
