// Package typetest writes small random types, for tests that hold something to brute force over them.
package typetest

import (
	"fmt"
	"math/rand/v2"
)

// Named is the `types` that the declarations may name, as JSON.
const Named = `{"tree": {"max_depth": 2, "one_of": [{"type": "int", "min": -1, "max": 2},
	{"type": "record", "fields": {"op": {"enum": [3, 7]}, "left": "tree", "right": {"type": "tree", "optional": true}}}]}}`

// Declaration returns, as JSON, a type with finitely many values, or perhaps none. It is nested at most depth deep.
func Declaration(random *rand.Rand, depth int) string {
	oneOf := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	inner := func() string { return Declaration(random, depth-1) }
	least := random.IntN(2) * random.IntN(4)
	lengths := fmt.Sprintf(`"min_len": %d, "max_len": %d`, least, least+random.IntN(3))
	kind := random.IntN(5)
	if depth > 0 {
		kind = random.IntN(12)
	}
	switch kind {
	case 0:
		low := random.IntN(5) - 2
		return fmt.Sprintf(`{"type": "int", "min": %d, "max": %d}`, low, low+random.IntN(4))
	case 1:
		return `{"type": "bool"}`
	case 2:
		return fmt.Sprintf(`{"enum": %s}`, oneOf(`[0, 5]`, `["a", "bc"]`, `[null, 1]`, `[true, 2, "a"]`, `[[1], []]`, `[1.5, 1]`, `[1, 1.0]`))
	case 3:
		return fmt.Sprintf(`{"type": %q, "alphabet": %q, %s}`, oneOf("str", "bytes"), oneOf("a", "ab", "aé", "1,"), lengths)
	case 4:
		return fmt.Sprintf(`{"type": "str", "pattern": %q, %s}`, oneOf("[ab]*", "(ab)+", "a|b1?", "(?i)a+", "é?[01]"), lengths)
	case 5, 6:
		return fmt.Sprintf(`{"type": "list", "items": %s, "unique": %t, %s}`, inner(), kind == 6, lengths)
	case 7:
		return fmt.Sprintf(`{"type": "tuple", "items": [%s, %s]}`, inner(), inner())
	case 8:
		return fmt.Sprintf(`{"type": "record", "fields": {"a": %s, "b": %s}}`, inner(), Optional(inner(), random.IntN(2) == 0))
	case 9:
		return fmt.Sprintf(`{"one_of": [%s, %s]}`, inner(), inner())
	case 10:
		return fmt.Sprintf(`{"type": "map", "keys": {"enum": ["a", "b"]}, "values": %s, %s}`, inner(), lengths)
	}
	return `{"type": "tree"}`
}

// Optional says in a declaration whether it may be left out.
func Optional(declaration string, isOptional bool) string {
	return fmt.Sprintf(`{"optional": %t, %s`, isOptional, declaration[1:])
}
