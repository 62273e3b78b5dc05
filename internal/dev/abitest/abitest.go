// Package abitest holds zsdl's C calls to a C compiler. It generates functions that check each argument they are
// given, and a spec that calls them and checks each result.
package abitest

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/zsdl-lang/zsdl/internal/dev/testenv"
)

const signatures, signaturesPerSpec = 1200, 20

// Run builds the functions with a compiler, and verifies them with the command zsdl.
// Each call must be right or refused, and few may be refused.
func Run(t *testing.T, compiler string, env []string, zsdl ...string) {
	g := &generator{Rand: rand.New(rand.NewPCG(1, 2))}
	files := map[string]string{}
	for i := range signatures / signaturesPerSpec {
		for j := range signaturesPerSpec {
			g.function(fmt.Sprint("f", i*signaturesPerSpec+j))
		}
		files[fmt.Sprintf("abi%d.zspec.zsdl", i)] = g.takeSpec(fmt.Sprint("abi", i))
	}
	files["abi.c"] = prelude + g.c.String()
	dir := testenv.WriteFiles(t, files)
	testenv.Output(t, dir, nil, compiler, "-shared", "-fPIC", "-o", "libabi.so", "abi.c")

	cmd := exec.Command(zsdl[0], append(zsdl[1:], "verify", "--timeout=60", "--json-out=out.json", ".")...)
	cmd.Dir, cmd.Env = dir, append(os.Environ(), env...)
	cmd.WaitDelay = time.Second // Wine's services outlive the command, and hold its output open.
	output, _ := cmd.CombinedOutput()
	data, _ := os.ReadFile(filepath.Join(dir, "out.json"))
	var results []struct{ ID, Status, Message string }
	err := json.Unmarshal(data, &results)
	if err != nil || len(results) != signatures {
		t.Fatalf("%d of %d invariants ran:\n%.3000s", len(results), signatures, output)
	}
	refused, limited := 0, 0
	for _, result := range results {
		switch {
		case strings.Contains(result.Message, "must all fit in registers"), strings.Contains(result.Message, "float arguments not supported"):
			limited++ // Apple silicon and Windows each refuse a whole kind of call.
		case strings.Contains(result.Message, "bytes of the stack"):
			refused++
		case result.Status != "pass":
			t.Errorf("%s: %s", result.ID, result.Message)
		}
	}
	t.Logf("of %d calls, %d were refused for their size and %d for the platform", signatures, refused, limited)
	if refused > signatures/20 || limited > signatures/2 {
		t.Error("too many calls were refused")
	}
}
