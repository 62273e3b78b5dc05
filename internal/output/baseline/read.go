// Package baseline compares a run with the results of an earlier one.
package baseline

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/zsdl-lang/zsdl/grammar"
	"github.com/zsdl-lang/zsdl/grammar/source"
	"github.com/zsdl-lang/zsdl/internal/lang/value"
	"github.com/zsdl-lang/zsdl/internal/runtime"
)

// Baseline is the results of an earlier run.
type Baseline struct {
	// order holds each key once, as the file has them.
	order   []key
	results map[key]result
	// paths has the files of the specs of each name, and expected those of the run to come.
	paths, expected map[string][]string
}

// key names a result. The Theseus `--json-out` names no spec, and older ones of ours no path.
type key struct {
	spec, path, implementation, id string
}

const shapes = "a baseline is what `zsdl verify --json-out` or `zsdl verify-all` wrote"

// Parse reads either shape of report, as we or the Theseus tools write it. The
// error is a source.Diagnostic.
func Parse(file *source.File) (*Baseline, error) {
	if problem := file.Problem(); problem != nil {
		return nil, *problem
	}
	root, problem := grammar.ParseJSON(file, source.Span{End: len(file.Text)})
	if problem != nil {
		problem.Message += "; " + shapes
		return nil, *problem
	}
	r := reader{file, &Baseline{results: map[key]result{}, paths: map[string][]string{}, expected: map[string][]string{}}}
	if root.Kind == grammar.SequenceNode {
		return r.baseline, r.results(root, "", "")
	}
	specs := member(root, "specs")
	if specs == nil || specs.Kind != grammar.SequenceNode {
		return nil, r.mistake(root, "this is neither a list of results nor an object with a list `specs`")
	}
	for _, entry := range specs.Items {
		results := member(entry, "invariants")
		if results == nil || results.Kind != grammar.SequenceNode {
			return nil, r.mistake(entry, "this spec has no list `invariants`")
		}
		if err := r.results(results, text(entry, "canonical_name"), text(entry, "spec")); err != nil {
			return nil, err
		}
	}
	return r.baseline, nil
}

type reader struct {
	file     *source.File
	baseline *Baseline
}

func (r reader) results(list *grammar.Node, specName, path string) error {
	for _, entry := range list.Items {
		id, isText := get(entry, "id").(string)
		passed, isBool := get(entry, "passed").(bool)
		if !isText {
			return r.mistake(entry, "this result has no `id` of text")
		}
		if !isBool {
			return r.mistake(entry, "this result has no `passed` of true or false")
		}
		k := key{cmp.Or(specName, text(entry, "spec")), cmp.Or(text(entry, "path"), path), text(entry, "implementation"), id}
		earlier := result{status: runtime.Pass}
		if !passed {
			earlier = readFailure(entry)
		} else if text(entry, "skip_reason") != "" || text(entry, "status") == string(runtime.Skip) {
			earlier.status = runtime.Skip
		}
		r.baseline.add(k, earlier)
	}
	return nil
}

// add records a result. If an id repeats, a failure wins, so that a run never regresses against its own results.
func (b *Baseline) add(k key, r result) {
	earlier, repeats := b.results[k]
	if !repeats {
		b.order = append(b.order, k)
	}
	if earlier.status != runtime.Fail || r.crashed {
		b.results[k] = r
	}
	if !slices.Contains(b.paths[k.spec], k.path) {
		b.paths[k.spec] = append(b.paths[k.spec], k.path)
	}
}

func (r reader) mistake(node *grammar.Node, what string) error {
	span := node.Span
	span.End = max(span.Start, min(span.End, r.file.Line(r.file.LineAt(span.Start)).End))
	return source.Diagnostic{File: r.file, Span: span, Severity: source.Error, Message: fmt.Sprintf("%s; %s", what, shapes)}
}

func member(object *grammar.Node, name string) *grammar.Node {
	for _, pair := range object.Pairs {
		if pair.Key.Text == name {
			return pair.Value
		}
	}
	return nil
}

func get(object *grammar.Node, name string) value.Value {
	if node := member(object, name); node != nil {
		return value.FromNode(node).JSON
	}
	return nil
}

func text(object *grammar.Node, name string) string {
	text, _ := get(object, name).(string)
	return text
}
