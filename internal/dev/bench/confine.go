package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
)

func init() { benchmarks["confine"] = costOfConfinement }

// A command is the worst case, since each input starts a confined process.
const echoSpec = `spec: echo
version: N/A
backend: cli(echo)
implementations: {same: {backend: cli(echo)}}
provenance: {derived_from: [generated]}
functions:
  say: {params: {text: {type: str, max_len: 32, alphabet: abcdefgh}}}
`

// costOfConfinement runs each search with and without --unconfined.
func costOfConfinement(b *bench) error {
	interpreter, err := python("json")
	if err != nil {
		return err
	}
	files := map[string][]byte{"length.zspec.zsdl": []byte(lengthSpec), "cases.jsonl": lengthCases(10), "echo.zspec.zsdl": []byte(echoSpec)}
	for name, content := range files {
		if err := os.WriteFile(filepath.Join(b.scratch, name), content, 0o644); err != nil {
			return err
		}
	}
	for _, search := range []struct {
		label string
		args  []string
	}{
		{"corpus diff of 30,000 inputs on C, Python and Node", []string{"corpus", "diff", "length.zspec.zsdl", "--inputs", "30000"}},
		{"corpus diff of 1,500 inputs on two commands", []string{"corpus", "diff", "echo.zspec.zsdl", "--inputs", "1500"}},
		{"draft of shlex.split", []string{"draft", "python_module(shlex)", "--function", "split", "--dry-run"}},
	} {
		with := func(flags ...string) side {
			return func() (sample, error) {
				cmd := exec.Command(b.binary("zsdl"), slices.Concat(search.args, flags, []string{"--python", interpreter})...)
				cmd.Dir = b.scratch
				return timeCommand(cmd)
			}
		}
		costs, err := inTurns(7, with(), with("--unconfined"))
		if err != nil {
			return err
		}
		confined, free := costs[0], costs[1]
		printRow(search.label, "%-10s unconfined %-10s %.2f times as long, with %.2f times the CPU time",
			rounded(confined.wall), rounded(free.wall), confined.wall.Seconds()/free.wall.Seconds(), confined.cpu.Seconds()/free.cpu.Seconds())
	}
	return nil
}
