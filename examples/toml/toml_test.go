// Package toml tests that the synthesized cases find real defects in real parsers.
package toml

import (
	"slices"
	"strings"
	"testing"

	"github.com/zsdl-lang/zsdl/checker"
	"github.com/zsdl-lang/zsdl/grammar/source"
	"github.com/zsdl-lang/zsdl/internal/dev/spectest"
	"github.com/zsdl-lang/zsdl/internal/dev/testenv"
	"github.com/zsdl-lang/zsdl/internal/runtime"
)

func TestTheCasesFindKnownDefects(t *testing.T) {
	testenv.NodeProject(t)
	testenv.Tool(t, "tomlv")
	testenv.Tool(t, "tomll")
	file, err := source.Read("toml.zspec.zsdl")
	if err != nil {
		t.Fatal(err)
	}
	spec := checker.Check(file, checker.Options{}).Spec
	for _, inv := range spec.Invariants {
		if origin := inv.Text("source"); origin != "zsdl synth" && !strings.HasPrefix(origin, "marker ") {
			t.Errorf("%s was not synthesized", inv.ID)
		}
	}

	for parser, defects := range map[string][]string{
		"smol-toml":  {"array_header.one_closing_bracket"},
		"burntsushi": {"redefine.dotted_through_inline_table", "redefine.header_of_dotted_table"},
		"tomllib":    nil,
		"pelletier":  nil,
	} {
		t.Run(parser, func(t *testing.T) {
			t.Parallel()
			ran := spectest.Run(t, runtime.Job{Spec: spec, Implementation: parser})
			if ran.Err != nil {
				t.Fatal(ran.Err)
			}
			var failed []string
			setApart := map[string]int{}
			for _, result := range ran.Results {
				if setApart[result.Difference]++; result.Status != runtime.Pass {
					failed = append(failed, strings.TrimPrefix(result.Invariant.Text("source"), "marker "))
				}
			}
			for _, marker := range defects {
				if !slices.Contains(failed, marker) {
					t.Errorf("no case of %s failed", marker)
				}
			}
			// A broken binding would fail whole kinds of case.
			if len(failed) > len(ran.Results)/10 {
				t.Errorf("%d of %d cases failed", len(failed), len(ran.Results))
			}
			if readsTOML10 := parser == "tomllib"; (setApart[runtime.OtherVersion] > 0) != readsTOML10 || setApart[runtime.Unspecified] == 0 {
				t.Errorf("set apart: %v", setApart)
			}
		})
	}
}
