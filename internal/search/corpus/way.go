package corpus

import (
	"cmp"
	"fmt"
	"math"

	"github.com/zsdl-lang/zsdl/internal/lang/outcome"
	"github.com/zsdl-lang/zsdl/internal/lang/value"
	"github.com/zsdl-lang/zsdl/internal/runtime"
)

// way is how an answer differs from the oracle's. Shrinking keeps it, so that it
// does not slide to another defect, least of all to the opposite one.
type way string

const (
	agrees  way = ""
	crashes way = "crashes"
)

// compared returns as much of an answer as the search compares.
func (s *search) compared(answer runtime.Answer) outcome.Outcome {
	observed := answer.Outcome()
	if observed.Kind == outcome.Returns && !s.comparesValues {
		return outcome.Outcome{Kind: outcome.Accepts}
	}
	return observed
}

// differs is false unless both gave an answer.
func (s *search) differs(oracle, other runtime.Answer) bool {
	required, observed := s.compared(oracle), other.Outcome()
	return required.Kind != "" && required.Kind != outcome.Crashes && observed.Kind != "" && !required.Admits(observed, s.tolerance)
}

// wayOf also gives agrees for another answer that the standard allows.
func (s *search) wayOf(oracle runtime.Answer, subject *library, answer runtime.Answer) way {
	required, observed := s.compared(oracle), answer.Outcome()
	isFree := oracle.Unspecified != "" || !outcome.Follows(s.Spec, subject.label, oracle.Standard)
	switch {
	case !s.differs(oracle, answer), isFree && observed.Kind != outcome.Crashes:
		return agrees
	case observed.Kind == outcome.Crashes:
		return crashes
	case observed.Kind == outcome.Rejects:
		return "rejects"
	case required.Kind == outcome.Rejects:
		return "accepts"
	case observed.Kind == outcome.Accepts:
		return "no data"
	}
	return contrast(required.Value, observed.Value, s.tolerance)
}

// contrast describes the first place at which two values differ: by their types, or by which has more.
func contrast(want, got value.Value, tolerance float64) way {
	describe := func(order int) way { return way(fmt.Sprintf("%s for %s, %+d", formOf(got), formOf(want), order)) }
	if formOf(want) != formOf(got) {
		return describe(0)
	}
	wantItems, _ := value.Items(want)
	gotItems, _ := value.Items(got)
	wantMap, _ := want.(*value.Map)
	gotMap, _ := got.(*value.Map)
	wantData, _ := value.Data(want)
	gotData, _ := value.Data(got)
	order := cmp.Compare(len(gotItems)+gotMap.Len()+len(gotData), len(wantItems)+wantMap.Len()+len(wantData))
	if order != 0 {
		return describe(order)
	}
	for key, item := range wantMap.All() {
		if !gotMap.Has(key) {
			return describe(0)
		}
		wantItems, gotItems = append(wantItems, item), append(gotItems, gotMap.Get(key))
	}
	for i, item := range wantItems {
		if !value.Within(item, gotItems[i], tolerance) {
			return "within, " + contrast(item, gotItems[i], tolerance)
		}
	}
	wantNumber, _ := value.Float(want)
	gotNumber, _ := value.Float(got)
	return describe(cmp.Compare(gotNumber, wantNumber))
}

func formOf(v value.Value) string {
	number, isNumber := value.Float(v)
	_, isList := value.Items(v)
	switch {
	case v == true, v == false, math.IsNaN(number), math.IsInf(number, 0):
		return value.Repr(v)
	case isNumber:
		return "a number"
	case isList:
		return "a list"
	}
	return value.TypeName(v)
}
