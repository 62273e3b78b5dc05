package spec

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"
)

var unfitForID = regexp.MustCompile(`[^\w.]+`)

// IDPrefix returns the start of the ids that a command gives to the invariants which it writes about a name.
func IDPrefix(command, name string) string {
	return command + "." + cmp.Or(strings.Trim(unfitForID.ReplaceAllString(name, "_"), "._"), "lib")
}

// IDs are those that a spec has used, each with and without the spec's name before it.
type IDs map[string]bool

// IDsOf returns those of a spec.
func IDsOf(s *Spec) IDs {
	ids := IDs{}
	for _, inv := range s.Invariants {
		ids[inv.ID], ids[strings.TrimPrefix(inv.ID, s.Name+".")] = true, true
	}
	return ids
}

// Next takes the first numbered id with a prefix that is free.
func (ids IDs) Next(prefix string) (id string, number int) {
	for id == "" || ids[id] {
		number++
		id = fmt.Sprintf("%s.%d", prefix, number)
	}
	ids[id] = true
	return id, number
}

// StepsField returns the field of an `invariant` block that holds these steps.
func StepsField(steps string) string {
	return "  steps: |\n    " + strings.ReplaceAll(steps, "\n", "\n    ") + "\n"
}
