package lsp

import "github.com/zsdl-lang/zsdl/internal/runtime"

const debugCommand = "zsdl.debug"

// attachParams asks the client to attach a debugger, as docs/lsp.md describes it.
type attachParams struct {
	Token         string         `json:"token,omitzero"`
	Adapter       string         `json:"adapter"`
	Host          string         `json:"host"`
	Port          int            `json:"port"`
	Configuration map[string]any `json:"configuration"`
}

// debugger returns a Debugger that asks the client to attach to each process of a run.
func (r *request) debugger(token string) *runtime.Debugger {
	return &runtime.Debugger{DebugpyPath: r.settings.DebugpyPath, OnListen: func(at runtime.Endpoint) {
		params := attachParams{Token: token, Adapter: "debugpy", Host: at.Host, Port: at.Port, Configuration: debugpyConfiguration()}
		if at.WebSocket != "" {
			params.Adapter, params.Configuration = "js-debug", jsDebugConfiguration(at)
		}
		r.server.notify("zsdl/attach", params)
	}}
}

// debugpyConfiguration makes debugpy step into installed packages, since the library is often one, and skip the worker's own
// code.
func debugpyConfiguration() map[string]any {
	return map[string]any{
		"request": "attach", "justMyCode": false, "redirectOutput": true,
		"rules": []map[string]any{{"path": "**/<*>", "include": false}},
	}
}

// jsDebugConfiguration makes js-debug pause until it has read the inline source map of the steps. Otherwise it would miss
// their breakpoints.
func jsDebugConfiguration(at runtime.Endpoint) map[string]any {
	return map[string]any{
		"request": "attach", "address": at.Host, "port": at.Port, "websocketAddress": at.WebSocket,
		"continueOnAttach": false, "autoAttachChildProcesses": false, "attachExistingChildren": false,
		"pauseForSourceMap": true, "resolveSourceMapLocations": []string{"**"}, "outFiles": []string{}, "smartStep": true,
		"skipFiles": []string{"<node_internals>/**", "**/zsdl-worker/**"},
	}
}
