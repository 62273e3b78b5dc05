package cli

import (
	"os"

	"golang.org/x/term"

	"github.com/zsdl-lang/zsdl/internal/output/report"
	"github.com/zsdl-lang/zsdl/internal/project"
	"github.com/zsdl-lang/zsdl/internal/runtime"
)

// debug hands the terminal to the targets of a verification. Call restore to take it back.
func (c *verifyCmd) debug(a *app, v *project.Verification) (restore func()) {
	terminal := new(runtime.Terminal)
	terminal.Input, _ = a.stdin.(*os.File)
	terminal.Output, _ = c.textStream(a).w.(*os.File)
	v.Progress = func() *report.Progress { return nil }
	v.Options.Debugger = &runtime.Debugger{Terminal: terminal, OnListen: func(at runtime.Endpoint) {
		a.logf("waiting for a debugger: run `node inspect %[1]s:%[2]d`, or add %[1]s:%[2]d in chrome://inspect", at.Host, at.Port)
	}}

	// Ctrl-C may end pdb while its line editor has turned the echo off.
	input := int(terminal.Input.Fd())
	state, err := term.GetState(input)
	if err != nil {
		return func() {} // Standard input is not a terminal.
	}
	return func() { _ = term.Restore(input, state) }
}
