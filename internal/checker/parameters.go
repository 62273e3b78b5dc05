package checker

import (
	"strconv"

	"github.com/zsdl-lang/zsdl/grammar"
	"github.com/zsdl-lang/zsdl/grammar/source"
	"github.com/zsdl-lang/zsdl/internal/lang/codes"
	"github.com/zsdl-lang/zsdl/internal/lang/outcome"
	"github.com/zsdl-lang/zsdl/internal/lang/spec"
	"github.com/zsdl-lang/zsdl/internal/lang/types"
	"github.com/zsdl-lang/zsdl/internal/lang/value"
)

// parameterTypes warns of parameter types that a search could not generate values for. It must run after the invariants
// are expanded.
func (c *checker) parameterTypes(blocks []*block) {
	if len(spec.Functions(c.spec)) == 0 {
		return
	}
	problems := outcome.TypeProblems(c.spec, c.stream.functions)
	if len(problems) == 0 {
		return
	}
	for _, function := range c.section(blocks, "functions").members() {
		for _, problem := range problems[function.name] {
			if problem.Path[0] == "types" {
				c.report(typeDiagnostic(codes.BadParameterType, c.section(blocks, "types"), problem.Path[1:], problem))
			} else {
				c.report(typeDiagnostic(codes.BadParameterType, function, problem.Path, problem))
			}
		}
	}
}

func (c *checker) section(blocks []*block, name string) entry {
	b := blocks[c.blockIndex[name]]
	return pairEntry(c.file, grammar.Pair{Key: b.Key, Value: b.Value})
}

// typeDiagnostic positions a problem by following path from e, as far as the spec has that path.
func typeDiagnostic(code *codes.Code, e entry, path []string, problem types.Problem) source.Diagnostic {
	for _, step := range path {
		next := e.members().find(step)
		for i, item := range e.items() {
			if record, _ := item.value.(*value.Map); strconv.Itoa(i) == step || record.Text("name") == step {
				next = &item
			}
		}
		if next == nil {
			break
		}
		e = *next
	}
	at := e.place()
	switch {
	case problem.IsKey:
		at = e.keyPlace()
	case problem.InText != nil:
		at = e.inText(problem.InText.Span.Start, problem.InText.Span.End)
	}
	d := diagnostic(code, at, "%s", problem.Message)
	if problem.Meant != "" {
		d.Fix = renameFix(at, problem.Written, problem.Meant)
	}
	return d
}
