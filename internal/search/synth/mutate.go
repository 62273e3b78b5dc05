package synth

import (
	"strings"
	"unicode"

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
}

func vocabularyOf(m *model.Model) *vocabulary {
	const longestWord, mostSeparators = 24, 4
	words := &vocabulary{texts: []string{" "}}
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
		case int64:
			// A small number may be the code of a character.
			if v < 256 {
				words.texts = append(words.texts, string([]byte{byte(v)}))
				words.Add(string(rune(v)))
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
			in = w.mutated(w.Domain.Fit(in), w.anyInput())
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

// word returns a literal of the model, or now and then one byte of one.
func (w *worker) word() string {
	word := pick(w, w.words.texts)
	if w.random.IntN(8) == 0 {
		return string([]byte{pick(w, []byte(word))})
	}
	return word
}

// mutated makes one of the shared generator's edits.
func (w *worker) mutated(in, other domain.Input) domain.Input {
	edited, err := w.Domain.FromValues(w.generator.Mutate(w.Domain.Values(in), w.Domain.Values(other)))
	if err != nil || w.Domain.IsUnwieldy(edited) {
		return in
	}
	return edited
}
