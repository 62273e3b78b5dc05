package main

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
)

func init() { benchmarks["scale"] = scale }

// scale shows that time and memory grow in step with the rows of one table.
func scale(b *bench) error {
	for _, command := range [][]string{{"check"}, {"fmt"}, {"compile", "--out-dir", b.scratch}, {"verify"}} {
		for _, rows := range []int{10_000, 100_000, 1_000_000} {
			path := filepath.Join(b.scratch, "rows.zspec.zsdl")
			if err := os.WriteFile(path, tableOfRows(rows), 0o644); err != nil {
				return err
			}
			cost, err := timeCommand(exec.Command(b.binary("zsdl"), append(command, path)...))
			if err != nil {
				return err
			}
			printRow(fmt.Sprintf("%s, %d rows", command[0], rows), "%-10s %-8s a row: %.1f µs, %d bytes",
				rounded(cost.wall), megabytes(cost.memory), cost.wall.Seconds()*1e6/float64(rows), cost.memory/int64(rows))
		}
	}
	return nil
}

// tableOfRows returns a spec named "rows" whose one table has that many passing rows.
func tableOfRows(rows int) []byte {
	text := bytes.NewBufferString(`spec: rows
version: ">=3"
backend: python_module(math)
provenance: {derived_from: [generated]}

table floor:
  kind: python_call_eq
  function: floor
  id_prefix: floor
  columns: [id, args, expected]
  rows:
`)
	for i := range rows {
		fmt.Fprintf(text, "    - [r%d, [%[1]d.5], %[1]d]\n", i)
	}
	return text.Bytes()
}
