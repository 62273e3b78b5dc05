package draft

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/zsdl-lang/zsdl/grammar/format"
	"github.com/zsdl-lang/zsdl/grammar/source"
	"github.com/zsdl-lang/zsdl/internal/lang/spec"
)

// Category marks the invariants that a draft wrote.
const Category = "recorded"

const notice = `# Drafted by "zsdl draft". These answers record what the library does, which may not be what it should do.
# Review each one, and delete or correct those that are wrong or that no other implementation need give.
`

var unfitForID = regexp.MustCompile(`[^\w.]+`)

func idPrefix(t *target) string {
	return Category + "." + strings.Trim(unfitForID.ReplaceAllString(t.name, "_"), "._")
}

// writer gives rows ids that the spec has not used.
type writer struct {
	text strings.Builder
	used map[string]bool
	// finds are by the id that each was given.
	finds map[string]*find
}

func (w *writer) unused(prefix string) (id string, number int) {
	for id == "" || w.used[id] {
		number++
		id = fmt.Sprintf("%s.%d", prefix, number)
	}
	w.used[id] = true
	return id, number
}

// write returns the blocks that go after a spec's own text: a table for each function, and an invariant for each longer script.
func write(s *spec.Spec, targets []*target, chosen []*find) (string, map[string]*find) {
	w := &writer{used: map[string]bool{}, finds: map[string]*find{}}
	for _, inv := range s.Invariants {
		w.used[inv.ID], w.used[strings.TrimPrefix(inv.ID, s.Name+".")] = true, true
	}
	for _, t := range targets {
		own := slices.DeleteFunc(slices.Clone(chosen), func(f *find) bool { return f.target() != t })
		// What returns comes before what raises, and the short before the long.
		slices.SortStableFunc(own, func(a, b *find) int {
			return 10000*strings.Compare(a.text()[:1], b.text()[:1]) + len(a.text()) - len(b.text())
		})
		prefix := idPrefix(t)
		w.table(prefix, slices.DeleteFunc(slices.Clone(own), func(f *find) bool { return len(f.steps) > 1 }))
		for _, f := range own {
			if len(f.steps) > 1 {
				id, _ := w.unused(prefix)
				w.finds[id] = f
				fmt.Fprintf(&w.text, "\ninvariant %s:\n  category: %s\n  steps: |\n    %s\n", id, Category, strings.Join(f.steps, "\n    "))
			}
		}
	}
	text := strings.TrimPrefix(w.text.String(), "\n")
	if formatted, err := format.Source(source.New(s.File.Name, []byte(text))); err == nil {
		text = formatted
	}
	if !strings.Contains(s.File.Text, notice[:strings.Index(notice, "\n")]) {
		text = notice + "\n" + text
	}
	return text, w.finds
}

func (w *writer) table(prefix string, rows []*find) {
	for i, f := range rows {
		id, number := w.unused(prefix)
		if w.finds[id] = f; i == 0 {
			name := prefix
			if number > 1 {
				name = fmt.Sprintf("%s_%d", prefix, number)
			}
			fmt.Fprintf(&w.text, "\ntable %s:\n  category: %s\n  id_prefix: %s\n  columns: [id, steps]\n  rows:\n", name, Category, prefix)
		}
		fmt.Fprintf(&w.text, "    - [%d, '%s']\n", number, strings.ReplaceAll(f.steps[0], "'", "''"))
	}
}
