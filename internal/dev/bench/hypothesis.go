package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

func init() { benchmarks["hypothesis"] = besideHypothesis }

const propertyCases = 10_000

const propertySpec = `spec: property
version: ">=3"
backend: python_module(base64)
provenance: {derived_from: [RFC 4648]}

invariant round_trip:
  for_all: {data: bytes}
  cases: %d
  steps: assert b64decode(b64encode(data)) == data
`

const propertyTest = `from base64 import b64decode, b64encode
from hypothesis import given, settings, strategies

cases = 0

@settings(max_examples=%d, database=None, deadline=None, derandomize=True)
@given(strategies.binary())
def round_trip(data):
    global cases
    cases += 1
    assert b64decode(b64encode(data)) == data

round_trip()
print(cases)
`

// besideHypothesis runs one property as steps and under Hypothesis, for as many cases, on Debian's interpreter.
func besideHypothesis(b *bench) error {
	const interpreter = "/usr/bin/python3"
	for name, text := range map[string]string{"property.zspec.zsdl": propertySpec, "property.py": propertyTest} {
		if err := os.WriteFile(filepath.Join(b.scratch, name), fmt.Appendf(nil, text, propertyCases), 0o644); err != nil {
			return err
		}
	}
	hypothesis := func() (sample, error) {
		var out strings.Builder
		cmd := exec.Command(interpreter, "property.py")
		cmd.Dir, cmd.Stdout = b.scratch, &out
		cost, err := timeCommand(cmd)
		ran := strings.TrimSpace(out.String())
		if ran != fmt.Sprint(propertyCases) {
			return cost, fmt.Errorf("this needs Debian's python3-hypothesis, which ran %q of %d cases", ran, propertyCases)
		}
		return cost, err
	}
	steps := b.verifying(b.scratch, []string{"--python", interpreter, "property.zspec.zsdl"}, 1)
	costs, err := inTurns(3, steps.once, hypothesis)
	if err != nil {
		return err
	}
	steps.print(costs[0])
	printPeer(fmt.Sprintf("Hypothesis on the same property, %d cases each", propertyCases), costs[1].wall, costs[0].wall)
	return nil
}
