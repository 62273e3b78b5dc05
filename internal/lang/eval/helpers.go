package eval

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/zsdl-lang/zsdl/internal/lang/pyregex"
	"github.com/zsdl-lang/zsdl/internal/lang/value"
)

// routine is a helper, or a method whose first argument is its receiver.
type routine struct {
	// params lists the parameters. A `?` follows one that is optional, and a `=` one that is optional and may be a
	// keyword.
	params string
	// apply is given a value for each parameter, and absent for those left out.
	apply func(m *machine, args []any) (any, error)
}

// absent stands for an argument that was left out, where that is not the same as None.
type absent struct{}

func isGiven(arg any) bool { return arg != nil && arg != absent{} }

// bind returns the routine as a builtin that checks its arguments against params.
func (r routine) bind(name string, owner ...any) builtin {
	return func(m *machine, args []any, kwargs *value.Map) (any, error) {
		params, named := strings.Fields(r.params), 0
		all, fits := slices.Concat(owner, args), len(args) <= len(params)
		for _, param := range params[min(len(args), len(params)):] {
			keyword, isKeyword := strings.CutSuffix(param, "=")
			v, isNamed := kwargs.Lookup(keyword)
			if isKeyword && isNamed {
				named++
			} else {
				v, fits = absent{}, fits && strings.ContainsAny(param, "?=")
			}
			all = append(all, v)
		}
		if !fits || named < kwargs.Len() {
			signature := strings.NewReplacer("?", "", "=", "=…").Replace(strings.Join(params, ", "))
			return nil, fmt.Errorf("on this backend, `%s` takes only (%s)", name, signature)
		}
		return r.apply(m, all)
	}
}

// helper returns the Host's helper of that name, or else the standard one.
func (m *machine) helper(name string) (any, error) {
	if own := m.Helpers[name]; own != nil {
		m.hasReached = m.hasReached || name == "run" || name == "symbol"
		return own, nil
	}
	if name == "zip" {
		return builtin(zip), nil
	}
	common, isKnown := helpers[name]
	if !isKnown {
		return nil, fmt.Errorf("this backend has no `%s`", name)
	}
	return common.bind(name), nil
}

var helpers map[string]routine

// The tables are filled here to avoid an initialisation cycle.
func init() {
	helpers = map[string]routine{
		"len": {"value", preferMethod("len", func(_ *machine, args []any) (any, error) {
			count, err := length(data(args[0]))
			return int64(count), err
		})},
		"list": {"items", func(m *machine, args []any) (any, error) {
			items, err := m.drain(args[0])
			return &list{items}, err
		}},
		"sorted": {"items key= reverse=", func(m *machine, args []any) (any, error) {
			items, err := m.drain(args[0])
			sorted := &list{items}
			return sorted, cmp.Or(err, sortList(m, sorted, args[1], args[2]))
		}},
		"str":       {"value", preferMethod("str", func(_ *machine, args []any) (any, error) { return shown(args[0], str) })},
		"repr":      {"value", func(_ *machine, args []any) (any, error) { return shown(args[0], repr) }},
		"type":      {"value", func(_ *machine, args []any) (any, error) { return className(args[0]), nil }},
		"matches":   {"text pattern", matches},
		"regex":     {"pattern flags", withFlags},
		"spy":       {"result?", newSpy},
		"read":      {"path", onFile(readFile)},
		"write":     {"path content", onFile(writeFile)},
		"exists":    {"path", onFile(fileExists)},
		"range":     {"start stop? step?", newRange},
		"enumerate": {"items start=", enumerate},
		"any":       {"items", func(m *machine, args []any) (any, error) { return m.search(args[0], truth) }},
		"all": {"items", func(m *machine, args []any) (any, error) {
			hasFalse, err := m.search(args[0], func(item any) (bool, error) {
				holds, err := truth(item)
				return !holds, err
			})
			return !hasFalse, err
		}},
		// Only `requires` can name these three.
		"abs": {"number", func(m *machine, args []any) (any, error) {
			negated, err := unary("-", args[0])
			if err != nil {
				return nil, err
			}
			return m.pickBy(">=", number(args[0]), negated)
		}},
		"min": {"a b", func(m *machine, args []any) (any, error) { return m.pickBy("<=", args[0], args[1]) }},
		"max": {"a b", func(m *machine, args []any) (any, error) { return m.pickBy(">=", args[0], args[1]) }},
	}
	methods = map[string]map[string]routine{"list": listMethods(), "tuple": sequenceMethods(), "dict": dictMethods(), "set": setMethods()}
}

