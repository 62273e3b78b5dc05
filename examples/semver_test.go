package examples

import (
	"strings"
	"testing"
	"time"

	"github.com/zsdl-lang/zsdl/internal/runtime"
	"github.com/zsdl-lang/zsdl/internal/search/parity"
)

func TestParityComparesSemverWithTheGoPackage(t *testing.T) {
	t.Parallel()
	suite := suiteOf(t, "semver/semver.zspec.zsdl")
	original := runtime.Job{Spec: suite.Spec, Environment: suite.Environment}
	port := original
	port.Implementation = "go"
	found, err := parity.Run(t.Context(), parity.Options{Original: original, Port: port, Functions: []string{"minor"}, Time: time.Minute})
	if err != nil {
		t.Fatal(err)
	}
	// npm takes a version with a space or a `v` before it, and the Go package refuses those.
	v := found.Names[0]
	if v.Status != parity.Differs || !strings.Contains(v.Examples[0].Port, "returned the error") {
		t.Errorf("got %+v", v)
	}
}
