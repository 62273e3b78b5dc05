package compiler_test

import (
	"bytes"
	"errors"
	"flag"
	"os"
	"path/filepath"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/zsdl-lang/zsdl/grammar/source"
	"github.com/zsdl-lang/zsdl/internal/checker"
	"github.com/zsdl-lang/zsdl/internal/compiler"
)

var update = flag.Bool("update", false, "rewrite testdata/*.zspec.json")

func compile(t *testing.T, result *checker.Result) string {
	t.Helper()
	if len(result.Diagnostics) > 0 {
		t.Fatal(result.Diagnostics)
	}
	var out bytes.Buffer
	if err := compiler.Compile(&out, result.Spec); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func TestCompileAndLoad(t *testing.T) {
	for _, name := range []string{"python", "c", "node"} {
		t.Run(name, func(t *testing.T) {
			path := filepath.Join("testdata", name+".zspec.zsdl")
			file, err := source.Read(path)
			if err != nil {
				t.Fatal(err)
			}
			checked := checker.Check(file, checker.Options{})
			got, golden := compile(t, checked), filepath.Join("testdata", compiler.OutputName(path))
			if *update {
				if err := os.WriteFile(golden, []byte(got), 0o644); err != nil {
					t.Fatal(err)
				}
			}
			want, _ := os.ReadFile(golden)
			if diff := cmp.Diff(string(want), got); diff != "" {
				t.Errorf("(-want +got):\n%s", diff)
			}

			loaded := checker.Check(source.New("any name", []byte(got)), checker.Options{Compiled: true})
			if diff := cmp.Diff(got, compile(t, loaded)); diff != "" {
				t.Errorf("loading and compiling again changed it:\n%s", diff)
			}
			if diff := cmp.Diff(checked.Spec.Library, loaded.Spec.Library); diff != "" {
				t.Errorf("the loaded library differs:\n%s", diff)
			}
		})
	}
}

type fullDisk struct{}

var errFull = errors.New("no space left")

func (fullDisk) Write([]byte) (int, error) { return 0, errFull }

func TestCompileReportsAFailedWrite(t *testing.T) {
	empty := checker.Check(source.New("t.zsdl", nil), checker.Options{})
	if err := compiler.Compile(fullDisk{}, empty.Spec); !errors.Is(err, errFull) {
		t.Errorf("got %v", err)
	}
}
