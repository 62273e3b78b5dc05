package cli

import (
	"fmt"
	"runtime"
	"runtime/debug"

	"github.com/alecthomas/kong"
)

// version is set by the linker in a release.
var version string

// buildVersion returns the release, or else what the Go tool knew of the checkout.
func buildVersion() string {
	if version != "" {
		return version
	}
	info, ok := debug.ReadBuildInfo()
	if ok && info.Main.Version != "" && info.Main.Version != "(devel)" {
		return info.Main.Version
	}
	return "devel"
}

type versionFlag bool

// BeforeReset answers before kong asks for a command.
func (versionFlag) BeforeReset(parser *kong.Kong) error {
	fmt.Fprintf(parser.Stdout, "%s %s (%s, %s/%s)\n", parser.Model.Name, buildVersion(), runtime.Version(), runtime.GOOS, runtime.GOARCH)
	parser.Exit(exitOK)
	return nil
}
