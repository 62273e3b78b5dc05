package zsdltest_test

import (
	"testing"

	"github.com/zsdl-lang/zsdl/runtime/zsdltest"
)

// Run needs a *testing.T, so its example is a test.
func TestExample(t *testing.T) {
	zsdltest.Run(t, "../../examples/base64.zspec.zsdl")
}
