package lsp

import (
	"go.lsp.dev/protocol"

	"github.com/zsdl-lang/zsdl/grammar/source"
	"github.com/zsdl-lang/zsdl/internal/runtime"
)

const debugCommand = "zsdl.debug"

// attachParams asks the client to attach a debugger, as docs/lsp.md describes it.
type attachParams struct {
	Token         string         `json:"token,omitzero"`
	Adapter       string         `json:"adapter"`
	Host          string         `json:"host"`
	Port          int            `json:"port"`
	Configuration map[string]any `json:"configuration"`
}

// debugger has the client attach to each process of a run.
func (r *request) debugger(token string) *runtime.Debugger {
	return &runtime.Debugger{DebugpyPath: r.settings.DebugpyPath, OnListen: func(at runtime.Endpoint) {
		params := attachParams{Token: token, Adapter: "debugpy", Host: at.Host, Port: at.Port, Configuration: debugpyConfiguration()}
		if at.WebSocket != "" {
			params.Adapter, params.Configuration = "js-debug", jsDebugConfiguration(at)
		}
		r.server.notify("zsdl/attach", params)
	}}
}

// debugpyConfiguration steps into installed packages, since the library is often one, and over the worker.
func debugpyConfiguration() map[string]any {
	return map[string]any{
		"request": "attach", "justMyCode": false, "redirectOutput": true,
		"rules": []map[string]any{{"path": "**/<*>", "include": false}},
	}
}

// jsDebugConfiguration waits for the source map of the steps, which is in no file, so that their breakpoints hold.
func jsDebugConfiguration(at runtime.Endpoint) map[string]any {
	return map[string]any{
		"request": "attach", "address": at.Host, "port": at.Port, "websocketAddress": at.WebSocket,
		"continueOnAttach": false, "autoAttachChildProcesses": false, "attachExistingChildren": false,
		"pauseForSourceMap": true, "resolveSourceMapLocations": []string{"**"}, "outFiles": []string{}, "smartStep": true,
		"skipFiles": []string{"<node_internals>/**", "**/zsdl-worker/**"},
	}
}

// addDebug puts a second lens beside the one that runs a single invariant.
func (l *lenses) addDebug(span source.Span, chosen selection) {
	if l.settings.Debugging && len(chosen.IDs) == 1 && runtime.CanDebug(l.spec.Spec.Library) {
		l.found = append(l.found, protocol.CodeLens{Range: l.mapper.Range(span), Command: command("Debug", debugCommand, chosen)})
	}
}
