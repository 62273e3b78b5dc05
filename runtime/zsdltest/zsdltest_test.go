package zsdltest_test

import (
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/zsdl-lang/zsdl/internal/dev/testenv"
	"github.com/zsdl-lang/zsdl/runtime/zsdltest"
)

// TestRun starts the test binary again, since the inner test must fail.
func TestRun(t *testing.T) {
	if dir := os.Getenv("SPECS"); dir != "" {
		zsdltest.Run(t, dir)
		return
	}
	const header = "version: N/A\nprovenance: {derived_from: [a manual]}\n"
	dir := testenv.WriteFiles(t, map[string]string{
		"absent.zspec.zsdl": header + "spec: absent\nbackend: python_module(no_such_module)\ninvariant a: {call: f(), eq: 1}\n",
		"empty.zspec.zsdl":  header + "spec: empty\nbackend: python_module(math)\n",
		"math.zspec.zsdl": header + `spec: math
backend: python_module(math)
invariant right: {call: floor(1.5), eq: 1}
invariant wrong: {call: floor(1.5), eq: 2}
invariant elsewhere: {call: floor(1.5), eq: 2, skip_if: 'platform != "sunos"'}
invariant invalid: {call: floor(1.5)}
`,
	})
	inner := exec.Command(os.Args[0], "-test.v", "-test.run=^TestRun$")
	inner.Env = append(os.Environ(), "SPECS="+dir)
	output, err := inner.CombinedOutput()
	if err == nil {
		t.Error("failing specs passed the test")
	}
	for _, want := range []string{
		"--- FAIL: TestRun/absent ", `Python module "no_such_module" was not found`,
		"--- FAIL: TestRun/empty ",
		"--- PASS: TestRun/math/right ",
		"--- FAIL: TestRun/math/wrong ", "math.zspec.zsdl:6", "math.floor(1.5)",
		"--- SKIP: TestRun/math/elsewhere ",
		"--- FAIL: TestRun/math/invalid ",
	} {
		if !strings.Contains(string(output), want) {
			t.Errorf("the output lacks %q:\n%s", want, output)
		}
	}
}
