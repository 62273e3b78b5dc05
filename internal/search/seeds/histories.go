package seeds

import (
	"cmp"
	"maps"
	"slices"
	"strings"
)

const (
	// A script takes further calls up to usualSteps. What one call needs before it may stretch that to maxSteps.
	usualSteps = 12
	maxSteps   = 16
	// An object is forgotten once this many others have been made or used since its own last use.
	maxObjects = 2000
)

// history holds the calls on one object, and on the objects that its methods returned, since those often share its state.
type history struct {
	// changes has, for each call that changed the state, the steps that make that call.
	changes [][]*step
	// script is not yet full.
	script []*step
}

type object struct {
	// steps make the object.
	steps   []*step
	history *history
}

// histories joins the steps of one process into scripts.
type histories struct {
	emit  func([]*step)
	count int
	// When recent is full, the objects that are still in older are forgotten, and recent takes its place.
	recent, older map[string]*object
}

func newHistories(emit func([]*step)) *histories {
	return &histories{emit: emit, recent: map[string]*object{}}
}

// add returns the reason why the step fits in no script, or "".
func (h *histories) add(s *step) string {
	h.count++
	s.order = h.count
	own := &history{}
	if strings.HasPrefix(s.Receiver, "lib") {
		// No step makes an object that the library exports, but it has a history all the same.
		exported := cmp.Or(h.recent[s.Receiver], h.older[s.Receiver], &object{history: own})
		h.remember(s.Receiver, exported)
		own = exported.history
	}
	needed := []*step{s}
	var involved []*history
	for _, mention := range s.objects {
		object := cmp.Or(h.recent[mention.name], h.older[mention.name])
		if object == nil {
			return unknownObject
		}
		h.remember(mention.name, object)
		needed, involved = union(needed, object.steps), append(involved, object.history)
		if mention.name == s.Receiver {
			own = object.history
		}
	}
	if len(needed) > maxSteps {
		return longHistory
	}
	for _, other := range involved {
		if other != own {
			needed = other.withChanges(needed)
			other.share(needed)
		}
	}
	whole := own.withChanges(needed)
	if s.Changes {
		own.changed(needed)
	}
	h.extend(own, whole)
	switch {
	case s.Makes != "":
		h.remember(s.Makes, &object{steps: whole, history: own})
	case s.Receiver == "":
		h.close(own)
	}
	return ""
}

// extend adds steps to a history's script, or starts the next script with them.
func (h *histories) extend(own *history, steps []*step) {
	joined := union(own.script, steps)
	if len(joined) > max(usualSteps, len(steps)) {
		h.close(own)
		joined = steps
	}
	own.script = joined
}

// close emits a history's script, unless other scripts hold all of it.
func (h *histories) close(own *history) {
	if slices.ContainsFunc(own.script, func(s *step) bool { return !s.isShared }) {
		h.emit(own.script)
	}
	own.script = nil
}

func (h *histories) remember(name string, o *object) {
	delete(h.older, name)
	h.recent[name] = o
	if len(h.recent) >= maxObjects {
		h.closeAll(h.older)
		h.recent, h.older = map[string]*object{}, h.recent
	}
}

func (h *histories) closeAll(objects map[string]*object) {
	for _, name := range slices.Sorted(maps.Keys(objects)) {
		h.close(objects[name].history)
	}
}

// finish emits the scripts that are still open.
func (h *histories) finish() {
	h.closeAll(h.older)
	h.closeAll(h.recent)
}

// changed notes a change. Of too many it keeps the first, which set the object up, and the latest.
func (h *history) changed(steps []*step) {
	h.changes = append(h.changes, steps)
	if len(h.changes) > maxSteps {
		h.changes = slices.Delete(h.changes, maxSteps/2, maxSteps/2+1)
	}
}

// withChanges adds as many changes to the steps as fit, taking them from both ends in turn.
func (h *history) withChanges(steps []*step) []*step {
	for i := range h.changes {
		next := i / 2
		if i%2 == 1 {
			next = len(h.changes) - 1 - i/2
		}
		joined := union(steps, h.changes[next])
		if len(joined) <= maxSteps {
			steps = joined
		}
	}
	return steps
}

// share marks the steps of the history's script that another script has taken.
func (h *history) share(taken []*step) {
	for _, s := range h.script {
		s.isShared = s.isShared || slices.Contains(taken, s)
	}
}

// union returns the steps of both lists, in the order in which they ran.
func union(a, b []*step) []*step {
	joined := slices.Concat(a, b)
	slices.SortFunc(joined, func(a, b *step) int { return a.order - b.order })
	return slices.Compact(joined)
}
