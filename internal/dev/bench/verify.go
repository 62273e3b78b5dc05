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

	"github.com/zsdl-lang/zsdl/grammar/source"
	"github.com/zsdl-lang/zsdl/internal/checker"
	"github.com/zsdl-lang/zsdl/internal/lang/value"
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
	checked, err := checkAll(specs)
	if err != nil {
		return err
	}
	var eachSpec, eachInvariant []string
	for _, s := range checked {
		script := "require(" + value.JSON(s.Library.Name) + ")"
		if s.Library.ESM {
			script = "import(" + value.JSON(s.Library.Name) + ")"
		}
		eachSpec = append(eachSpec, script)
		eachInvariant = append(eachInvariant, slices.Repeat([]string{script}, len(s.Invariants))...)
	}
	ours := b.verifying(project, specs, passes)
	costs, err := inTurns(3, ours.thrice, runningNode(project, eachInvariant, 1), runningNode(project, eachSpec, 2))
	if err != nil {
		return err
	}
	ours.print(costs[0])
	printPeer("a node start and module load for each invariant", costs[1].wall, costs[0].wall)
	printRow("the floor: one for each spec, two at a time, and no call", "%-10s zsdl takes %.2f times as long",
		rounded(costs[2].wall), costs[0].wall.Seconds()/costs[2].wall.Seconds())
	return nil
}

// runningNode returns the side that starts Node for each script.
func runningNode(project string, scripts []string, atOnce int) side {
	return func() (sample, error) {
		cmd := exec.Command("xargs", "-0", "-n", "1", "-P", fmt.Sprint(atOnce), "node", "-e")
		cmd.Dir, cmd.Stdin = project, strings.NewReader(strings.Join(scripts, "\x00"))
		return timeCommand(cmd)
	}
}

func checkAll(paths []string) (specs []*checker.Spec, err error) {
	for _, path := range paths {
		file, err := source.Read(path)
		if err != nil {
			return nil, err
		}
		specs = append(specs, checker.Check(file, checker.Options{}).Spec)
	}
	return specs, nil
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
	checked, err := checkAll(specs)
	if err != nil {
		return err
	}
	importing := []string{"internal/dev/bench/peers/fork_and_import.py"}
	for _, s := range checked {
		importing = append(importing, s.Library.Name)
	}
	ours := b.verifying(b.scratch, append(specs, "--python", target), passes)
	costs, err := inTurns(7, ours.once, running(loader, append([]string{"internal/dev/bench/peers/pyyaml_load.py"}, specs...)...),
		running(target, importing...))
	if err != nil {
		return err
	}
	ours.print(costs[0])
	printPeer("PyYAML's SafeLoader merely loading them", costs[1].wall, costs[0].wall)
	printRow("the floor: a fork and an import for each spec, and no call", "%s", rounded(costs[2].wall))
	return nil
}

// verification is our side of a comparison.
type verification struct {
	program, dir string
	args         []string
	// recorded is how many invariants are recorded as passing.
	recorded, total, passed int
}

func (b *bench) verifying(dir string, args []string, recorded int) *verification {
	return &verification{program: b.binary("zsdl"), dir: dir, args: append([]string{"verify"}, args...), recorded: recorded}
}

// once also makes sure that the run did its work: most of what is recorded as
// passing must pass, though a few cases depend on the machine.
func (v *verification) once() (sample, error) {
	var out bytes.Buffer
	cmd := exec.Command(v.program, v.args...)
	cmd.Dir, cmd.Stdout = v.dir, &out
	cost, err := timeCommand(cmd, 1)
	if err != nil {
		return cost, err
	}
	text := strings.TrimSpace(out.String())
	summary := text[strings.LastIndexByte(text, '\n')+1:]
	_, err = fmt.Sscanf(summary, "%d invariants: %d passed", &v.total, &v.passed)
	if err != nil || v.passed < v.recorded*9/10 {
		return cost, fmt.Errorf("%d invariants should pass, but the run ended with %q", v.recorded, summary)
	}
	return cost, nil
}

func (v *verification) thrice() (sample, error) { return median(3, v.once) }

func (v *verification) print(cost sample) {
	printRow(fmt.Sprintf("zsdl verify from source; %d invariants, %d pass", v.total, v.passed),
		"%-10s CPU time %s", rounded(cost.wall), rounded(cost.cpu))
}

func verifyOne(b *bench) error {
	path := filepath.Join(b.scratch, "rows.zspec.zsdl")
	if err := os.WriteFile(path, tableOfRows(1), 0o644); err != nil {
		return err
	}
	usual, err := python("sys")
	if err != nil {
		return err
	}
	zsdl := b.binary("zsdl")
	for _, interpreter := range slices.Compact([]string{usual, "/usr/bin/python3"}) {
		if _, err := os.Stat(interpreter); err != nil {
			continue
		}
		costs, err := inTurns(51, running(interpreter, "-c", "pass"),
			running(zsdl, "verify", "--python", interpreter, path), running(zsdl, "check", path))
		if err != nil {
			return err
		}
		bare, ours := costs[0].wall, costs[1].wall
		printRow(interpreter+" -c pass", "%s", rounded(bare))
		printRow("zsdl verify of one invariant on it", "%-10s %.2f times as long", rounded(ours), ours.Seconds()/bare.Seconds())
		printRow("of which starting zsdl and checking the spec", "%s", rounded(costs[2].wall))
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
