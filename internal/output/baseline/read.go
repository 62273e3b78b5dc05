// Package baseline compares a run with the results of an earlier one.
package baseline

import (
	"fmt"

	"github.com/zsdl-lang/zsdl/grammar"
	"github.com/zsdl-lang/zsdl/grammar/source"
	"github.com/zsdl-lang/zsdl/internal/lang/value"
	"github.com/zsdl-lang/zsdl/runtime"
)

// Baseline is the results of an earlier run.
type Baseline struct {
	// order holds each key once, as the file has them.
	order []key
	// statuses has Pass, Fail or Skip.
	statuses map[key]runtime.Status
}

// key names a result. The Theseus `--json-out` names no spec.
type key struct {
	spec, implementation, id string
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
	r := reader{file, &Baseline{statuses: map[key]runtime.Status{}}}
	if root.Kind == grammar.SequenceNode {
		return r.baseline, r.results(root, "")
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
		if err := r.results(results, text(entry, "canonical_name")); err != nil {
			return nil, err
		}
	}
	return r.baseline, nil
}

type reader struct {
	file     *source.File
	baseline *Baseline
}

func (r reader) results(list *grammar.Node, specName string) error {
	for _, entry := range list.Items {
		id, isText := get(entry, "id").(string)
		passed, isBool := get(entry, "passed").(bool)
		if !isText {
			return r.mistake(entry, "this result has no `id` of text")
		}
		if !isBool {
			return r.mistake(entry, "this result has no `passed` of true or false")
		}
		k := key{specName, text(entry, "implementation"), id}
		if k.spec == "" {
			k.spec = text(entry, "spec")
		}
		status := runtime.Pass
		if !passed {
			status = runtime.Fail
		} else if text(entry, "skip_reason") != "" || text(entry, "status") == string(runtime.Skip) {
			status = runtime.Skip
		}
		r.baseline.add(k, status)
	}
	return nil
}

// add lets a failure stand where an id repeats, so that no run regresses
// against its own results.
func (b *Baseline) add(k key, status runtime.Status) {
	earlier, repeats := b.statuses[k]
	if !repeats {
		b.order = append(b.order, k)
	}
	if earlier != runtime.Fail {
		b.statuses[k] = status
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
