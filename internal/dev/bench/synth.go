package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
)

func init() { benchmarks["synth"] = synthesize }

func synthesize(b *bench) error {
	documents, err := filepath.Glob(filepath.Join(b.root, "examples", "toml", "samples", "*.toml"))
	if err != nil {
		return err
	}
	var samples []string
	for _, path := range documents {
		samples = append(samples, "--sample", path)
	}
	for _, search := range []struct {
		label, example string
		flags          []string
	}{
		{"TOML, from nothing", "toml", nil},
		{fmt.Sprintf("TOML, from %d valid documents", len(documents)), "toml", samples},
		{"TOML, from nothing, by mutation alone", "toml", []string{"--mutate-only"}},
		{"URI, from nothing", "uri", nil},
		{"URI, from nothing, by mutation alone", "uri", []string{"--mutate-only"}},
		{"DNS, from nothing", "dns", nil},
		{"DNS, from nothing, by mutation alone", "dns", []string{"--mutate-only"}},
	} {
		if err := b.markersReached(search.label, search.example, search.flags); err != nil {
			return err
		}
	}
	return nil
}

// markersReached prints the median of five seeds, each on the default budget.
func (b *bench) markersReached(label, example string, flags []string) error {
	const seeds = 5
	var reached []int
	var costs []sample
	var verdicts []struct{ Status string }
	out := filepath.Join(b.scratch, "markers.json")
	for seed := 1; seed <= seeds; seed++ {
		spec := filepath.Join(b.root, "examples", example, example+".zspec.zsdl")
		args := []string{"synth", spec, "--fresh", "--dry-run", "--seed", fmt.Sprint(seed), "--json-out", out}
		cost, err := timeCommand(exec.Command(b.binary("zsdl"), append(args, flags...)...))
		if err != nil {
			return err
		}
		text, err := os.ReadFile(out)
		if err != nil {
			return err
		}
		if err := json.Unmarshal(text, &verdicts); err != nil {
			return err
		}
		count := 0
		for _, verdict := range verdicts {
			if verdict.Status == "reached" {
				count++
			}
		}
		reached, costs = append(reached, count), append(costs, cost)
	}
	slices.Sort(reached)
	slowest := slices.MaxFunc(costs, func(a, b sample) int { return cmp.Compare(a.wall, b.wall) })
	printRow(label, "%d of %d markers (%.1f%%; %d to %d); at most %s, with %s of CPU", reached[seeds/2], len(verdicts),
		100*float64(reached[seeds/2])/float64(len(verdicts)), reached[0], reached[seeds-1], rounded(slowest.wall), rounded(slowest.cpu))
	return nil
}
