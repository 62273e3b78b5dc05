package types

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/zsdl-lang/zsdl/internal/base/phrase"
	"github.com/zsdl-lang/zsdl/internal/lang/value"
)

// Names are the words that may follow `type:`.
var Names = []string{"int", "float", "bool", "str", "bytes", "json", "list", "tuple", "record", "map", "dict", "any"}

// Keys lists the keys that each kind takes besides `type`.
var Keys = map[Kind][]string{
	Int: {"min", "max"}, Float: {"min", "max"},
	Str: {"min_len", "max_len", "alphabet", "pattern"}, Bytes: {"min_len", "max_len", "alphabet", "pattern"},
	Enum: {"enum"}, OneOf: {"one_of"}, List: {"items", "min_len", "max_len", "unique"},
	Tuple: {"items"}, Record: {"fields"}, Map: {"keys", "values", "min_len", "max_len"},
}

var (
	// notes lists the keys that any declaration may have as documentation.
	notes = []string{"type", "name", "optional", "description", "doc", "note", "notes", "default", "example", "examples",
		"required", "nullable", "ownership", "direction", "constraints", "unit"}
	itemKeys = []string{"items", "item", "of", "element", "elements"}
	// inherited lists the bounds that a list passes on to items that have none.
	inherited = []string{"min", "max", "max_len", "alphabet"}
	// foreignNames maps other languages' names for types to ours.
	foreignNames = map[string]string{"string": "str", "text": "str", "integer": "int", "number": "float", "double": "float",
		"boolean": "bool", "array": "list", "object": "dict", "buffer": "bytes"}
	foreignKeys = map[string]string{"minimum": "min", "maximum": "max", "min_length": "min_len", "max_length": "max_len",
		"minLength": "min_len", "maxLength": "max_len", "min": "min_len", "max": "max_len", "properties": "fields", "regex": "pattern"}
)

type path []string

func (p path) to(step string) path { return append(slices.Clip(p), step) }

func (p path) String() string {
	if len(p) == 0 {
		return ""
	}
	return "`" + strings.Join(p, ".") + "`: "
}

type reader struct {
	declared *value.Map
	named    []*Type
	// all holds every type except the named ones, each after its parts.
	all      []placed
	problems Problems
}

func (r *reader) report(at path, format string, args ...any) {
	r.problems = append(r.problems, Problem{Path: at, Message: fmt.Sprintf(format, args...)})
}

func (r *reader) unknown(p Problem, what, name string, known []string) {
	p.Written = name
	if p.Meant == "" {
		p.Meant, _ = phrase.Closest(name, known)
	}
	p.Message = fmt.Sprintf("`%s` is no %s", name, what)
	switch {
	case p.Meant != "":
		p.Message += "; did you mean `" + p.Meant + "`?"
	case len(known) > 0:
		p.Message += "; choose from " + phrase.List(known)
	}
	r.problems = append(r.problems, p)
}

func (r *reader) field(name string, declaration value.Value, at path) Field {
	record, _ := declaration.(*value.Map)
	return Field{name, r.read(declaration, at), r.flag(record, "optional", at)}
}

// asRecord reads `int` as {type: int}.
func asRecord(declaration value.Value) *value.Map {
	if record, ok := declaration.(*value.Map); ok {
		return record
	}
	return value.MapOf("type", declaration)
}

// read reads one declaration. alsoKeys lists the keys that are allowed there in addition to those of its kind.
func (r *reader) read(declaration value.Value, at path, alsoKeys ...string) *Type {
	record := asRecord(declaration)
	t, item := r.kindOf(record, at)
	if t == nil {
		return Of(Any)
	}
	known := slices.Concat(Keys[t.Kind], alsoKeys)
	switch t.Kind {
	case Int, Float:
		r.bounds(t, record, at)
	case Str, Bytes:
		r.text(t, record, at)
	case Enum:
		r.enum(t, record, at)
	case OneOf, Tuple:
		r.members(t, record, at)
	case List:
		alsoKeys = r.list(t, record, item, at)
	case Record:
		r.record(t, record, at)
	case Map:
		r.mapping(t, record, at)
	}
	for key := range record.All() {
		if !slices.Contains(known, key) && !slices.Contains(notes, key) && !slices.Contains(alsoKeys, key) {
			problem := Problem{Path: at.to(key), IsKey: true}
			if slices.Contains(known, foreignKeys[key]) {
				problem.Meant = foreignKeys[key]
			}
			r.unknown(problem, "key of this type", key, append(known, "type", "optional"))
		}
	}
	if record.Get("nullable") == true && t.Kind != Any && t.Kind != JSON {
		r.problems = append(r.problems, Problem{Path: at.to("nullable"), IsKey: true,
			Message: "`nullable` does not add null to a type; write {one_of: [TYPE, {enum: [null]}]}"})
	}
	if record.Get("required") == false && !record.Has("optional") {
		r.problems = append(r.problems, Problem{Path: at.to("required"), IsKey: true,
			Message: "`required: false` does not let a value be left out; write `optional: true`"})
	}
	if t.Kind != Named {
		r.all = append(r.all, placed{t, at})
	}
	return t
}

