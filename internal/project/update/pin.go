package update

import (
	"errors"
	"fmt"
	"slices"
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
	pinned := withProvenance(file, spec.OracleVersionKey, pair)
	if pinned == nil || pinned.OracleVersion() != version {
		return "", fmt.Errorf("cannot pin the oracle's version in %s; add `%s` to its `provenance`", file.Name, pair)
	}
	return pinned.File.Text, nil
}

// CreditCommand returns a spec's file with one more command under `calls_from` in its `provenance`.
func CreditCommand(s *spec.Spec, file *source.File, command string) (*source.File, error) {
	commands := s.CallsFrom()
	if slices.Contains(commands, command) {
		return file, nil
	}
	commands = append(commands, command)
	var quoted []string
	for _, text := range commands {
		quoted = append(quoted, value.Source(text))
	}
	pair := spec.CallsFromKey + ": [" + strings.Join(quoted, ", ") + "]"
	credited := withProvenance(file, spec.CallsFromKey, pair)
	if credited == nil || !slices.Equal(credited.CallsFrom(), commands) {
		return nil, fmt.Errorf("cannot say in %s where its rows came from; add `%s` to its `provenance`", file.Name, pair)
	}
	return credited.File, nil
}

// withProvenance returns the spec with one pair of its `provenance` set, or nil if that would change anything else.
func withProvenance(file *source.File, key, pair string) *spec.Spec {
	var edits []source.Edit
	for _, block := range grammar.Parse(file).Blocks {
		if block.Key.Text == "provenance" && block.Value.Kind == grammar.MappingNode {
			edits = []source.Edit{setPair(file, block.Value, key, pair)}
		}
	}
	edited, err := rewrite.Apply(rewrite.Spec, file, edits)
	if err != nil {
		return nil
	}
	// Only the header matters here, so the corpora are not read again.
	options := checker.Options{ReadFile: func(string) (*source.File, error) { return nil, errors.ErrUnsupported }}
	return checker.Check(edited, options).Spec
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
