package generate

import (
	"reflect"
	"slices"

	"github.com/zsdl-lang/zsdl/internal/lang/types"
	"github.com/zsdl-lang/zsdl/internal/lang/value"
)

// Mutate makes one edit to an input, perhaps with a part of other, which may be
// nil. The result is in the space, or is args if no such edit is found.
func (g *Generator) Mutate(args, other Args) Args {
	if len(other) == 0 {
		other = args
	}
	g.made = 0
	for range min(attempts, 1+mostCopied/(1+Parts(args))) {
		edited := g.editArgs(args, other)
		if g.space.Contains(edited) {
			return edited
		}
	}
	return args
}

func (g *Generator) editArgs(args, other Args) Args {
	n := len(args)
	if n < len(g.space.Params) && g.space.Params[n].Optional && g.space.Params[n].Type.Kind != types.Any && g.oneIn(8) {
		return append(slices.Clip(args), g.fresh(g.space.Param(n), nil))
	}
	if len(args) == 0 {
		return args
	}
	index := g.random.IntN(len(args))
	switch {
	case len(args) > 1 && g.oneIn(12) && index < len(other) && isAlike(args[index], other[index]):
		return replaced(args, index, other[index])
	case len(args) > 1 && g.oneIn(5):
		return g.relate(args)
	}
	var donor value.Value = value.List(other)
	if index < len(other) && !g.oneIn(4) {
		donor = other[index]
	}
	return replaced(args, index, g.edit(args[index], g.space.Param(index), donor))
}

func isAlike(a, b value.Value) bool { return reflect.TypeOf(a) == reflect.TypeOf(b) }

// relate ties arguments together, as a pattern is to its subject or a width to
// its text: one becomes another, near enough, or all have the same change.
func (g *Generator) relate(args Args) Args {
	to, from := g.random.IntN(len(args)), g.random.IntN(len(args))
	t := g.space.Param(to)
	source, isText := textOf(args[from])
	_, isInteger := args[to].(int64)
	switch {
	case to != from && isAlike(args[to], args[from]) && g.oneIn(3):
		return replaced(args, to, args[from])
	case to != from && isAlike(args[to], args[from]):
		return replaced(args, to, g.edit(args[from], t, args[to]))
	case isInteger && (isText || isCollection(args[from])):
		return replaced(args, to, value.Value(int64(len(source.chars)+len(entriesOf(args[from]))+g.random.IntN(3)-1)))
	}
	piece, atStart := g.piece(t.For(args[to]), source.isBytes), g.oneIn(2)
	if len(source.chars) > 0 && g.oneIn(2) {
		return substituted(args, pick(g, source.chars), piece[0])
	}
	return mapTexts(args, func(chars []rune) []rune {
		switch {
		case len(chars) > longest:
			return chars
		case atStart:
			return slices.Concat(piece, chars)
		}
		return slices.Concat(chars, piece)
	})
}

// borrow returns something in donor that fits.
func (g *Generator) borrow(donor value.Value, fits func(value.Value) bool) (found value.Value, ok bool) {
	if !isCollection(donor) {
		return donor, fits(donor)
	}
	count := 0
	walk(donor, func(v value.Value) {
		if fits(v) {
			count++
			if g.oneIn(count) {
				found = v
			}
		}
	})
	return found, count > 0
}

// edit changes a value of a declared type. One of type Any keeps its outward form.
func (g *Generator) edit(v value.Value, declared *types.Type, donor value.Value) value.Value {
	t, wide := declared.For(v), declared.Resolved()
	isOpen := wide.Kind == types.OneOf || wide.Kind == types.JSON
	switch {
	case t.Kind == types.Enum, t.Kind != types.Any && g.oneIn(24), isOpen && g.oneIn(5), t.Pattern != nil && g.oneIn(4):
		if t.Items == nil || t.Items.Kind != types.Any {
			return g.fresh(declared, v)
		}
	case isOpen && g.oneIn(5):
		if found, ok := g.borrow(pick(g, []value.Value{v, donor}), declared.Contains); ok {
			return found
		}
	}
	if old, isText := textOf(v); isText {
		other, _ := g.borrow(donor, func(other value.Value) bool { return isAlike(v, other) })
		return fit(g.editText(old, t, types.Characters(other)), t)
	}
	if isCollection(v) {
		return holding(v, g.editEntries(v, t, donor))
	}
	n, isInteger := value.BigInt(v)
	switch f, isNumber := value.Float(v); {
	case isInteger && t.Kind != types.Float:
		return g.keptSafe(g.editInteger(n, t), t)
	case isNumber:
		return g.editFloat(f, t)
	case v == true || v == false:
		return v == false
	}
	return v
}

