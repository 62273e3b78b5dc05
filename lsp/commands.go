package lsp

import (
	"fmt"
	"slices"
	"strings"

	"go.lsp.dev/protocol"

	"github.com/zsdl-lang/zsdl/grammar/source"
	"github.com/zsdl-lang/zsdl/internal/compiler"
)

const (
	runCommand     = "zsdl.run"
	cancelCommand  = "zsdl.cancel"
	compileCommand = "zsdl.compile"
	applyCommand   = "zsdl.applyEdit"
)

func command(title, name string, argument any) protocol.Command {
	return protocol.Command{Title: title, Command: name, Arguments: []protocol.LSPAny{rawJSON(argument)}}
}

func (r *request) executeCommand(params *protocol.ExecuteCommandParams) (any, error) {
	var argument []byte
	if len(params.Arguments) > 0 {
		argument = params.Arguments[0]
	}
	if params.Command == applyCommand {
		edit, err := decode[protocol.ApplyWorkspaceEditParams](argument)
		if err == nil {
			_, err = r.server.conn.Call(r.ctx, protocol.MethodWorkspaceApplyEdit, edit, nil)
		}
		return nil, err
	}
	if params.Command == draftCommand {
		asked, err := decode[draftParams](argument)
		if err != nil {
			return nil, err
		}
		return nil, r.draft(*asked, params.WorkDoneToken)
	}
	if params.Command == strengthCommand {
		asked, err := decode[strengthParams](argument)
		if err != nil {
			return nil, err
		}
		return r.measure(*asked, params.WorkDoneToken)
	}
	chosen, err := decode[selection](argument)
	switch {
	case err != nil:
		return nil, err
	case params.Command == cancelCommand:
		r.server.cancelRuns(func(active *run) bool { return chosen.URI == "" || active.ids[nameOf(chosen.URI)] != nil })
		return nil, nil
	case params.Command != runCommand && params.Command != debugCommand && params.Command != compileCommand:
		return nil, invalidParams("zsdl has no command %q", params.Command)
	case chosen.URI == "":
		return nil, invalidParams("%s takes one argument, an object with a `uri`", params.Command)
	case params.Command == compileCommand:
		return r.compile(nameOf(chosen.URI))
	}
	return r.runAndReport(runParams{Selections: []selection{*chosen}, WorkDoneToken: params.WorkDoneToken,
		Debug: params.Command == debugCommand})
}

func (r *request) compile(name string) (string, error) {
	a, err := r.load(name)
	if err != nil {
		return "", err
	}
	if a.configErr != nil {
		return "", a.configErr
	}
	i := slices.IndexFunc(a.Diagnostics, func(d source.Diagnostic) bool { return d.Severity == source.Error })
	if i >= 0 {
		return "", fmt.Errorf("the spec has errors: %w", a.Diagnostics[i])
	}
	var compiled strings.Builder
	err = compiler.Compile(&compiled, a.Spec)
	return compiled.String(), err
}

// runAndReport tells the user how a run went, since most clients drop the result
// of a command.
func (r *request) runAndReport(params runParams) (*summary, error) {
	ended, err := r.run(params, nil)
	if err != nil || r.settings.Events {
		return ended, err
	}
	for _, p := range ended.Problems {
		r.server.show(protocol.MessageTypeError, p.Message)
	}
	switch {
	case ended.total() == 0:
	case ended.Failed > 0, ended.Weak > 0:
		r.server.show(protocol.MessageTypeWarning, ended.Message)
	default:
		r.server.show(protocol.MessageTypeInfo, ended.Message)
	}
	return ended, nil
}

type runParams struct {
	WorkDoneToken protocol.ProgressToken `json:"workDoneToken"`
	Token         string                 `json:"token"`
	Selections    []selection            `json:"selections"`
	Follow        bool                   `json:"follow"`
	Debug         bool                   `json:"debug"`
}

type resultsParams struct {
	Token   string   `json:"token"`
	Results []result `json:"results"`
}

func (r *request) runStreaming(params *runParams) (*summary, error) {
	return r.run(*params, func(results []result) {
		r.server.notify("zsdl/results", resultsParams{params.Token, results})
	})
}
