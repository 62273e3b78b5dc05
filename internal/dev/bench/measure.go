package main

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"
	"time"
)

// bench is what a measurement works with. Its paths are absolute.
type bench struct {
	// root is the checkout, and scratch an empty folder that is removed afterwards.
	root, scratch  string
	bin, corpusDir string
	// release is a commit to compare with.
	release string
}

// binary returns the path of "zsdl" or "zsdlc".
func (b *bench) binary(name string) string { return filepath.Join(b.bin, name) }

// corpus returns a path inside the folder of real specs, which is no part of the checkout.
func (b *bench) corpus(name string) (string, error) {
	path := filepath.Join(b.corpusDir, name)
	if _, err := os.Stat(path); err != nil {
		return "", fmt.Errorf("this needs real specs; give their folder with -corpus: %w", err)
	}
	return path, nil
}

// python returns the interpreter itself, past any version manager's shim, of
// the first Python that can import module.
func python(module string) (string, error) {
	for _, name := range []string{"python3", "/usr/bin/python3"} {
		if path, err := exec.Command(name, "-c", "import sys, "+module+"; print(sys.executable)").Output(); err == nil {
			return strings.TrimSpace(string(path)), nil
		}
	}
	return "", fmt.Errorf("no python3 can import %s", module)
}

// sample is the cost of one run.
type sample struct {
	wall, cpu time.Duration
	// memory is the peak resident size in bytes of the largest process.
	memory int64
}

// timeCommand runs cmd, which must exit with 0 or one of the other statuses given.
func timeCommand(cmd *exec.Cmd, otherStatuses ...int) (sample, error) {
	var stderr bytes.Buffer
	if cmd.Stderr == nil {
		cmd.Stderr = &stderr
	}
	forgetPeakMemory()
	start := time.Now()
	err := cmd.Run()
	wall := time.Since(start)
	exit, ok := errors.AsType[*exec.ExitError](err)
	if err != nil && (!ok || !slices.Contains(otherStatuses, exit.ExitCode())) {
		return sample{}, fmt.Errorf("%s: %w\n%.2000s", filepath.Base(cmd.Path), err, &stderr)
	}
	state := cmd.ProcessState
	return sample{wall: wall, cpu: state.UserTime() + state.SystemTime(), memory: peakMemory(state)}, nil
}

// forgetPeakMemory is for Linux, where a child's peak starts at its parent's.
func forgetPeakMemory() {
	debug.FreeOSMemory()
	_ = os.WriteFile("/proc/self/clear_refs", []byte("5"), 0)
}

// side is one side of a comparison.
type side func() (sample, error)

// inTurns runs the sides one after another, so that a busy moment slows them
// all, and returns for each the round with its median wall time.
func inTurns(rounds int, sides ...side) ([]sample, error) {
	samples := make([][]sample, len(sides))
	for range rounds {
		for i, measure := range sides {
			cost, err := measure()
			if err != nil {
				return nil, err
			}
			samples[i] = append(samples[i], cost)
		}
	}
	medians := make([]sample, len(sides))
	for i, costs := range samples {
		slices.SortFunc(costs, func(a, b sample) int { return cmp.Compare(a.wall, b.wall) })
		medians[i] = costs[rounds/2]
	}
	return medians, nil
}

// median is inTurns for one side.
func median(runs int, measure side) (sample, error) {
	medians, err := inTurns(runs, measure)
	if err != nil {
		return sample{}, err
	}
	return medians[0], nil
}

// running returns the side that runs a command, which must succeed.
func running(program string, args ...string) side {
	return func() (sample, error) { return timeCommand(exec.Command(program, args...)) }
}

// printRow prints one figure under the benchmark's name.
func printRow(label, format string, args ...any) {
	fmt.Printf("  %-58s %s\n", label, fmt.Sprintf(format, args...))
}

// printPeer prints a peer's time, and how many times faster ours is.
func printPeer(label string, peer, ours time.Duration) {
	printRow(label, "%-10s zsdl is %.1f times faster", rounded(peer), peer.Seconds()/ours.Seconds())
}

func rounded(d time.Duration) string {
	if d < time.Second {
		return fmt.Sprintf("%.1f ms", d.Seconds()*1000)
	}
	return fmt.Sprintf("%.2f s", d.Seconds())
}

func megabytes(size int64) string { return fmt.Sprintf("%.0f MB", float64(size)/1e6) }
