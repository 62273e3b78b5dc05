// Package generate makes, edits and shrinks the inputs of a types.Space. The
// same seed gives the same inputs.
package generate

import (
	"math/rand/v2"
	"slices"

	"github.com/zsdl-lang/zsdl/internal/lang/types"
	"github.com/zsdl-lang/zsdl/internal/lang/value"
)

// Args are the arguments of one call. They are never changed in place.
type Args = []value.Value

// Key returns text that is the same only for the same arguments.
func Key(args Args) string { return value.JSON(value.Encode(value.List(args)).JSON) }

// Generator is for one goroutine at a time.
type Generator struct {
	// Words are worked into inputs. Generators may share them while nobody adds any.
	Words *Words
	// SafeIntegers keeps an integer within ±(2^53-1), which JavaScript holds exactly, on each side where its type has no bound.
	SafeIntegers bool

	space  types.Space
	random *rand.Rand
	// room counts the values that may still be made before the rest are the simplest.
	room int
	// made counts the values and characters made for this input, the discarded ones too.
	made int
	// isTame keeps the text for a pattern short and plain.
	isTame bool
}

// New returns a generator that draws on random.
func New(space types.Space, random *rand.Rand) *Generator {
	return &Generator{Words: &Words{}, space: space, random: random}
}

// Seeded returns a generator with a source of its own.
func Seeded(space types.Space, seed uint64) *Generator {
	return New(space, rand.New(rand.NewPCG(seed, 0)))
}

const (
	// longest bounds text and lists that declare no bound, so that cases stay readable.
	longest = 1024
	// deepest bounds a recursive type that declares no `max_depth`.
	deepest = 6
	// attempts is how often a constraint that is met by chance is tried.
	attempts = 40
	// large is the size from which an input gets only what its type requires.
	large = 1 << 18
	// mostWork bounds what one call may make, so that its caller soon gets to heed a time-out or a signal.
	mostWork = 8 * types.LargestValue
	// mostCopied does the same for edits, each of which copies the input and tests it against its type.
	mostCopied = 1 << 20
)

// Random returns a new input. It fails if the types or `requires` allow next to none.
func (g *Generator) Random() (Args, bool) {
	for try, work := 0, 0; try < attempts*attempts && work < mostWork; try, work = try+1, work+g.made {
		g.made = 0
		args, ok := make(Args, 0, len(g.space.Params)), true
		for i, param := range g.space.Params {
			if g.mayEndAt(i) && g.oneIn(3) {
				break
			}
			g.room = 2 << g.random.IntN(8)
			v, made := g.make(param.Type, nil)
			args, ok = append(args, v), ok && made
		}
		if ok && len(args) > 1 && g.oneIn(5) {
			args = g.relate(args)
		}
		if ok && g.space.Contains(args) {
			return args, true
		}
	}
	return nil, false
}

func (g *Generator) isLarge() bool { return g.made > large }

func (g *Generator) mayEndAt(index int) bool {
	return !slices.ContainsFunc(g.space.Params[index:], func(p types.Field) bool { return !p.Optional })
}

// Simplest returns the least input of a space, or false if it finds none.
func Simplest(space types.Space) (Args, bool) {
	args, ok := make(Args, len(space.Params)), true
	for i, param := range space.Params {
		var made bool
		args[i], made = simplest(param.Type)
		ok = ok && made
	}
	if ok && space.Contains(args) {
		return args, true
	}
	if args, ok = Seeded(space, 0).Random(); !ok {
		return nil, false
	}
	return Shrink(space, args, func(Args) bool { return true }), true
}

func simplest(t *types.Type) (value.Value, bool) { return Seeded(types.Space{}, 0).make(t, nil) }

func pick[T any](g *Generator, choices []T) T { return choices[g.random.IntN(len(choices))] }

func (g *Generator) oneIn(n int) bool { return g.random.IntN(n) == 0 }

// smallNumber is below limit, and more often near 0.
func (g *Generator) smallNumber(limit int) int { return g.random.IntN(1 + g.random.IntN(limit)) }

