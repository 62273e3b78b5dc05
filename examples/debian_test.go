//go:build debian

package examples

import "testing"

func TestTheRustCrateReplaysOnDebian(t *testing.T) { replay(t, suiteOf(t, "glob/flags.zspec.zsdl")) }
