package update

import (
	"fmt"
	"slices"

	"github.com/zsdl-lang/zsdl/grammar"
	"github.com/zsdl-lang/zsdl/grammar/source"
	"github.com/zsdl-lang/zsdl/internal/lang/rewrite"
	"github.com/zsdl-lang/zsdl/internal/lang/spec"
)

// AddImplementation returns a spec's file with a library among its `implementations`, unless it is there already.
// written is the library's backend as a header spells it.
func AddImplementation(s *spec.Spec, library spec.Library, written string) (*source.File, error) {
	isIt := func(other spec.Library) bool { return other.Backend == library.Backend && other.Name == library.Name }
	if slices.ContainsFunc(s.Implementations, isIt) {
		return s.File, nil
	}
	if slices.Contains(spec.Labels(s), library.Label) {
		const format = "in %s, `%s` is another library; add %s to its `implementations`, and give that name"
		return nil, fmt.Errorf(format, s.File.Name, library.Label, written)
	}
	for _, block := range grammar.Parse(s.File).Blocks {
		if block.Key.Text == "implementations" && block.Value.Kind == grammar.MappingNode {
			pair := fmt.Sprintf("%s: {backend: %q}", library.Label, library.Backend.Name+"("+library.Name+")")
			return rewrite.Apply(rewrite.Spec, s.File, []source.Edit{setPair(s.File, block.Value, library.Label, pair)})
		}
	}
	file, _, err := rewrite.Append(s.File, fmt.Sprintf("implementations:\n  %s:\n    backend: %s\n", library.Label, written))
	return file, err
}
