package main

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

func init() { benchmarks["jsonrpc"] = jsonrpcAgainstCLI }

const portSpec = `spec: %[1]s
version: N/A
backend: %[1]s(./%[1]s)
provenance: {derived_from: [generated]}
table t: {kind: outcome, function: parse, rows_from: %[1]s.jsonl}
`

// portCommand does what the adapter of `zsdl init jsonrpc` does, once.
const portCommand = `package main

import ("fmt"; "os"; "strconv")

func main() {
	port, err := strconv.ParseUint(os.Args[1], 10, 16)
	if err != nil {
		os.Exit(1)
	}
	fmt.Println(port)
}
`

// jsonrpcAgainstCLI replays one Go function through both backends. Each figure is of a whole `zsdl verify`.
func jsonrpcAgainstCLI(b *bench) error {
	in := func(program string, args ...string) side {
		return func() (sample, error) {
			cmd := exec.Command(program, args...)
			cmd.Dir = b.scratch
			return timeCommand(cmd)
		}
	}
	write := func(name string, data []byte) error { return os.WriteFile(filepath.Join(b.scratch, name), data, 0o644) }
	backends, counts := []string{"jsonrpc", "cli"}, []int{100_000, 2_000}
	err := write("cli.go", []byte(portCommand))
	for i, backend := range backends {
		err = errors.Join(err, write(backend+".zspec.zsdl", fmt.Appendf(nil, portSpec, backend)), write(backend+".jsonl", portCases(counts[i])))
	}
	for _, step := range []side{
		in(b.binary("zsdl"), "init", "jsonrpc"),
		in("go", strings.Fields("build -o jsonrpc adapter/main.go")...), in("go", strings.Fields("build -o cli cli.go")...),
	} {
		if err == nil {
			_, err = step()
		}
	}
	if err != nil {
		return err
	}
	costs, err := inTurns(3, in(b.binary("zsdl"), "verify", "jsonrpc.zspec.zsdl"), in(b.binary("zsdl"), "verify", "cli.zspec.zsdl"))
	if err != nil {
		return err
	}
	rate := func(i int) float64 { return float64(counts[i]) / costs[i].wall.Seconds() }
	for i, backend := range backends {
		printRow(fmt.Sprintf("a Go subject through %s, %d cases", backend, counts[i]),
			"%-10s %.0f cases a second", rounded(costs[i].wall), rate(i))
	}
	printRow("jsonrpc against cli", "%.0f times as many", rate(0)/rate(1))
	return nil
}

// portCases has one rejection in four.
func portCases(count int) []byte {
	var lines bytes.Buffer
	for i := range count {
		port := i % 65536
		if i%4 == 0 {
			fmt.Fprintf(&lines, `{"id": "c%d", "args": ["%dx"], "rejects": true}`+"\n", i, port)
		} else {
			fmt.Fprintf(&lines, `{"id": "c%d", "args": ["%d"], "expected": %[2]d}`+"\n", i, port)
		}
	}
	return lines.Bytes()
}