// emptyValues are those that a careless test takes for absent.
var emptyValues = []value.Value{nil, false, int64(0), "", value.List{}, value.NewMap(), true}

// editMember may change the type of a member that has no declared one.
func (g *Generator) editMember(v value.Value, t *types.Type, donor value.Value) value.Value {
	isUndeclared := t.Kind == types.Any || t.Kind == types.JSON
	switch choice := g.random.IntN(24); {
	case choice < 4:
		if found, ok := g.borrow(donor, func(other value.Value) bool { return isAlike(v, other) && t.Contains(other) }); ok {
			return found
		}
	case !isUndeclared:
	case choice < 6 || v == nil && choice < 12:
		return pick(g, emptyValues)
	case choice < 7 || v == nil:
		found, _ := g.borrow(donor, t.Contains)
		return found
	case choice < 8:
		return pick(g, []value.Value{value.List{v}, value.MapOf("a", v), value.Str(v), g.fresh(t, v)})
	}
	return g.edit(v, t, donor)
}

func (g *Generator) editEntries(v value.Value, t *types.Type, donor value.Value) []value.Entry {
	entries := entriesOf(v)
	_, isMap := v.(*value.Map)
	index := g.random.IntN(max(len(entries), 1))
	switch {
	case len(entries) > 0 && (t.Kind == types.Tuple || g.random.IntN(5) < 3):
		entries[index].Value = g.editMember(entries[index].Value, memberType(t, index, entries[index].Key), donor)
		return entries
	case t.Kind == types.Tuple, t.Kind == types.Record && len(t.Fields) == 0:
		return entries
	case t.Kind == types.Record:
		field := pick(g, t.Fields)
		i := slices.IndexFunc(entries, func(e value.Entry) bool { return e.Key == field.Name })
		if i >= 0 && field.Optional {
			return slices.Delete(entries, i, i+1)
		}
		return append(entries, value.Entry{Key: field.Name, Value: g.fresh(field.Type, nil)})
	}
	other, _ := g.borrow(donor, func(other value.Value) bool { return isAlike(v, other) })
	if !isMap && g.oneIn(2) && isAlike(v, donor) {
		other = donor
	}
	entries = g.rearrange(entries, entriesOf(other), t, donor, isMap)
	return entries[:min(len(entries), mostOf(t))]
}

// rearrange adds, drops or moves the members of a list or a mapping.
func (g *Generator) rearrange(entries, others []value.Entry, t *types.Type, donor value.Value, isMap bool) []value.Entry {
	member, models := memberType(t, 0, ""), slices.Concat(entries, others)
	made := func() (e value.Entry) {
		if len(models) == 0 || member.Kind != types.Any && g.oneIn(2) {
			e.Value = g.fresh(member, nil)
		} else if e = pick(g, models); !g.oneIn(3) {
			e.Value = g.editMember(e.Value, member, donor)
		}
		if isMap && (len(models) == 0 || g.oneIn(2)) {
			e.Key = g.editKey(e.Key, t, donor)
		}
		return e
	}
	start := g.random.IntN(len(entries) + 1)
	end := min(start+1+g.smallNumber(4), len(entries))
	from := g.random.IntN(len(others) + 1)
	switch choice := g.random.IntN(12); {
	case choice < 3 && start < end:
		return slices.Delete(entries, start, end)
	case choice < 5 && start < end && isMap:
		entries[start].Key = g.editKey(entries[start].Key, t, donor)
		return entries
	case choice < 5 && start < end:
		other := g.random.IntN(len(entries))
		entries[start], entries[other] = entries[other], entries[start]
		return entries
	case choice < 6:
		return slices.Concat(entries[:start], others[from:])
	case choice < 7:
		return slices.Concat(entries[:end], entries[start:])
	case choice < 8 && len(entries) < longest/4:
		for length := min(len(entries)+g.nearEdge(), mostOf(t)); len(entries) < length && !g.isLarge(); {
			entries = append(entries, made())
		}
		return entries
	case choice < 9:
		return append(entries, made())
	}
	return slices.Insert(entries, start, made())
}

func (g *Generator) editKey(key string, t *types.Type, donor value.Value) string {
	keys := t.Keys
	if keys == nil {
		keys = anything
	}
	if g.oneIn(2) && keys.Resolved().Kind != types.Enum {
		return string(g.piece(keys.For(key), false))
	}
	edited, _ := g.edit(key, keys, donor).(string)
	return edited
}
