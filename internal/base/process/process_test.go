//go:build unix

package process

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

func TestRun(t *testing.T) {
	cases := []struct {
		script, output string
		timeout        time.Duration
		exit           Exit
		err            error
	}{
		{script: "printf 12345678; exit 3", output: "12345", exit: Exit{Code: 3}},
		{script: "kill -SEGV $$", exit: Exit{Code: -1, Signal: "SIGSEGV"}},
		{script: "sleep 600 & printf done", output: "done"},
		{script: "trap '' TERM; sleep 600", timeout: 50 * time.Millisecond, exit: Exit{Code: -1, Signal: "SIGKILL"}, err: ErrTimeout},
	}
	for _, c := range cases {
		output := &Head{Limit: 5}
		cmd := exec.Command("sh", "-c", c.script)
		cmd.Stdout = output
		if c.timeout == 0 {
			c.timeout = time.Minute
		}
		if exit, err := Run(t.Context(), cmd, c.timeout); exit != c.exit || !errors.Is(err, c.err) || string(output.Bytes) != c.output {
			t.Errorf("%s: it %s, printed %q and gave the error %v", c.script, exit, output.Bytes, err)
		}
	}
}

func TestTailKeepsWholeCharacters(t *testing.T) {
	var tail Tail
	for range 3 * tailSize {
		_, _ = tail.Write([]byte("€"))
	}
	if got, want := tail.String(), "…"+strings.Repeat("€", tailSize/3); got != want {
		t.Errorf("got %d bytes that start %q", len(got), got[:12])
	}
}

func TestScratchIsRemovedWhateverItsModes(t *testing.T) {
	dir, remove, err := Scratch()
	if err != nil {
		t.Fatal(err)
	}
	if err := errors.Join(os.MkdirAll(filepath.Join(dir, "a", "b"), 0o700), os.Chmod(filepath.Join(dir, "a"), 0)); err != nil {
		t.Fatal(err)
	}
	remove()
	if _, err := os.Stat(dir); !errors.Is(err, os.ErrNotExist) {
		t.Errorf("%s is still there: %v", dir, err)
	}
}
