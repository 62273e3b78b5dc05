package cli

import (
	"os"
	"os/exec"
	"regexp"
	"strconv"
	"testing"
)

// Every command and every C worker pays for what packages do as they are initialised.
func TestNoPackageDoesMuchWorkAtStart(t *testing.T) {
	const mostBytes = 400_000
	cmd := exec.Command(os.Args[0], "-test.run=^$")
	cmd.Env = append(os.Environ(), "GODEBUG=inittrace=1")
	output, err := cmd.CombinedOutput()
	inits := regexp.MustCompile(`init (github.com/zsdl-lang/\S+) .* (\d+) bytes`).FindAllSubmatch(output, -1)
	if err != nil || len(inits) == 0 {
		t.Fatalf("%v: %s", err, output)
	}
	for _, match := range inits {
		allocated, _ := strconv.Atoi(string(match[2]))
		if allocated > mostBytes {
			t.Errorf("%s allocates %d bytes at the start; build its tables on first use", match[1], allocated)
		}
	}
}
