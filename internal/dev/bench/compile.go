package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
)

func init() { benchmarks["compile"] = compileCorpus }

func compileCorpus(b *bench) error {
	specs, err := b.corpus("specs")
	if err != nil {
		return err
	}
	interpreter, err := python("yaml")
	if err != nil {
		return err
	}
	yamlv3 := filepath.Join(b.scratch, "yamlv3")
	if _, err := timeCommand(exec.Command("go", "build", "-o", yamlv3, "./internal/dev/bench/peers/yamlv3")); err != nil {
		return err
	}

	// Every run writes into a new, empty folder. A few real specs have errors, hence status 1.
	written := 0
	intoNewFolder := func(runs int, statuses []int, program string, args ...string) side {
		once := func() (sample, error) {
			out, err := os.MkdirTemp(b.scratch, "out")
			if err != nil {
				return sample{}, err
			}
			cost, err := timeCommand(exec.Command(program, append(args, out)...), statuses...)
			files, _ := os.ReadDir(out)
			written = len(files)
			if err == nil && written == 0 {
				err = fmt.Errorf("%s wrote nothing", program)
			}
			return cost, err
		}
		return func() (sample, error) { return median(runs, once) }
	}
	costs, err := inTurns(5,
		intoNewFolder(1, nil, interpreter, "internal/dev/bench/peers/pyyaml_compile.py", specs),
		intoNewFolder(3, nil, yamlv3, specs),
		intoNewFolder(3, []int{1}, b.binary("zsdlc"), "compile", specs, "--out-dir"))
	if err != nil {
		return err
	}
	ours := costs[2].wall
	printRow(fmt.Sprintf("zsdlc compile, checking; %d files written", written), "%s", rounded(ours))
	printPeer("yaml/v3 and encoding/json on one thread, no checking", costs[1].wall, ours)
	printPeer("PyYAML's SafeLoader and a JSON dump", costs[0].wall, ours)
	return nil
}