// fresh returns a small new value of the type, or else fallback.
func (g *Generator) fresh(t *types.Type, fallback value.Value) value.Value {
	g.room = 1 << g.random.IntN(5)
	if v, ok := g.make(t, nil); ok {
		return v
	}
	return fallback
}

var (
	anything  = types.Of(types.Any)
	jsonTypes = []*types.Type{types.Of(types.Int), types.Of(types.Str), types.Of(types.Bool), types.Of(types.Float),
		types.Of(types.List), types.Of(types.Map)}
)

// make returns a value of the type, within the named types around it. With no room left it is the simplest.
func (g *Generator) make(t *types.Type, around []*types.Type) (value.Value, bool) {
	g.made++
	if g.made > mostWork {
		return nil, false
	}
	switch t.Kind {
	case types.Named:
		depth := t.Depth(around)
		if depth >= t.MaxDepth || t.MaxDepth == types.Unbounded && depth >= deepest {
			return nil, false
		}
		return g.make(t.Body, append(around, t))
	case types.OneOf:
		return g.makeChoice(t, around)
	}
	isPlain := g.room <= 0
	g.room--
	switch t.Kind {
	case types.Int:
		if isPlain {
			return t.Clamp(int64(0)), true
		}
		return g.keptSafe(g.integer(t), t), true
	case types.Float:
		if isPlain {
			return t.Clamp(0.0), true
		}
		return g.float(t), true
	case types.Bool:
		return !isPlain && g.oneIn(2), true
	case types.Enum:
		if isPlain {
			return t.Values[0], true
		}
		return pick(g, t.Values), true
	case types.Str, types.Bytes:
		return g.makeText(t, isPlain)
	case types.List, types.Map:
		return g.makeCollection(t, around, isPlain)
	case types.Tuple, types.Record:
		return g.makeFields(t, around, isPlain)
	}
	if isPlain || g.oneIn(8) {
		return nil, true
	}
	v, ok := g.make(pick(g, jsonTypes), around)
	if ok && t.Contains(v) {
		return v, true
	}
	return nil, true
}

func (g *Generator) makeChoice(t *types.Type, around []*types.Type) (value.Value, bool) {
	choices := slices.Clone(t.Fields)
	switch {
	case g.isLarge() && g.room <= 0:
		slices.SortStableFunc(choices, func(a, b types.Field) int { return a.Type.Least() - b.Type.Least() })
	case g.room > 0:
		g.random.Shuffle(len(choices), func(i, j int) { choices[i], choices[j] = choices[j], choices[i] })
	default:
		slices.SortStableFunc(choices, func(a, b types.Field) int { return risk(a.Type) - risk(b.Type) })
	}
	for _, choice := range choices {
		if v, ok := g.make(choice.Type, around); ok {
			return v, true
		}
	}
	return nil, false
}

// risk is 0 for a choice that cannot lead back to itself. Of the others, the smallest is sure to end.
func risk(t *types.Type) int {
	if names(t) == 0 {
		return 0
	}
	return t.Least()
}

// names counts the named types that a value must hold, any of which may lead back.
func names(t *types.Type) (count int) {
	switch {
	case t.Kind == types.Named:
		return 1
	case t.Items != nil && t.MinLen > 0:
		return names(t.Items)
	}
	for _, field := range t.Fields {
		if !field.Optional {
			count += names(field.Type)
		}
	}
	return count
}

// edges are the sizes at which a counter gains a digit or leaves its type.
var edges = []int{2, 3, 4, 8, 10, 16, 32, 64, 100, 128, 256}

func (g *Generator) nearEdge() int { return edges[g.smallNumber(len(edges))] + g.random.IntN(3) - 1 }

// mostOf is the greatest length that is tried.
func mostOf(t *types.Type) int {
	if t.MaxLen == types.Unbounded {
		return t.MinLen + longest
	}
	return min(t.MaxLen, t.MinLen+longest*64)
}

func (g *Generator) length(t *types.Type) int {
	switch {
	case g.oneIn(16) && t.MaxLen <= longest:
		return t.MaxLen
	case g.oneIn(10):
		return min(t.MinLen+g.nearEdge(), t.MaxLen)
	}
	return t.MinLen + g.smallNumber(min(t.MaxLen-t.MinLen, 12)+1)
}
