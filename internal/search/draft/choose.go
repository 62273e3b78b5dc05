package draft

import (
	"context"
	"regexp"
	"slices"
	"strings"

	"github.com/zsdl-lang/zsdl/internal/lang/generate"
	"github.com/zsdl-lang/zsdl/internal/lang/plan"
	"github.com/zsdl-lang/zsdl/internal/lang/value"
	"github.com/zsdl-lang/zsdl/internal/search/engine"
)

// A wrong sum or comparison is often right for one input, so a line is covered several times, by rows with other answers.
// The more tests and calculations it has, the more often.
const (
	leastPasses, mostPasses = 2, 7
	// A row that is longer than this is chosen only for the code that it reaches.
	longRow = 400
	// A name with this many rows gets no more for an edge alone.
	manyRows = 14
)

var weights = [...]int{engine.Line: 8, engine.Count: 1, engine.Skip: 2, engine.Many: 0, engine.Ending: 3, engine.Edge: 2}

// chooser picks rows greedily, in passes.
type chooser struct {
	*drafter
	rows, chosen []*row
	most         int
	// answered has the answers that the chosen rows check.
	answered map[string]bool
	counts   map[*engine.Target]int
}

// choose returns at most that many rows, and whether more were worth having.
func (d *drafter) choose(ctx context.Context, rows []*row, most int) (chosen []*row, isCut bool) {
	c := &chooser{drafter: d, rows: rows, most: most, answered: map[string]bool{}, counts: map[*engine.Target]int{}}
	for _, r := range rows {
		r.appeal = d.appealOf(r)
	}
	everywhere := func(*row) string { return "" }
	isCut = !c.pass(everywhere, func(r *row, f engine.Feature) int {
		if !isLine(f) && len(r.text) > longRow || f.Kind() == engine.Edge && c.counts[r.target] >= manyRows {
			return 0
		}
		return weights[f.Kind()]
	})
	c.coverNames()
	operations := d.operations(ctx)
	for pass := 1; pass < mostPasses; pass++ {
		c.pass(everywhere, func(r *row, f engine.Feature) int {
			isDue := isLine(f) && pass < leastPasses+operations[f]
			// Code in C shows no lines, so there the sizes of the answers must do.
			isDue = isDue || pass == 1 && f.Kind() == engine.Many && !slices.ContainsFunc(r.Features, isLine)
			if !isDue || c.answered[r.answer()] {
				return 0
			}
			return 1
		})
		if pass == 1 {
			c.coverFamilies()
		}
	}
	c.addFromPeople()
	return c.chosen, isCut
}

func isLine(f engine.Feature) bool { return f.Kind() == engine.Line }

// operations says how many tests and calculations the line of each feature has.
func (d *drafter) operations(ctx context.Context) map[engine.Feature]int {
	counts := map[engine.Feature]int{}
	for _, runner := range d.engine.Runners {
		code, _ := runner.Listing(ctx, plan.Graph) // Without it, each line has the least passes.
		for _, function := range code {
			byLine := map[int]int{}
			for i, count := range function.Operations {
				byLine[function.Spots[i].Line] += count
			}
			for _, spot := range function.Spots {
				counts[engine.LineFeature(function.File, spot)] = byLine[spot.Line]
			}
		}
	}
	return counts
}

