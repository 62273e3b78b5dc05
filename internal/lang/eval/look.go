package eval

import (
	"errors"

	"github.com/zsdl-lang/zsdl/internal/lang/plan"
)

// look implements plan.Look. For a Host's object it reports only the class.
func (m *machine) look(s *plan.Step, f *frame) error {
	sighting := plan.Sighting{Step: s.ID}
	result, err := m.eval(s.Exprs[0], f)
	fault, isFault := errors.AsType[*plan.Fault](err)
	switch {
	case isFault && fault.Cause == plan.Raised:
		fault.IsMeant, sighting.Raised = true, fault
	case err != nil:
		return err
	default:
		sighting.Values = []plan.Seen{factOf(result, 0)}
	}
	for i, variable := range s.Exprs[2:] {
		v, err := m.eval(variable, f)
		if err == nil {
			sighting.Values = append(sighting.Values, factOf(v, i+1))
		}
	}
	m.seen.Sightings = append(m.seen.Sightings, sighting)
	return m.assign(s.Exprs[1], result, f)
}

func factOf(v any, of int) plan.Seen {
	fact := See(v)
	if fact.Opaque {
		return plan.Seen{Of: of, Form: plan.TypeForm, Value: className(v)}
	}
	fact.Of, fact.Form = of, plan.WholeForm
	return fact
}
