package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
)

func init() { benchmarks["search"] = searchSpeed }

// cacheSource has a fault, where %s is, that takes five calls to show.
const cacheSource = `class Cache:
    def __init__(self): self._items = {}
    def put(self, key: str, value: int):
        self._items.pop(key, None)
        self._items[key] = value
        if len(self._items) > 2: del self._items[next(iter(self._items))]
    def get(self, key: str):
        if key in self._items: self._items[key] = self._items.pop(key)
        return self._items.get(key)
    def peek(self, key: str): return %s
`

const cacheMachine = `from hypothesis import settings, strategies
from hypothesis.stateful import RuleBasedStateMachine, rule, run_state_machine_as_test
import cache, wrong_cache

keys = strategies.sampled_from("abc")

class Both(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.a, self.b = cache.Cache(), wrong_cache.Cache()
    @rule(key=keys, value=strategies.integers())
    def put(self, key, value): assert self.a.put(key, value) == self.b.put(key, value)
    @rule(key=keys)
    def get(self, key): assert self.a.get(key) == self.b.get(key)
    @rule(key=keys)
    def peek(self, key): assert self.a.peek(key) == self.b.peek(key)

try:
    chosen = settings(max_examples=100000, database=None, deadline=None, derandomize=True, report_multiple_bugs=False)
    run_state_machine_as_test(Both, settings=chosen)
except AssertionError:
    print("differs")
`

var callCount = regexp.MustCompile(`(\d+) calls`)

// searchSpeed counts the search's calls beside those of the last release's, and times it on a fault of state beside Hypothesis.
func searchSpeed(b *bench) error {
	const interpreter = "/usr/bin/python3"
	released, err := b.build("5f44b34")
	if err != nil {
		return err
	}
	for name, text := range map[string]string{
		"cache.py": fmt.Sprintf(cacheSource, "self._items.get(key)"), "wrong_cache.py": fmt.Sprintf(cacheSource, "self.get(key)"),
		"machine.py": cacheMachine,
	} {
		err = errors.Join(err, os.WriteFile(filepath.Join(b.scratch, name), []byte(text), 0o644))
	}
	measure := func(label string, args ...string) {
		var out strings.Builder
		cmd := exec.Command(args[0], args[1:]...)
		cmd.Dir, cmd.Stdout = b.scratch, &out
		cost, runErr := timeCommand(cmd, 1)
		err = errors.Join(err, runErr)
		calls := 0
		if match := callCount.FindStringSubmatch(out.String()); match != nil {
			calls, _ = strconv.Atoi(match[1])
		}
		printRow(label, "%s; %d calls, %.0f a second; found a difference: %v", rounded(cost.wall), calls,
			float64(calls)/cost.wall.Seconds(), strings.Contains(out.String(), "differs"))
	}
	const textwrap = "python_module(textwrap)"
	measure("draft of textwrap at 5f44b34", filepath.Join(released, "zsdl"), "draft", textwrap, "old.zspec.zsdl", "--time", "10")
	measure("draft of textwrap", b.binary("zsdl"), "draft", textwrap, "new.zspec.zsdl", "--time", "10")
	measure("parity of textwrap with itself", b.binary("zsdl"), "parity", textwrap, textwrap, "--time", "10")
	measure("parity of a cache, from nothing", b.binary("zsdl"), "parity", "python_module(cache)", "python_module(wrong_cache)",
		"--python", interpreter)
	measure("a Hypothesis machine written for it", interpreter, "machine.py")
	return err
}