// shown formats a value with spell. It refuses a handle, because two different handles would print alike.
func shown(v any, spell func(any) string) (any, error) {
	if _, isException := v.(*exception); isHandle(data(v)) && !isException {
		return nil, fmt.Errorf("%s cannot stand where data is needed", typeName(v))
	}
	return spell(v), nil
}

func (m *machine) pickBy(operator string, a, b any) (any, error) {
	holds, err := m.ordered(operator, a, b, 0)
	if holds {
		return a, err
	}
	return b, err
}

// search reports whether any item matches. It stops iterating at the first match or error.
func (m *machine) search(items any, matches func(item any) (bool, error)) (found bool, err error) {
	next, err := m.iterate(items)
	for err == nil && !found {
		var item any
		item, err = next()
		if errors.Is(err, errExhausted) {
			return false, nil
		}
		if err == nil {
			found, err = matches(item)
		}
	}
	return found, err
}

func newSpy(_ *machine, args []any) (any, error) {
	made := &spy{calls: &list{}}
	if isGiven(args[0]) {
		made.result = args[0]
	}
	return made, nil
}

func newRange(_ *machine, args []any) (any, error) {
	if args[1] == (absent{}) {
		args[0], args[1] = int64(0), args[0]
	}
	if args[2] == (absent{}) {
		args[2] = int64(1)
	}
	var ends [3]int64
	for i := range ends {
		n, err := integer(args[i])
		if err == nil && max(n, -n) >= 1<<61 {
			err = errTooLarge
		}
		if err != nil {
			return nil, err
		}
		ends[i] = n
	}
	if ends[2] == 0 {
		return nil, raisef("ValueError", "a range cannot have a step of zero")
	}
	return between(ends[0], ends[1], ends[2]), nil
}

func enumerate(m *machine, args []any) (any, error) {
	start := int64(0)
	var err error
	if args[1] != (absent{}) {
		start, err = integer(args[1])
	}
	if err != nil {
		return nil, err
	}
	return zip(m, []any{intRange{start, 1, 1 << 61}, args[0]}, nil)
}

func zip(m *machine, args []any, kwargs *value.Map) (any, error) {
	if kwargs.Len() > 0 {
		return nil, errors.New("on this backend, `zip` takes no keyword")
	}
	sources := make([]iterator, len(args))
	for i, arg := range args {
		source, err := m.iterate(arg)
		if err != nil {
			return nil, err
		}
		sources[i] = source
	}
	next := iterator(func() (_ any, err error) {
		row := make(value.Tuple, len(sources))
		for i := 0; i < len(row) && err == nil; i++ {
			row[i], err = sources[i]()
		}
		if len(row) == 0 {
			err = errExhausted
		}
		return row, err
	})
	return &next, nil
}

func withFlags(_ *machine, args []any) (any, error) {
	pattern := str(args[0])
	for _, flag := range "ims" {
		if strings.ContainsRune(str(args[1]), flag) {
			pattern = "(?" + string(flag) + ")" + pattern
		}
	}
	return pattern, nil
}

func matches(_ *machine, args []any) (any, error) {
	t, isText := textOf(data(args[0]))
	written, otherIsText := textOf(data(args[1]))
	pattern, err := pyregex.Compile(written.content, false)
	if err != nil || !isText || !otherIsText {
		return nil, errors.Join(errors.New("`matches` takes a text and a regular expression"), err)
	}
	return pattern.Search(t.content)
}

func onFile(apply func(path string, rest []any) (any, error)) func(*machine, []any) (any, error) {
	return func(m *machine, args []any) (any, error) {
		if m.Path == nil {
			return nil, errors.New("this backend has no sandbox")
		}
		path, err := m.Path(str(args[0]))
		if err != nil {
			return nil, err
		}
		return apply(path, args[1:])
	}
}

func readFile(path string, _ []any) (any, error) {
	content, err := os.ReadFile(path)
	return fromData(value.AsText(value.Bytes(content)), true), err
}

func writeFile(path string, rest []any) (any, error) {
	t, isText := textOf(data(rest[0]))
	if !isText {
		return nil, errors.New("`write` takes text or bytes")
	}
	return nil, errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(t.content), 0o644))
}

func fileExists(path string, _ []any) (any, error) {
	_, err := os.Lstat(path)
	return err == nil, nil
}
