package types

import "slices"

// checkRecursion refuses the named types whose recursion never ends.
func (r *reader) checkRecursion() {
	for _, t := range r.named {
		if standsFor(t.Body, t, map[*Type]bool{}) {
			r.report(path{"types", t.Name}, "`%s` stands for itself; a type can hold itself only in a list, tuple, record or map", t.Name)
			t.Body = Of(Any)
		}
	}
	counts := map[*Type]int{}
	for _, t := range r.named {
		if countChoices(t, counts) > mostChoices {
			r.report(path{"types", t.Name}, "`%s` has more than %d choices, with those of the names in it", t.Name, mostChoices)
			t.Body = Of(Any)
			break
		}
	}
	finite := map[*Type]bool{}
	for range r.named {
		for _, t := range r.named {
			finite[t] = hasValue(t.Body, finite)
		}
	}
	for _, t := range r.named {
		if !finite[t] {
			r.report(path{"types", t.Name}, "every `%s` would hold another; give it a way to end, with `one_of` or `optional: true`", t.Name)
			t.Body = Of(Any)
		}
	}
}

// mostChoices limits the alternatives that a value is tested against. A chain of names that each use the previous one
// twice grows exponentially.
const mostChoices = 1 << 12

func countChoices(t *Type, counts map[*Type]int) int {
	switch {
	case counts[t] > 0:
	case t.Kind == Named:
		counts[t] = countChoices(t.Body, counts)
	case t.Kind == OneOf:
		for _, choice := range t.Fields {
			counts[t] = min(counts[t]+countChoices(choice.Type, counts), mostChoices+1)
		}
	default:
		return 1
	}
	return counts[t]
}

// standsFor reports whether t leads to named through names and choices alone.
func standsFor(t, named *Type, seen map[*Type]bool) bool {
	if t == named || seen[t] {
		return t == named
	}
	seen[t] = true
	return t.Kind == Named && standsFor(t.Body, named, seen) ||
		t.Kind == OneOf && slices.ContainsFunc(t.Fields, func(choice Field) bool { return standsFor(choice.Type, named, seen) })
}

// hasValue reports whether t has a value that needs only the finite names.
func hasValue(t *Type, finite map[*Type]bool) bool {
	switch t.Kind {
	case Named:
		return finite[t]
	case OneOf:
		return slices.ContainsFunc(t.Fields, func(choice Field) bool { return hasValue(choice.Type, finite) })
	case List, Map:
		return t.MinLen == 0 || hasValue(t.Items, finite)
	}
	return !slices.ContainsFunc(t.Fields, func(f Field) bool { return !f.Optional && !hasValue(f.Type, finite) })
}
