package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
)

func init() { benchmarks["release"] = besideRelease }

// build builds a commit, whose files it leaves in the scratch folder's `source`, and returns the folder of its binaries.
func (b *bench) build(commit string) (string, error) {
	const script = `mkdir "$2" && git archive "$1" | tar -x -C "$2" && cd "$2" && scripts/build "$1" "$3"`
	bin := filepath.Join(b.scratch, "bin")
	_, err := timeCommand(exec.Command("sh", "-c", script, "sh", commit, filepath.Join(b.scratch, "source"), bin))
	return bin, err
}

// besideRelease runs this build and an earlier commit's in turns.
func besideRelease(b *bench) error {
	earlier, err := b.build(b.release)
	if err != nil {
		return err
	}
	out := filepath.Join(b.scratch, "out")
	compare := func(label string, rounds int, dir string, args ...string) error {
		in := func(bin string) side {
			return func() (sample, error) {
				if err := os.RemoveAll(out); err != nil {
					return sample{}, err
				}
				cmd := exec.Command(filepath.Join(bin, "zsdl"), args...)
				cmd.Dir = dir
				return timeCommand(cmd, 1)
			}
		}
		costs, err := inTurns(rounds, in(b.bin), in(earlier))
		if err == nil {
			printRatio(label, costs[0].wall, costs[1].wall, b.release)
		}
		return err
	}

	// The earlier commit's examples, which both can run.
	examples, _ := filepath.Glob(filepath.Join(b.scratch, "source", "examples", "*.zsdl"))
	if err := compare("verify the examples", 15, b.root, append([]string{"verify"}, examples...)...); err != nil {
		return err
	}
	project, err := b.nodeProject()
	if err != nil {
		return err
	}
	for _, backend := range []string{"python_module", "node", "ctypes"} {
		specs, _, err := b.specsWithVerdicts(backend)
		if err == nil {
			err = compare("verify the real specs on "+backend, 9, project, slices.Concat([]string{"verify"}, specs)...)
		}
		if err != nil {
			return err
		}
	}
	return compare("compile the real specs", 21, b.scratch, "compile", "--out-dir", out, filepath.Join(b.corpusDir, "specs"))
}
