package main

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/zsdl-lang/zsdl/checker"
	"github.com/zsdl-lang/zsdl/grammar/source"
	"github.com/zsdl-lang/zsdl/internal/value"
)

func init() {
	benchmarks["verify-node"] = verifyNode
	benchmarks["verify-python"] = verifyPython
	benchmarks["verify-one"] = verifyOne
}

func verifyNode(b *bench) error {
	specs, passes, err := b.specsWithVerdicts("node")
	if err != nil {
		return err
	}
	project, err := b.nodeProject()
	if err != nil {
		return err
	}
	ours, err := b.timeVerify(project, specs, passes)
	if err != nil {
		return err
	}
	var peer time.Duration
	for _, path := range specs {
		cost, err := loadForEachInvariant(project, path)
		if err != nil {
			return err
		}
		peer += cost
	}
	printPeer("a node start and module load for each invariant", peer, ours)
	return nil
}

func loadForEachInvariant(project, path string) (total time.Duration, err error) {
	file, err := source.Read(path)
	if err != nil {
		return 0, err
	}
	s := checker.Check(file, checker.Options{}).Spec
	load := "require"
	if s.Library.ESM {
		load = "import"
	}
	for range s.Invariants {
		cmd := exec.Command("node", "-e", load+"("+value.JSON(s.Library.Name)+")")
		cmd.Dir = project
		cost, err := timeCommand(cmd)
		if err != nil {
			return 0, err
		}
		total += cost.wall
	}
	return total, nil
}

func verifyPython(b *bench) error {
	specs, passes, err := b.specsWithVerdicts("python_module")
	if err != nil {
		return err
	}
	target, err := python("sys")
	if err != nil {
		return err
	}
	loader, err := python("yaml")
	if err != nil {
		return err
	}
	ours, err := b.timeVerify(b.scratch, append(specs, "--python", target), passes)
	if err != nil {
		return err
	}
	peer, err := median(3, func() (sample, error) {
		return timeCommand(exec.Command(loader, append([]string{"internal/bench/peers/pyyaml_load.py"}, specs...)...))
	})
	if err == nil {
		printPeer("PyYAML's SafeLoader merely loading them", peer.wall, ours)
	}
	return err
}

// timeVerify also makes sure that the run did its work: most of what is
// recorded as passing must pass, though a few cases depend on the machine.
func (b *bench) timeVerify(dir string, args []string, passes int) (time.Duration, error) {
	var total, passed int
	cost, err := median(5, func() (sample, error) {
		var out bytes.Buffer
		cmd := exec.Command(b.binary("zsdl"), append([]string{"verify"}, args...)...)
		cmd.Dir, cmd.Stdout = dir, &out
		cost, err := timeCommand(cmd, 1)
		if err != nil {
			return cost, err
		}
		text := strings.TrimSpace(out.String())
		summary := text[strings.LastIndexByte(text, '\n')+1:]
		if _, err := fmt.Sscanf(summary, "%d invariants: %d passed", &total, &passed); err != nil || passed < passes*9/10 {
			return cost, fmt.Errorf("%d invariants should pass, but the run ended with %q", passes, summary)
		}
		return cost, nil
	})
	if err == nil {
		printRow(fmt.Sprintf("zsdl verify from source; %d invariants, %d pass", total, passed), "%-10s CPU time %s", rounded(cost.wall), rounded(cost.cpu))
	}
	return cost.wall, err
}

// verifyOne takes turns between the two sides, so that a busy moment slows both.
func verifyOne(b *bench) error {
	const runs = 51
	path := filepath.Join(b.scratch, "rows.zspec.zsdl")
	if err := os.WriteFile(path, tableOfRows(1), 0o644); err != nil {
		return err
	}
	usual, err := python("sys")
	if err != nil {
		return err
	}
	for _, interpreter := range slices.Compact([]string{usual, "/usr/bin/python3"}) {
		if _, err := os.Stat(interpreter); err != nil {
			continue
		}
		var times [2][]time.Duration
		for range runs {
			for side, cmd := range []*exec.Cmd{exec.Command(interpreter, "-c", "pass"), exec.Command(b.binary("zsdl"), "verify", "--python", interpreter, path)} {
				cost, err := timeCommand(cmd)
				if err != nil {
					return err
				}
				times[side] = append(times[side], cost.wall)
			}
		}
		slices.Sort(times[0])
		slices.Sort(times[1])
		bare, ours := times[0][runs/2], times[1][runs/2]
		printRow(interpreter+" -c pass", "%s", rounded(bare))
		printRow("zsdl verify of one invariant on it", "%-10s %.2f times as long", rounded(ours), ours.Seconds()/bare.Seconds())
	}
	return nil
}

// specsWithVerdicts returns the specs of a backend whose results are recorded,
// and how many of those are passes. It leaves out prettier, which starts commands.
func (b *bench) specsWithVerdicts(backend string) (specs []string, passes int, err error) {
	path, err := b.corpus("verdicts.jsonl")
	if err != nil {
		return nil, 0, err
	}
	lines, err := os.ReadFile(path)
	for line := range bytes.Lines(lines) {
		var verdict struct{ File, Backend, Status string }
		if err := json.Unmarshal(line, &verdict); err != nil {
			return nil, 0, err
		}
		if verdict.Backend == backend && !strings.HasPrefix(verdict.File, "prettier.") {
			specs = append(specs, filepath.Join(b.corpusDir, "specs", verdict.File))
			if verdict.Status == "pass" {
				passes++
			}
		}
	}
	slices.Sort(specs)
	return slices.Clip(slices.Compact(specs)), passes, err
}

// nodeProject returns a folder with the corpus's npm packages, installed once.
func (b *bench) nodeProject() (string, error) {
	lock, err := os.ReadFile(filepath.Join(b.corpusDir, "package-lock.json"))
	if err != nil {
		return "", err
	}
	cache, err := os.UserCacheDir()
	if err != nil {
		return "", err
	}
	project := filepath.Join(cache, "zsdl-bench", fmt.Sprintf("%.6x", sha256.Sum256(lock)))
	if _, err := os.Stat(filepath.Join(project, "node_modules", ".package-lock.json")); err == nil {
		return project, nil
	}
	const install = `mkdir -p "$1" && cp package.json package-lock.json "$1" && cd "$1" && npm ci --ignore-scripts --no-audit --no-fund`
	cmd := exec.Command("sh", "-c", install, "sh", project)
	cmd.Dir = b.corpusDir
	_, err = timeCommand(cmd)
	return project, err
}
