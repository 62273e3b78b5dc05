package engine

import (
	"fmt"
	"math"
	"math/bits"
	"slices"
	"strings"
	"unicode"

	"github.com/zsdl-lang/zsdl/internal/lang/generate"
	"github.com/zsdl-lang/zsdl/internal/lang/plan"
	"github.com/zsdl-lang/zsdl/internal/lang/reach"
	"github.com/zsdl-lang/zsdl/internal/lang/syntax"
	"github.com/zsdl-lang/zsdl/internal/lang/value"
)

// Feature is something that a call shows, as a hash. A trial is new if it has a feature that its target has not shown.
type Feature uint64

// The kinds of feature, which are its lowest bits.
const (
	// Line is a line or a branch of the library.
	Line Feature = iota
	// Count is how often one ran, roughly.
	Count
	// Skip is a block of JavaScript that a call went past.
	Skip
	// Many is a finer detail that only steers the search: that a line ran very often, a message, or the size of an answer.
	Many
	// Ending is a kind of answer of one target, such as an empty list or a class of exception.
	Ending
	// Edge is an argument at which code often goes wrong, such as 0 or a constant of that code.
	Edge
	// kindsOfFeature is a power of two, so that the kind survives an overflow.
	kindsOfFeature Feature = 8
)

// Kind returns one of the constants above.
func (f Feature) Kind() Feature { return f % kindsOfFeature }

func isBranch(f Feature) bool { return f.Kind() == Line || f.Kind() == Skip }

func feature(kind Feature, hash uint64) Feature { return Feature(hash)*kindsOfFeature + kind }

func lineFeature(file uint64, spot reach.Spot) Feature {
	return feature(Line, file+uint64(spot.Line)<<32+uint64(spot.Branch+1)<<4)
}

// LineFeature returns that of a line or a branch.
func LineFeature(file string, spot reach.Spot) Feature { return lineFeature(hashOf(file), spot) }

// Returns is the feature of every call of a target that returns.
func Returns(t *Target) Feature { return feature(Ending, hashOf(t.Name.Name)) }

// CodeFeatures returns those of the code that ran, and how many lines that was.
func CodeFeatures(reached []reach.Function) (features []Feature, events int) {
	for _, function := range reached {
		file := hashOf(function.File)
		for _, spot := range function.Spots {
			line, magnitude := lineFeature(file, spot), uint64(bits.Len(uint(spot.Count-1)))
			switch {
			case spot.Count == 0 && spot.Branch != 0:
				features = append(features, line+Skip)
			case spot.Count == 1:
				features = append(features, line)
			case spot.Count > 16:
				features = append(features, line+feature(Many, min(magnitude, 7)))
				fallthrough
			case spot.Count > 1:
				features = append(features, line, line+feature(Count, min(magnitude, 3)))
			}
			events += spot.Count
		}
	}
	return features, events
}

// describe adds to the features of a trial those of its answer and its arguments.
func (e *Engine) describe(t *Trial) {
	if !t.IsWhole() {
		return
	}
	step, answer := t.Script.Last(), t.Last()
	add := func(kind Feature, parts ...any) {
		t.Features = append(t.Features, feature(kind, hashOf(step.Target.Family+fmt.Sprint(parts...))))
	}
	step.Target.hasCode = step.Target.hasCode || t.events > 0
	// Without lines to go by, messages and sizes are all that tells the paths through the code apart.
	isBlind := (!step.Target.hasCode || step.Target.function != nil) && len(step.Target.Pool) < mostBlind
	if isBlind && answer.Raised != nil {
		add(Many, gist(answer.Raised.Message))
	} else if isBlind && !answer.Unsteady && !step.Target.isUnsteady {
		add(Many, bits.Len(uint(generate.SizeOf(generate.Args{t.Result()}).Parts)))
	}
	if answer.Raised != nil {
		add(Ending, answer.Raised.Classes)
		return
	}
	t.Features = append(t.Features, Returns(step.Target))
	if step.sort != noneSort {
		add(Ending, "after changes: ", t.Script.Changes())
	}
	step.Target.isUnsteady = step.Target.isUnsteady || answer.Unsteady
	for _, fact := range answer.Facts {
		isTelling := fact.IsResult && fact.Form == plan.WholeForm || fact.IsArgument && !fact.IsIdle || fact.Form == "len(_)"
		if isTelling && !step.Target.isUnsteady {
			add(Ending, fact.IsResult, fact.Form, shapeOf(fact.Value))
		}
	}
	for i, arg := range step.Args {
		p := step.param(i)
		if p != nil && arg.Kind == syntax.Keyword {
			add(Ending, "with ", p.Name)
		}
		edge := e.edgeOf(bare(arg), step.Target)
		if p != nil && edge != "" {
			add(Edge, p.Name, edge)
		}
	}
}

// mostBlind bounds the pool that messages may fill, since one can repeat its input.
const mostBlind = 256

// gist returns the first letters of a message, without the quotes, digits and details that mostly repeat the input.
func gist(message string) string {
	const mostLetters = 40
	message = message[:strings.IndexAny(message+"'", "'\"`")]
	parts := strings.SplitN(message, ": ", 3)
	if len(parts) == 3 {
		message = parts[0] + parts[1]
	}
	letters := slices.DeleteFunc([]rune(message), func(r rune) bool { return !unicode.IsLetter(r) })
	return string(letters[:min(len(letters), mostLetters)])
}

// shapeOf tells apart a value's type, its sign, and whether it has no item, one or more.
func shapeOf(v value.Value) string {
	number, isNumber := value.Float(v)
	items, isSequence := value.Items(v)
	switch {
	case v == true || v == false:
		return value.Repr(v)
	case isNumber:
		return fmt.Sprint(sortOfData(v), number > 0, number < 0)
	case isSequence:
		return fmt.Sprint("items ", min(len(items), 2))
	}
	return fmt.Sprint(sortOfData(v), value.Truthy(v))
}

func (e *Engine) edgeOf(arg *syntax.Expr, t *Target) string {
	// Each member of an enum is a case of its own.
	if arg.Kind == syntax.Member {
		return arg.Text
	}
	if !isData(arg) {
		return ""
	}
	n, isInteger := arg.Value.(int64)
	items, isSequence := value.Items(arg.Value)
	number, _ := arg.Value.(float64)
	switch {
	case math.IsNaN(number), math.IsInf(number, 0), isInteger && (-1 <= n && n <= 1 || t.met[wordFeature(n)]),
		arg.Value == "", arg.Value == true, arg.Value == false:
		return value.Repr(arg.Value)
	case isSequence && len(items) <= 1:
		return fmt.Sprint(len(items), " items")
	}
	return ""
}

// wordFeature marks, among those that a target has met, a constant of its code.
func wordFeature(word value.Value) Feature { return feature(Edge, hashOf(value.Repr(word))) }
