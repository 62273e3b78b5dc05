package projecttest

import (
	"flag"
	"fmt"
	"go/importer"
	"go/token"
	"go/types"
	"io"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/zsdl-lang/zsdl/internal/dev/testenv"
)

const module = "github.com/zsdl-lang/zsdl"

var update = flag.Bool("update", false, "add new exported names to testdata/api.txt")

// TestTheGoAPIOnlyGrowsOnPurpose holds the code to testdata/api.txt. Programs
// depend on each line there, so -update adds lines and never takes one away.
func TestTheGoAPIOnlyGrowsOnPurpose(t *testing.T) {
	const path = "testdata/api.txt"
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	promised := strings.FieldsFunc(string(text), func(r rune) bool { return r == '\n' || r == '\r' })
	exported := exportedAPI(t)
	if *update {
		promised = slices.Compact(slices.Sorted(slices.Values(slices.Concat(promised, exported))))
		testenv.WriteFile(t, path, strings.Join(promised, "\n")+"\n")
	}
	for _, line := range promised {
		if !slices.Contains(exported, line) {
			t.Errorf("programs may depend on this, and it is gone or changed: %s", line)
		}
	}
	for _, line := range exported {
		if !slices.Contains(promised, line) {
			t.Errorf("this is newly exported; if it must be, run this test with -update: %s", line)
		}
	}
}

func exportedAPI(t *testing.T) (lines []string) {
	exportFiles := map[string]string{}
	listing := testenv.Output(t, testenv.Root(), nil, "go", "list", "-export", "-deps", "-f",
		`{{if ne .Name "main"}}{{.ImportPath}} {{.Export}}{{end}}`, "./...")
	for line := range strings.Lines(listing) {
		path, file, _ := strings.Cut(strings.TrimSpace(line), " ")
		exportFiles[path] = file
	}
	packages := importer.ForCompiler(token.NewFileSet(), "gc", func(path string) (io.ReadCloser, error) { return os.Open(exportFiles[path]) })
	for path, file := range exportFiles {
		name, ours := strings.CutPrefix(path, module+"/")
		if !ours || file == "" || strings.Contains(name, "internal") {
			continue
		}
		pkg, err := packages.Import(path)
		if err != nil {
			t.Fatal(err)
		}
		for _, member := range pkg.Scope().Names() {
			if object := pkg.Scope().Lookup(member); object.Exported() {
				lines = append(lines, declarations(name+"."+member, object)...)
			}
		}
	}
	return lines
}

func declarations(name string, object types.Object) []string {
	if constant, ok := object.(*types.Const); ok {
		return []string{fmt.Sprintf("%s %s = %s", name, typeText(constant.Type()), constant.Val().ExactString())}
	}
	if _, isType := object.(*types.TypeName); !isType {
		return []string{name + " " + typeText(object.Type())}
	}
	record, isRecord := object.Type().Underlying().(*types.Struct)
	lines := []string{name + " struct"}
	if !isRecord {
		lines[0], record = name+" "+typeText(object.Type().Underlying()), types.NewStruct(nil, nil)
	}
	members := []types.Object{}
	for field := range record.Fields() {
		members = append(members, field)
	}
	for method := range types.NewMethodSet(types.NewPointer(object.Type())).Methods() {
		members = append(members, method.Obj())
	}
	for _, member := range members {
		if member.Exported() {
			lines = append(lines, name+"."+member.Name()+" "+typeText(member.Type()))
		}
	}
	return lines
}

// typeText leaves out the names of parameters, on which no caller depends.
func typeText(t types.Type) string {
	if signature, ok := t.(*types.Signature); ok {
		t = types.NewSignatureType(nil, nil, nil, unnamed(signature.Params()), unnamed(signature.Results()), signature.Variadic())
	}
	return types.TypeString(t, (*types.Package).Name)
}

func unnamed(tuple *types.Tuple) *types.Tuple {
	var variables []*types.Var
	for variable := range tuple.Variables() {
		variables = append(variables, types.NewParam(token.NoPos, nil, "", variable.Type()))
	}
	return types.NewTuple(variables...)
}
