package synth

import (
	"math/big"
	"slices"
	"strings"
	"unicode"

	"go.starlark.net/starlark"
	"go.starlark.net/syntax"

	"github.com/zsdl-lang/zsdl/internal/lang/generate"
	"github.com/zsdl-lang/zsdl/internal/lang/model"
	"github.com/zsdl-lang/zsdl/internal/search/synth/domain"
)

const mutantsPerTask = 400

// vocabulary is the literals of a model, less its markers' names.
type vocabulary struct {
	generate.Words
	texts []string
	// separators are the first few texts that are a mark or two.
	separators []string
	numbers    []starlark.Int
}

func vocabularyOf(m *model.Model) *vocabulary {
	const longestWord, mostSeparators = 24, 4
	words := &vocabulary{texts: []string{" "}, numbers: []starlark.Int{starlark.MakeInt(0)}}
	listed := map[any]bool{"": true}
	for _, marker := range m.Markers {
		listed[marker.Name] = true
	}
	syntax.Walk(m.Syntax, func(node syntax.Node) bool {
		literal, ok := node.(*syntax.Literal)
		if !ok || listed[literal.Value] {
			return true
		}
		listed[literal.Value] = true
		words.Add(literal.Value)
		switch v := literal.Value.(type) {
		case string:
			if len(v) <= 2 && len(words.separators) < mostSeparators && !strings.ContainsFunc(v, isAlphanumeric) {
				words.separators = append(words.separators, v)
			}
			if len(v) <= longestWord {
				words.texts = append(words.texts, v)
			}
		case *big.Int:
			words.numbers = append(words.numbers, starlark.MakeBigInt(v))
		case int64:
			if words.numbers = append(words.numbers, starlark.MakeInt64(v)); v < 256 {
				words.texts = append(words.texts, string([]byte{byte(v)}))
			}
		}
		return true
	})
	return words
}

