package main

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
)

func init() { benchmarks["corpus"] = differentialCorpus }

// The three libraries agree, so every input of a search is generated and compared.
const lengthSpec = `spec: length
version: N/A
backend: ctypes(c)
implementations:
  python: {backend: python_module(builtins), functions: {strlen: len}}
  node: {backend: node(buffer), functions: {strlen: Buffer.byteLength}}
provenance: {derived_from: [generated]}
functions:
  strlen: {params: {text: {type: str, max_len: 32, alphabet: "abcdefghijklmnopqrstuvwxyz0123456789 "}}}

table length: {kind: outcome, function: strlen, rows_from: cases.jsonl}
`

// bareReplay is the least that a replay can do: no checking, isolation or report.
const bareReplay = `import json, sys
for line in open(sys.argv[1]):
    case = json.loads(line)
    assert len(case["text"]) == case["expected"]`

// differentialCorpus measures replay on each backend, recording and generation.
func differentialCorpus(b *bench) error {
	spec, cases := filepath.Join(b.scratch, "length.zspec.zsdl"), filepath.Join(b.scratch, "cases.jsonl")
	if err := os.WriteFile(spec, []byte(lengthSpec), 0o644); err != nil {
		return err
	}
	interpreter, err := python("json")
	if err != nil {
		return err
	}
	report := func(label string, count int, cost sample) {
		printRow(fmt.Sprintf("%s, %d cases", label, count), "%-10s %-8s %.0f cases a second, %d bytes a case",
			rounded(cost.wall), megabytes(cost.memory), float64(count)/cost.wall.Seconds(), cost.memory/int64(count))
	}
	measure := func(label string, count int, program string, args ...string) error {
		cost, err := median(3, running(program, args...))
		if err == nil {
			report(label, count, cost)
		}
		return err
	}
	zsdl := b.binary("zsdl")
	onPython := []string{zsdl, "verify", spec, "--python", interpreter, "--impl", "python"}
	for _, run := range []struct {
		label string
		count int
		args  []string
	}{
		{"replay on Python", 400_000, onPython},
		{"a bare Python loop over the file", 400_000, []string{interpreter, "-c", bareReplay, cases}},
		{"replay on Python, with every result kept for a report", 100_000, append(onPython, "--json-out", os.DevNull)},
		{"replay on Node", 100_000, []string{zsdl, "verify", spec, "--impl", "node"}},
		{"replay on C", 100_000, []string{zsdl, "verify", spec}},
	} {
		if err := os.WriteFile(cases, lengthCases(run.count), 0o644); err != nil {
			return err
		}
		if err := measure(run.label, run.count, run.args[0], run.args[1:]...); err != nil {
			return err
		}
	}

	const recorded = 100_000
	cost, err := median(3, func() (sample, error) {
		unanswered := regexp.MustCompile(`, "expected".*}`).ReplaceAll(lengthCases(recorded), []byte("}"))
		if err := os.WriteFile(cases, unanswered, 0o644); err != nil {
			return sample{}, err
		}
		return running(zsdl, "corpus", "record", spec)()
	})
	if err != nil {
		return err
	}
	report("corpus record on C", recorded, cost)

	const inputs = 100_000
	if err := os.WriteFile(cases, lengthCases(10), 0o644); err != nil {
		return err
	}
	return measure("generation, each asked of C, Python and Node", inputs, zsdl, "corpus", "diff", spec,
		"--python", interpreter, "--inputs", fmt.Sprint(inputs), "--time", "3600")
}

func lengthCases(count int) []byte {
	var lines bytes.Buffer
	for i := range count {
		text := fmt.Sprint("case ", i)
		fmt.Fprintf(&lines, `{"id": "c%d", "text": %q, "expected": %d, "source": "generated"}`+"\n", i, text, len(text))
	}
	return lines.Bytes()
}
