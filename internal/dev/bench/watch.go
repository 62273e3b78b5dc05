package main

import (
	"bufio"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"
)

func init() { benchmarks["watch"] = watch }

const watchedSpec = `spec: watched
version: N/A
backend: python_module(watched)
provenance: {derived_from: [generated]}

invariant twice: {call: twice(2), eq: 4}
`

// watch times a save of one spec's library, among all the real specs, up to the summary of the run that it starts.
func watch(b *bench) error {
	specs, err := b.corpus("specs")
	if err != nil {
		return err
	}
	interpreter, err := python("sys")
	if err != nil {
		return err
	}
	saves := 0
	save := func() error {
		saves++
		return os.WriteFile(filepath.Join(b.scratch, "watched.py"), fmt.Appendf(nil, "def twice(n): return 2 * n  # %d\n", saves), 0o644)
	}
	spec := filepath.Join(b.scratch, "watched.zspec.zsdl")
	if err := errors.Join(os.WriteFile(spec, []byte(watchedSpec), 0o644), save()); err != nil {
		return err
	}

	watcher := exec.Command(b.binary("zsdl"), "verify", "--watch", "--skip-missing", "--python", interpreter, spec, specs)
	output, err := watcher.StdoutPipe()
	if err != nil {
		return err
	}
	watcher.Dir, watcher.Stderr = b.scratch, watcher.Stdout
	if err := watcher.Start(); err != nil {
		return err
	}
	defer func() { _, _, _ = watcher.Process.Kill(), output.Close(), watcher.Wait() }()
	lines := bufio.NewReader(output)
	await := func(text string) error {
		for {
			line, err := lines.ReadString('\n')
			if err != nil || strings.Contains(line, text) {
				return err
			}
		}
	}
	if err := await("Watching for changes"); err != nil {
		return err
	}

	costs, err := inTurns(21, running(b.binary("zsdl"), "verify", "--python", interpreter, spec), func() (sample, error) {
		start := time.Now()
		err := errors.Join(save(), await("watched.zspec.zsdl  1 passed"), await(" invariants: "))
		cost := sample{wall: time.Since(start)}
		return cost, errors.Join(err, await("Watching for changes"))
	})
	if err != nil {
		return err
	}
	alone, watched := costs[0].wall, costs[1].wall
	printRow("zsdl verify of one spec", "%s", rounded(alone))
	printRow("a save of its library to its result, among the real specs", "%-10s %.2f times as long",
		rounded(watched), watched.Seconds()/alone.Seconds())
	return nil
}
