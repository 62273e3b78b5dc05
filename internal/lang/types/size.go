package types

import (
	"slices"

	"github.com/zsdl-lang/zsdl/internal/base/phrase"
)

// LargestValue limits the size of a type's smallest value, counted in values and characters.
const LargestValue = 1 << 21

// Least returns how many values and characters the smallest value of the type holds.
func (t *Type) Least() int { return max(t.least, 1) }

// placed is a type with the place where it was read.
type placed struct {
	t  *Type
	at path
}

// checkValues refuses the types that have no value, or none small enough to make.
func (r *reader) checkValues() {
	r.measure()
	for _, d := range r.all {
		// Report only the innermost type that is too large.
		isTooLarge := d.t.least > LargestValue && !slices.ContainsFunc(d.t.parts(), func(part *Type) bool { return part.least > LargestValue })
		if isTooLarge {
			r.report(d.at, "the smallest value of this type is too large to make: it holds more than %d values and characters; lower a `min_len`",
				LargestValue)
		}
	}
	for _, d := range r.all {
		// After one mistake, the types around it would only repeat it.
		if r.problems == nil {
			r.reportIfEmpty(d)
		}
		if d.t.least > LargestValue {
			*d.t = *Of(Any)
		}
	}
}

func (t *Type) parts() []*Type {
	parts := []*Type{t.Items, t.Keys, t.Body}
	for _, field := range t.Fields {
		parts = append(parts, field.Type)
	}
	return slices.DeleteFunc(parts, func(part *Type) bool { return part == nil })
}

// measure computes each type's least size. Types may be recursive, so it starts high and lowers the sizes until none
// changes.
func (r *reader) measure() {
	all := slices.Clone(r.named)
	for _, d := range r.all {
		if d.t.Kind == Str || d.t.Kind == Bytes {
			d.t.least = 1 + d.t.shortestText()
		} else {
			all = append(all, d.t)
		}
	}
	for _, t := range all {
		t.least = LargestValue + 1
	}
	for changed := true; changed; {
		changed = false
		for _, t := range all {
			least := min(t.least, t.leastFromParts())
			changed, t.least = changed || least < t.least, least
		}
	}
}

func (t *Type) shortestText() int {
	if t.Pattern == nil {
		return t.MinLen
	}
	s := newSpeller(t)
	if s == nil || s.rest(0, s.start().state) == noMatch {
		return t.MinLen
	}
	return s.rest(0, s.start().state)
}

func (t *Type) leastFromParts() int {
	switch t.Kind {
	case Named:
		return t.Body.Least()
	case OneOf:
		return slices.MinFunc(t.parts(), func(a, b *Type) int { return a.Least() - b.Least() }).Least()
	case List:
		return 1 + t.MinLen*t.Items.Least()
	case Map:
		return 1 + t.MinLen*(t.Keys.Least()+t.Items.Least())
	}
	least := 1
	for _, field := range t.Fields {
		if !field.Optional {
			least += field.Type.Least()
		}
	}
	return least
}

// reportIfEmpty reports a type that surely has no value, though each of its parts has one.
func (r *reader) reportIfEmpty(d placed) {
	t := d.t
	switch {
	case t.Kind == Map && t.MinLen > 1:
		r.reportIfFew(d, t.Keys, "different key")
	case t.Kind == List && t.Unique && t.MinLen > 1:
		r.reportIfFew(d, t.Items, "different item")
	case t.Pattern != nil || t.Alphabet != nil:
		texts, isWhole := t.List(1)
		if isWhole && len(texts) == 0 {
			r.report(d.at, "no text meets this type's `pattern`, `alphabet` and lengths together; `min_len` counts characters, and `max_len` bytes")
		}
	}
}

func (r *reader) reportIfFew(d placed, members *Type, noun string) {
	const spare = 64 // Some values count as one, such as 1, 1.0 and true.
	values, isWhole := members.List(d.t.MinLen + spare)
	seen := Set{}
	values = slices.DeleteFunc(values, func(v any) bool { return !seen.Add(v) })
	if isWhole && len(values) < d.t.MinLen {
		r.report(d.at.to("min_len"), "`min_len` is %d, but there can be only %s", d.t.MinLen, phrase.Count(len(values), noun))
	}
}