// pass chooses rows until each feature that has a weight is shown once in each group. It reports whether there was room for all.
func (c *chooser) pass(groupOf func(*row) string, weigh func(*row, engine.Feature) int) bool {
	type key struct {
		group   string
		feature engine.Feature
	}
	covered := map[key]bool{}
	cover := func(r *row) {
		for _, f := range r.Features {
			covered[key{groupOf(r), f}] = true
		}
	}
	for _, r := range c.chosen {
		if groupOf(r) != "" {
			cover(r)
		}
	}
	worth := func(r *row) float64 {
		gain, group := 0, groupOf(r)
		for _, f := range r.Features {
			if !covered[key{group, f}] && !c.known.covers(r, f) {
				gain += weigh(r, f)
			}
		}
		return float64(gain) * r.appeal
	}
	// A row's worth only falls, so one is worked out again only when it seems to be the best.
	bounds := make([]float64, len(c.rows))
	for i, r := range c.rows {
		bounds[i] = worth(r)
	}
	for len(c.rows) > 0 && slices.Max(bounds) > 0 {
		best := slices.Index(bounds, slices.Max(bounds))
		r := c.rows[best]
		now := worth(r)
		if now < bounds[best] {
			bounds[best] = now
			continue
		}
		if len(c.chosen) >= c.most {
			return false
		}
		cover(r)
		c.counts[r.target]++
		c.chosen, c.answered[r.answer()] = append(c.chosen, r), true
		c.rows, bounds = slices.Delete(c.rows, best, best+1), slices.Delete(bounds, best, best+1)
	}
	return true
}

// coverNames gives a row to each name that has none, such as an inherited method.
func (c *chooser) coverNames() {
	c.pass(func(r *row) string { return r.target.Name.Name }, func(r *row, f engine.Feature) int {
		if f == engine.Returns(r.target) {
			return 1
		}
		return 0
	})
}

// coverFamilies has each name's rows cover its code by themselves, since a port need not share code as the library does.
func (c *chooser) coverFamilies() {
	c.pass(func(r *row) string { return r.target.Family }, func(r *row, f engine.Feature) int {
		if isLine(f) && len(r.text) <= longRow && !c.answered[r.answer()] {
			return 1
		}
		return 0
	})
}

// addFromPeople keeps what people tested, even where it runs no new code.
func (c *chooser) addFromPeople() {
	c.random.Shuffle(len(c.rows), func(i, j int) { c.rows[i], c.rows[j] = c.rows[j], c.rows[i] })
	for _, r := range c.rows {
		if r.isFromPeople() && len(c.chosen) < c.most && !c.known.recorded[r.target.Name.Name] {
			c.chosen = append(c.chosen, r)
		}
	}
}

func (r *row) isFromPeople() bool { return r.Source != nil && r.Source.Invariant == nil }

// appealOf prefers short rows, those that people wrote, those that have an answer, and telling data to what is trivial or garbled.
func (d *drafter) appealOf(r *row) float64 {
	cost := 200 + len(r.text) + 30*len(r.Script)
	if r.isFromPeople() {
		return 3 / float64(cost)
	}
	cost += d.oddness(r.Script)
	cost += 40 * max(2-len(r.Script.Data()), 0)
	if r.Script.RepeatsObject() {
		cost += 200
	}
	if !value.Truthy(r.Result()) {
		cost += 60
	}
	return 1 / float64(cost)
}

// oddness is how much the data in a script's arguments lessens its appeal.
func (d *drafter) oddness(s engine.Script) (cost int) {
	generate.Walk(s.Data(), func(v value.Value) {
		number, isNumber := value.Float(v)
		text, isText := value.Data(v)
		switch {
		case v == true || v == false || v == nil:
		case !value.Truthy(v), number == 1:
			cost += 40 // A wrong sum or product is often right for these.
		case isNumber && number < 0:
			cost += 40 + 20*max(len(value.Repr(v))-4, 0)
		case isNumber:
			cost += 20 * max(len(value.Repr(v))-4, 0)
		case isText && !d.engine.IsUnedited(string(text)):
			cost += 6*min(len(text), 30) + 30*len(unreadable.FindAll(text, 4))
		}
	})
	return cost
}

var unreadable = regexp.MustCompile(`[^\t\n -~]`)

// answer is the same for rows of one family that check the same answer. Many inputs give true or false, so those go by their steps.
func (r *row) answer() string {
	if r.Last().Raised != nil {
		return r.target.Family + " raises"
	}
	if _, isFlag := r.Result().(bool); isFlag {
		return r.text
	}
	return r.target.Family + r.text[strings.LastIndex(r.text, " == ")+1:]
}