// kindOf starts a type, and returns the type of the items in `list[T]` or `[T]`. It returns nil for a mistake.
func (r *reader) kindOf(record *value.Map, at path) (_ *Type, item value.Value) {
	written := record.Get("type")
	name, isName := written.(string)
	items, _ := written.(value.List)
	rest, isList := strings.CutPrefix(name, "list")
	switch {
	case record.Has("enum"):
		return Of(Enum), nil
	case record.Has("one_of"):
		return Of(OneOf), nil
	case written == nil:
		return Of(Any), nil
	case len(items) == 1:
		return Of(List), items[0]
	case !isName:
		r.report(at.to("type"), "a type is a name, such as `int`, not %s", value.TypeName(written))
		return nil, nil
	case name == "dict":
		return Of(Map), nil
	case slices.Contains(Names, name):
		return Of(Kind(name)), nil
	case r.declared.Has(name):
		return r.lookUp(name), nil
	case isList && strings.HasPrefix(rest, " of "):
		return Of(List), strings.TrimPrefix(rest, " of ")
	case isList && len(rest) > 2 && slices.Contains([]string{"[]", "()", "<>"}, rest[:1]+rest[len(rest)-1:]):
		return Of(List), strings.TrimSpace(rest[1 : len(rest)-1])
	case strings.HasSuffix(name, "*"):
		return Of(Any), nil // A C pointer documents the parameter, and bounds nothing.
	}
	known := slices.Clone(Names)
	for declared := range r.declared.All() {
		known = append(known, declared)
	}
	r.unknown(Problem{Path: at.to("type"), Meant: foreignNames[strings.ToLower(name)]}, "type", name, known)
	return nil, nil
}

func (r *reader) lookUp(name string) *Type {
	i := slices.IndexFunc(r.named, func(t *Type) bool { return t.Name == name })
	if i >= 0 {
		return r.named[i]
	}
	t, at := Of(Named), path{"types", name}
	t.Name, r.named = name, append(r.named, t)
	t.MaxDepth = r.count(r.declared.Map(name), "max_depth", 1, Unbounded, at)
	t.Body = r.read(r.declared.Get(name), at, "max_depth")
	return t
}

func (r *reader) flag(record *value.Map, key string, at path) bool {
	v := record.Get(key)
	if v != nil && v != true && v != false {
		r.report(at.to(key), "`%s` is %s, and must be true or false", key, value.Source(v))
	}
	return record.Bool(key)
}

func (r *reader) count(record *value.Map, key string, least, fallback int, at path) int {
	n, isInteger := record.Get(key).(int64)
	if isInteger && n >= int64(least) {
		return int(min(n, Unbounded))
	}
	if record.Get(key) != nil {
		r.report(at.to(key), "`%s` is %s, and must be a whole number from %d", key, value.Source(record.Get(key)), least)
	}
	return fallback
}

// longestRequired limits `min_len`, so that the smallest value of a type can be generated.
const longestRequired = 1 << 20

func (r *reader) lengths(t *Type, record *value.Map, at path) {
	t.MinLen, t.MaxLen = r.count(record, "min_len", 0, 0, at), r.count(record, "max_len", 0, Unbounded, at)
	switch {
	case t.MinLen > t.MaxLen:
		r.report(at.to("min_len"), "`min_len` (%d) is above `max_len` (%d)", t.MinLen, t.MaxLen)
	case t.MinLen > longestRequired:
		r.report(at.to("min_len"), "`min_len` can be at most %d", longestRequired)
	default:
		return
	}
	t.MinLen = 0
}

func (r *reader) bounds(t *Type, record *value.Map, at path) {
	bound := func(key string) value.Value {
		v := record.Get(key)
		_, isInteger := value.BigInt(v)
		f, isNumber := value.Float(v)
		switch {
		case v == nil, isInteger && t.Kind == Int:
			return v
		case t.Kind == Int:
			r.report(at.to(key), "`%s` is %s, and must be an integer", key, value.Source(v))
		case isNumber && !math.IsInf(f, 0) && !math.IsNaN(f):
			// A large integer may round to a float that lies outside the bounds.
			if inwards := map[string]int{"min": 1, "max": -1}[key]; compare(v, f) == inwards {
				return math.Nextafter(f, float64(inwards)*math.MaxFloat64)
			}
			return f
		default:
			r.report(at.to(key), "`%s` is %s, and must be a finite number, such as 0.5 or 1.0e+9", key, value.Source(v))
		}
		return nil
	}
	t.Min, t.Max = bound("min"), bound("max")
	if t.Min != nil && t.Max != nil && compare(t.Min, t.Max) > 0 {
		format, low, high := "`min` (%s) is above `max` (%s)", record.Get("min"), record.Get("max")
		if compare(low, high) <= 0 {
			format = "no float lies between `min` (%s) and `max` (%s)"
		}
		r.report(at.to("min"), format, value.Source(low), value.Source(high))
		t.Min, t.Max = nil, nil
	}
}