func isAlphanumeric(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

func pick[T any](w *worker, from []T) T { return from[w.random.IntN(len(from))] }

// mutate tries random edits and crossings of the corpus.
func (w *worker) mutate() {
	for len(w.Domain.Params) > 0 && !w.overBudget(mutantsPerTask) {
		if len(w.valid) > 0 && w.random.IntN(3) == 0 {
			w.join()
			continue
		}
		if len(w.nearby) > 0 && len(w.fragments) > 0 && w.random.IntN(3) == 0 {
			w.embellish(pick(w, w.nearby))
			continue
		}
		in := w.anyInput()
		// Long inputs are slow, and seldom tell more.
		roomy := in.Size() + 4<<w.random.IntN(3)
		for range 1 << w.random.IntN(3) {
			in = w.edit(in)
		}
		if in.Size() <= roomy || w.random.IntN(4) == 0 {
			w.try(in, anywhere)
		}
	}
	w.found.runs = max(w.found.runs, mutantsPerTask-w.found.steps/stepsPerRun)
}

func (w *worker) anyInput() domain.Input {
	if len(w.nearby) > 0 && w.random.IntN(3) == 0 {
		return pick(w, w.nearby)
	}
	if len(w.frontier) > 0 && w.random.IntN(3) == 0 {
		return pick(w, w.frontier).input
	}
	entries := w.corpus[pick(w, []tier{newBranch, newBranch, newContext, newContext, newCount})]
	if len(entries) == 0 {
		entries = w.corpus[newBranch]
	}
	if len(entries) == 0 {
		return w.Domain.Simplest()
	}
	return entries[w.shorterOf(entries, w.random)].input
}

func (w *worker) edit(in domain.Input) domain.Input {
	arg := w.random.IntN(len(w.Domain.Params))
	param, items := w.Domain.Params[arg], in[arg]
	if !param.IsText() || w.Domain.Constrained && w.random.IntN(2) == 0 {
		return w.mutated(w.Domain.Fit(in), w.anyInput())
	}
	if param.IsList && (len(items) == 0 || w.random.IntN(2) == 0) {
		fresh := []domain.Item{w.editItem(arg, param.Simplest())}
		return in.WithItems(arg, editSequence(w, items, w.anyInput()[arg], fresh, param.MaxItems))
	}
	place := domain.Place{Arg: arg, Item: w.random.IntN(len(items))}
	return in.With(place, w.editItem(arg, in.At(place)))
}

func (w *worker) editItem(arg int, item domain.Item) domain.Item {
	param, other := w.Domain.Params[arg], item
	if others := w.anyInput()[arg]; len(others) > 0 {
		other = pick(w, others)
	}
	switch w.random.IntN(8) {
	case 0:
		return domain.Item{Text: w.swapWord(item.Text)}
	case 1:
		return domain.Item{Text: w.crossOver(item.Text, other.Text)}
	}
	return domain.Item{Text: string(editSequence(w, []byte(item.Text), []byte(other.Text), []byte(w.word()), param.MaxLen))}
}

// crossOver ends a text as another does, from some bytes on that both have, which are often the start of a record.
func (w *worker) crossOver(text, other string) string {
	const tries, longestShared = 8, 4
	for range min(tries, len(other)) {
		tail := other[w.random.IntN(len(other)):]
		shared, start := tail[:min(len(tail), 1+w.random.IntN(longestShared))], w.random.IntN(len(text)+1)
		if at := strings.Index(text[start:], shared); at >= 0 {
			return text[:start+at] + tail
		}
	}
	return text + other
}

// swapWord replaces one of the model's literals, where the text has it, with another.
func (w *worker) swapWord(text string) string {
	const tries = 40
	start := w.random.IntN(len(text) + 1)
	for range tries {
		if before, after, found := strings.Cut(text[start:], pick(w, w.words.texts)); found {
			return text[:start] + before + pick(w, w.words.texts) + after
		}
		start = w.random.IntN(start + 1)
	}
	return text + pick(w, w.words.texts)
}

// word returns a literal of the model, one byte of one, a number, or any byte.
func (w *worker) word() string {
	word := pick(w, w.words.texts)
	switch w.random.IntN(8) {
	case 0:
		return string([]byte{byte(w.random.IntN(256))})
	case 1:
		return string([]byte{byte(' ' + w.random.IntN('~'-' '+1))})
	case 2:
		return string([]byte{pick(w, []byte(word))})
	case 3:
		return strings.TrimPrefix(w.nearNumber().String(), "-")
	}
	return word
}

func (w *worker) nearNumber() starlark.Int {
	return pick(w, w.words.numbers).Add(starlark.MakeInt(w.random.IntN(3) - 1))
}

// editSequence makes one edit to a text or a list, with a part of other or
// with fresh as new material.
func editSequence[T any](w *worker, items, other, fresh []T, most int) []T {
	stretch := func(of []T) (start, end int) {
		start = w.random.IntN(len(of) + 1)
		return start, start + min(len(of)-start, 1+w.random.IntN(1<<w.random.IntN(5)))
	}
	start, end := stretch(items)
	from, to := stretch(other)
	switch w.random.IntN(11) {
	case 0:
		return slices.Concat(items[:start], items[end:])
	case 1:
		return slices.Concat(items[:start], fresh, items[start:])
	case 2:
		return slices.Concat(items[:start], fresh, items[min(start+1, len(items)):])
	case 3:
		return slices.Concat(items, fresh)
	case 4:
		return slices.Concat(items[:start], other[from:])
	case 5:
		return slices.Concat(items[:start], other[from:to], items[start:])
	case 6:
		return slices.Concat(items[:start], other[from:to], items[end:])
	case 7:
		return slices.Concat(items[:start], other, items[end:])
	case 8:
		return slices.Concat(items[:end], items[start:])
	case 9:
		return slices.Concat(items[:start], fresh, items[end:])
	}
	room := max(most-len(items), 0) / max(end-start, 1)
	if w.random.IntN(16) > 0 {
		room = min(room, 1<<w.random.IntN(7))
	}
	return slices.Concat(items[:start], slices.Repeat(items[start:end], room-w.random.IntN(room+1)/2), items[start:])
}

// mutated makes one of the shared generator's edits.
func (w *worker) mutated(in, other domain.Input) domain.Input {
	edited, err := w.Domain.FromValues(w.generator.Mutate(w.Domain.Values(in), w.Domain.Values(other)))
	if err != nil || w.Domain.IsUnwieldy(edited) {
		return in
	}
	return edited
}
