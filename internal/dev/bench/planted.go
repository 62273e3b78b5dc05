package main

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"time"
)

func init() { benchmarks["planted"] = plantedBugs }

// plantedBugs counts the bugs that `corpus diff` and fast-check find with the same number of inputs.
func plantedBugs(b *bench) error {
	const inputs = "5000"
	seeds := []string{"1", "2", "3"}
	script := filepath.Join(b.root, "internal", "dev", "bench", "testdata", "planted.cjs")
	if _, err := timeCommand(exec.Command("node", script, "write", b.scratch)); err != nil {
		return err
	}
	var printed strings.Builder
	peer := exec.Command("node", append([]string{script, "check", inputs}, seeds...)...)
	peer.Stdout = &printed
	peerCost, err := timeCommand(peer)
	if err != nil {
		return err
	}
	var runs, ourTotal, peerTotal int
	var ourCPU time.Duration
	for line := range strings.Lines(printed.String()) {
		name, count, _ := strings.Cut(strings.TrimSpace(line), " ")
		theirs, err := strconv.Atoi(count)
		if err != nil {
			return fmt.Errorf("fast-check printed %q", line)
		}
		ours := 0
		for _, seed := range seeds {
			search := exec.Command(b.binary("zsdl"), "corpus", "diff", "bug.zspec.zsdl", "--seed", seed, "--inputs", inputs,
				"--time", "3600", "--timeout", "60")
			search.Dir = filepath.Join(b.scratch, name)
			cost, err := timeCommand(search, 1)
			if err != nil {
				return err
			}
			ours, ourCPU = ours+search.ProcessState.ExitCode(), ourCPU+cost.cpu
		}
		printRow(name, "zsdl %d, fast-check %d, of %d seeds", ours, theirs, len(seeds))
		runs, ourTotal, peerTotal = runs+len(seeds), ourTotal+ours, peerTotal+theirs
	}
	printRow("all, with "+inputs+" inputs a run", "zsdl %d, fast-check %d, of %d runs", ourTotal, peerTotal, runs)
	printRow("processor time", "zsdl %s, fast-check %s", rounded(ourCPU), rounded(peerCost.cpu))
	return nil
}
