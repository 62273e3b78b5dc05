package main

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/zsdl-lang/zsdl/grammar/source"
	"github.com/zsdl-lang/zsdl/internal/checker"
	"github.com/zsdl-lang/zsdl/internal/compiler"
	"github.com/zsdl-lang/zsdl/internal/lang/codes"
	"github.com/zsdl-lang/zsdl/internal/lang/kinds"
	"github.com/zsdl-lang/zsdl/internal/lang/manual"
	"github.com/zsdl-lang/zsdl/internal/runtime"
)

func TestFilesAreCurrent(t *testing.T) {
	for name, generate := range generators {
		if written, err := os.ReadFile(filepath.Join(docs, name)); err != nil || string(written) != generate() {
			t.Errorf("docs/%s is stale; run `make generate`", name)
		}
	}
}

func check(text string) *checker.Result {
	return checker.Check(source.New("example.zspec.zsdl", []byte(text)), checker.Options{})
}

func TestExampleOfEachKindPasses(t *testing.T) {
	var jobs []runtime.Job
	for _, kind := range kinds.All {
		result := check(manual.Example(kind))
		if len(result.Diagnostics) > 0 {
			t.Errorf("%s: %v", kind.Name, result.Diagnostics)
		}
		jobs = append(jobs, runtime.Job{Spec: result.Spec})
	}
	results, err := runtime.Run(t.Context(), jobs, runtime.Options{})
	if err != nil {
		t.Fatal(err)
	}
	for i, kind := range kinds.All {
		if got := results[i]; got.Err != nil || len(got.Results) != 1 || got.Results[0].Status != runtime.Pass {
			t.Errorf("%s: %v %+v", kind.Name, got.Err, got.Results)
		}
	}
}

// validator returns a function that compiles a spec and holds it to the schema.
func validator(t *testing.T) func(text string) error {
	schema, err := jsonschema.NewCompiler().Compile(filepath.Join(docs, "zspec.schema.json"))
	if err != nil {
		t.Fatal(err)
	}
	return func(text string) error {
		var compiled bytes.Buffer
		if err := compiler.Compile(&compiled, check(text).Spec); err != nil {
			t.Fatal(err)
		}
		document, err := jsonschema.UnmarshalJSON(&compiled)
		if err != nil {
			t.Fatal(err)
		}
		return schema.Validate(document)
	}
}

// TestSchemaAgreesWithTheChecker drops each line of each kind's example, and
// sets each field to null, to its example and to values of other shapes.
func TestSchemaAgreesWithTheChecker(t *testing.T) {
	validate := validator(t)
	refused := 0
	for _, kind := range kinds.All {
		example := manual.Example(kind)
		variants := []string{example}
		for _, field := range kind.Fields {
			without := example
			for line := range strings.Lines(example) {
				if strings.HasPrefix(line, "  "+field.Name+": ") {
					without = strings.Replace(example, line, "", 1)
				}
			}
			variants = append(variants, without)
			for _, v := range []string{"null", field.Example, "[[1.5]]", "true"} {
				variants = append(variants, without+"  "+field.Name+": "+v+"\n")
			}
		}
		for _, text := range variants {
			if err := validate(text); err != nil {
				if refused++; !check(text).HasErrors() {
					t.Errorf("the schema refuses what the checker accepts:\n%s%v", text, err)
				}
			}
		}
	}
	if refused < len(kinds.All) {
		t.Errorf("the schema refused only %d specs", refused)
	}
}

func TestSchemaRefusesWrongShapes(t *testing.T) {
	validate := validator(t)
	for _, code := range []*codes.Code{codes.UnknownKind, codes.MissingField, codes.WrongType, codes.UnknownChoice} {
		if validate(code.Bad) == nil || validate(code.Good) != nil {
			t.Errorf("the schema does not tell the examples of %s apart", code.Name)
		}
	}
}
