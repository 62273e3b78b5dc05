package cli

import "github.com/zsdl-lang/zsdl/lsp"

type lspCmd struct {
	Stdio bool `help:"Speak on standard input and output, as is always done."`
	// Some clients add this flag to every server's command line.
	ClientProcessID int `name:"clientProcessId" hidden:""`
}

// Run serves one session. As the protocol asks, the status is 1 if the session ends badly.
func (*lspCmd) Run(a *app) error {
	if err := lsp.Serve(a.ctx, a.stdin, a.stdout, lsp.Options{Version: buildVersion()}); err != nil {
		a.logf("%s: %s", a.name, err)
		a.raise(exitFinding)
	}
	return nil
}
