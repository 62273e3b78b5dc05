// Run specs as part of a Go project's tests:
//
//	go test -v ./examples/gotest
package gotest

import (
	"testing"

	"github.com/zsdl-lang/zsdl/runtime/zsdltest"
)

func TestSpecs(t *testing.T) {
	zsdltest.Run(t, "../base64.zspec.zsdl", "../zlib.zspec.zsdl")
}
