package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

func init() { benchmarks["pytest"] = besidePytest }

// besidePytest runs the same checks as steps, as plain calls and under pytest, on Debian's interpreter.
func besidePytest(b *bench) error {
	const interpreter, files, checksEach = "/usr/bin/python3", 200, 20
	for file := range files {
		header := fmt.Sprintf("spec: s%d\nversion: \">=3\"\nbackend: python_module(math)\nprovenance: {derived_from: [arithmetic]}\n", file)
		steps, calls, tests := header, header, "from math import gcd\n"
		for check := range checksEach {
			n := file*checksEach + check + 1
			call := fmt.Sprintf("gcd(%d, %d)", 6*n, 35*n)
			steps += fmt.Sprintf("\ninvariant c%d:\n  steps: |\n    divisor = %s\n    assert divisor == %d\n", check, call, n)
			calls += fmt.Sprintf("\ninvariant c%d:\n  call: %s\n  eq: %d\n", check, call, n)
			tests += fmt.Sprintf("\n\ndef test_c%d():\n    divisor = %s\n    assert divisor == %d\n", check, call, n)
		}
		for name, text := range map[string]string{"steps/s%d.zspec.zsdl": steps, "calls/s%d.zspec.zsdl": calls, "tests/test_s%d.py": tests} {
			path := filepath.Join(b.scratch, fmt.Sprintf(name, file))
			if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
				return err
			}
			if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
				return err
			}
		}
	}
	pytest := func() (sample, error) {
		var out strings.Builder
		cmd := exec.Command(interpreter, "-m", "pytest", "-q", "tests")
		cmd.Dir, cmd.Stdout = b.scratch, &out
		cost, err := timeCommand(cmd)
		if err == nil && !strings.Contains(out.String(), fmt.Sprint(files*checksEach, " passed")) {
			err = fmt.Errorf("pytest did not pass every check: %s", &out)
		}
		return cost, err
	}
	if _, err := pytest(); err != nil { // This also fills its cache of rewritten tests.
		return fmt.Errorf("this needs Debian's python3-pytest: %w", err)
	}
	steps := b.verifying(b.scratch, []string{"--python", interpreter, "steps"}, files*checksEach)
	calls := b.verifying(b.scratch, []string{"--python", interpreter, "calls"}, files*checksEach)
	costs, err := inTurns(5, steps.once, calls.once, pytest)
	if err != nil {
		return err
	}
	steps.print(costs[0])
	printPeer("pytest on the same checks, beside those steps", costs[2].wall, costs[0].wall)
	calls.print(costs[1])
	printPeer("pytest, beside those plain calls", costs[2].wall, costs[1].wall)
	return nil
}
