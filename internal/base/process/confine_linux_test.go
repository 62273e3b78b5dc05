package process_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"sync"
	"testing"
	"time"

	"github.com/zsdl-lang/zsdl/internal/base/process"
)

func TestCommandsThatStartTogetherEachGetTheirOwnDenial(t *testing.T) {
	dir, _ := process.RealPath(t.TempDir())
	c, err := process.Confine(process.Rules{})
	if err != nil {
		t.Fatal(err)
	}
	defer c.Close()
	var running sync.WaitGroup
	for i := range 100 {
		running.Go(func() {
			isHarmful, folder := i%2 == 0, c.Scratch
			if isHarmful {
				folder = dir
			}
			path := filepath.Join(folder, strconv.Itoa(i))
			exit, err := c.Run(t.Context(), exec.Command("mkdir", path), time.Minute)
			_, absence := os.Stat(path)
			if err != nil || (absence != nil) != isHarmful || (exit.Denial != nil && exit.Denial.Path == path) != isHarmful {
				t.Errorf("mkdir %s: %+v, %v, %v", path, exit, err, absence)
			}
		})
	}
	running.Wait()
}
