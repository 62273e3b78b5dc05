package eval

import (
	"slices"

	"github.com/zsdl-lang/zsdl/internal/lang/value"
)

// Instance is an Object whose members are functions of its Host: `bag.add(1)` calls `Bag.add` with the bag and 1.
type Instance interface {
	Object
	Class() string
	// TakesArguments reports whether a member is known to take more than the instance.
	TakesArguments(member string) bool
}

// Changed reports that a Func mutated a list or a mapping. The Func stores it in place of that argument.
type Changed struct{ To value.Value }

// member returns a method of an instance. If the steps only read the member, it is called at once, because one
// language's attribute is another's getter.
func (m *machine) member(owner Instance, name string, isCalled bool) (any, error) {
	function, err := m.libraryName(owner.Class() + "." + name)
	if err != nil {
		return nil, err
	}
	method := builtin(func(m *machine, args []any, kwargs *value.Map) (any, error) {
		return m.call(function, slices.Concat([]any{owner}, args), kwargs)
	})
	if isCalled || owner.TakesArguments(name) {
		return method, nil
	}
	return method(m, nil, nil)
}

// preferMethod wraps a helper such as `len`, so that for an Instance it calls the method of that name instead.
func preferMethod(name string, helper func(*machine, []any) (any, error)) func(*machine, []any) (any, error) {
	return func(m *machine, args []any) (any, error) {
		if instance, isInstance := args[0].(Instance); isInstance {
			return m.member(instance, name, false)
		}
		return helper(m, args)
	}
}

// canBeSent reports whether a value can be passed to a program in another process.
func canBeSent(v any) bool {
	_, isInstance := v.(Instance)
	return isInstance || !See(v).Opaque
}

// applyChanges updates the lists and dicts that a Func has marked as Changed.
func (m *machine) applyChanges(args, given []any) {
	for i, arg := range given {
		changed, isChanged := arg.(Changed)
		if !isChanged {
			continue
		}
		switch now := fromData(changed.To, m.MixesText).(type) {
		case *list:
			if old, isList := args[i].(*list); isList {
				*old = *now
			}
		case *dict:
			if old, isDict := args[i].(*dict); isDict {
				*old = *now
			}
		}
	}
}
