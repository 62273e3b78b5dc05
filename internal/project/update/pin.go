package update

import (
	"errors"
	"fmt"
	"strings"

	"github.com/zsdl-lang/zsdl/grammar"
	"github.com/zsdl-lang/zsdl/grammar/source"
	"github.com/zsdl-lang/zsdl/internal/checker"
	"github.com/zsdl-lang/zsdl/internal/lang/rewrite"
	"github.com/zsdl-lang/zsdl/internal/lang/spec"
	"github.com/zsdl-lang/zsdl/internal/lang/value"
)

// Pin returns a spec's text with the oracle's version in its `provenance`.
func Pin(file *source.File, version string) (string, error) {
	pair := spec.OracleVersionKey + ": " + value.Source(version)
	var edits []source.Edit
	for _, block := range grammar.Parse(file).Blocks {
		if block.Key.Text == "provenance" && block.Value.Kind == grammar.MappingNode {
			edits = []source.Edit{setPair(file, block.Value, spec.OracleVersionKey, pair)}
		}
	}
	pinned, err := rewrite.Apply(rewrite.Spec, file, edits)
	// Only the header matters here, so the corpora are not read again.
	options := checker.Options{ReadFile: func(string) (*source.File, error) { return nil, errors.ErrUnsupported }}
	if err != nil || checker.Check(pinned, options).Spec.OracleVersion() != version {
		return "", fmt.Errorf("cannot pin the oracle's version in %s; add `%s` to its `provenance`", file.Name, pair)
	}
	return pinned.Text, nil
}

func setPair(file *source.File, mapping *grammar.Node, key, pair string) source.Edit {
	for _, old := range mapping.Pairs {
		if old.Key.Text == key {
			return source.Edit{Span: source.Span{Start: old.Key.Span.Start, End: old.Value.Span.End}, Text: pair}
		}
	}
	switch {
	case mapping.Style == grammar.BlockStyle:
		indent := strings.Repeat(" ", file.Position(mapping.Span.Start).Column-1)
		return insertion(mapping.Span.Start, pair+file.Newline()+indent)
	case len(mapping.Pairs) > 0:
		pair += ", "
	}
	return insertion(mapping.Span.Start+len("{"), pair)
}