func (r *reader) text(t *Type, record *value.Map, at path) {
	r.lengths(t, record, at)
	if written := record.Get("alphabet"); written != nil {
		alphabet, _ := value.PlainOf(written).Decode()
		if text, isText := alphabet.(string); isText && t.Kind == Bytes {
			alphabet = value.Bytes(text)
		}
		t.Alphabet = Characters(alphabet)
		if len(t.Alphabet) == 0 {
			t.Alphabet = nil
			r.report(at.to("alphabet"), "`alphabet` is %s, and must be text with a character or more, in quotes if it is digits",
				value.Source(written))
		}
	}
	if text, isText := record.Get("pattern").(string); isText {
		var err error
		if t.Pattern, err = parsePattern(text); err != nil {
			t.Pattern = nil
			r.report(at.to("pattern"), "no text can be made from this pattern: %v", err)
		}
	} else if record.Get("pattern") != nil {
		r.report(at.to("pattern"), "`pattern` is %s, and must be text; put it in quotes", value.TypeName(record.Get("pattern")))
	}
}

func (r *reader) enum(t *Type, record *value.Map, at path) {
	decoded, err := value.PlainOf(record.Get("enum")).Decode()
	t.Values, _ = decoded.(value.List)
	if err != nil || len(t.Values) == 0 {
		r.report(at.to("enum"), "`enum` is a list of one value or more, as in {enum: [left, right]}")
		t.Kind = Any
	}
}

func (r *reader) members(t *Type, record *value.Map, at path) {
	key := Keys[t.Kind][0]
	members, isList := record.Get(key).(value.List)
	if !isList || t.Kind == OneOf && len(members) == 0 {
		r.report(at.to(key), "`%s` must be a list of types, as in {%s: [int, str]}", key, key)
		t.Kind = Any
	}
	for i, member := range members {
		t.Fields = append(t.Fields, Field{Type: r.read(member, at.to(key).to(strconv.Itoa(i)))})
	}
}

// list reads the keys of a list type, and returns the extra keys that it used.
func (r *reader) list(t *Type, record *value.Map, item value.Value, at path) (used []string) {
	r.lengths(t, record, at)
	t.Unique = r.flag(record, "unique", at)
	itemAt := at
	for _, key := range itemKeys {
		if record.Has(key) {
			item, itemAt, used = record.Get(key), at.to(key), append(used, key)
		}
	}
	if item == nil {
		return used
	}
	declaration := asRecord(item).Clone()
	for _, key := range inherited {
		kind := Kind(declaration.Text("type"))
		if !record.Has(key) || kind == List || !slices.Contains(Keys[kind], key) {
			continue
		}
		used = append(used, key)
		if !declaration.Has(key) && (key != "max_len" || declaration.Int("min_len", 0) <= int64(t.MaxLen) && !declaration.Has("pattern")) {
			declaration.Set(key, record.Get(key))
		}
	}
	t.Items = r.read(declaration, itemAt)
	return used
}

func (r *reader) record(t *Type, record *value.Map, at path) {
	if record.Map("fields") == nil {
		r.report(at.to("fields"), "a record needs `fields`, as in {type: record, fields: {width: int}}")
	}
	for name, declaration := range record.Map("fields").All() {
		t.Fields = append(t.Fields, r.field(name, declaration, at.to("fields").to(name)))
	}
}

func (r *reader) mapping(t *Type, record *value.Map, at path) {
	r.lengths(t, record, at)
	if record.Has("keys") {
		t.Keys = r.read(record.Get("keys"), at.to("keys"))
	}
	if !isText(t.Keys, map[*Type]bool{}) {
		r.report(at.to("keys"), "the keys of a map are text: `str`, or an `enum` of texts")
		t.Keys = Of(Str)
	}
	t.Items = r.read(record.Get("values"), at.to("values"))
}

// isText reports whether a type's values are all strings. known caches the answer for each named type, and holds false
// while that type is being visited.
func isText(t *Type, known map[*Type]bool) bool {
	switch t.Kind {
	case Named:
		_, isKnown := known[t]
		if !isKnown {
			known[t] = false
			known[t] = t.Body != nil && isText(t.Body, known)
		}
		return known[t]
	case OneOf:
		return !slices.ContainsFunc(t.Fields, func(choice Field) bool { return !isText(choice.Type, known) })
	case Enum:
		return !slices.ContainsFunc(t.Values, func(v value.Value) bool { _, ok := v.(string); return !ok })
	}
	return t.Kind == Str
}
