// Command bench measures zsdl beside its peers. Both sides of every ratio are
// measured in the same run; docs/performance.md describes the method.
//
//	go run ./internal/dev/bench [-corpus DIR] [NAME…]
package main

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
)

// benchmarks maps a name to a measurement. Each file adds its own in init.
var benchmarks = map[string]func(*bench) error{}

func main() {
	corpus := flag.String("corpus", "../shared/corpus", "a folder of real specs (specs/), with their verdicts and npm packages")
	bin := flag.String("bin", "bin", "the folder of the built binaries")
	release := flag.String("release", "27affa1", "the commit that the benchmark `release` compares with")
	flag.Parse()
	if err := run(*bin, *corpus, *release, flag.Args()); err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func run(bin, corpus, release string, names []string) error {
	var known []string
	for name := range benchmarks {
		known = append(known, name)
	}
	slices.Sort(known)
	if len(names) == 0 {
		names = known
	}
	root, err := os.Getwd()
	if err != nil {
		return err
	}
	absolute := func(path string) string {
		if filepath.IsAbs(path) {
			return path
		}
		return filepath.Join(root, path)
	}

	fmt.Printf("%s/%s, %d cores\n", runtime.GOOS, runtime.GOARCH, runtime.NumCPU())
	var failed []string
	for _, name := range names {
		if benchmarks[name] == nil {
			return fmt.Errorf("no benchmark is named %q; there are %s", name, strings.Join(known, ", "))
		}
		fmt.Printf("\n%s\n", name)
		if err := runOne(benchmarks[name], &bench{root: root, bin: absolute(bin), corpusDir: absolute(corpus), release: release}); err != nil {
			fmt.Println("  not measured:", err)
			failed = append(failed, name)
		}
	}
	if len(failed) > 0 {
		return fmt.Errorf("not measured: %s", strings.Join(failed, ", "))
	}
	return nil
}

func runOne(measure func(*bench) error, b *bench) (err error) {
	if b.scratch, err = os.MkdirTemp("", "zsdl-bench-"); err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(b.scratch) }()
	return measure(b)
}
