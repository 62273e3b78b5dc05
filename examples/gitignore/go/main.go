// This is the adapter of `zsdl init jsonrpc`, cut down to what go-git needs.
package main

import (
	"encoding/json"
	"fmt"
	"os"
	"runtime/debug"
	"strings"

	"github.com/go-git/go-git/v5/plumbing/format/gitignore"
)

func call(method string, params []json.RawMessage) (any, error) {
	if method != "ignored" {
		return nil, failure{-32601, "no function " + method}
	}
	var rules, path string
	if err := unpack(params, &rules, &path); err != nil {
		return nil, err
	}
	// go-git drops comments and blank lines as it reads a file.
	var patterns []gitignore.Pattern
	for _, line := range strings.Split(rules, "\n") {
		if !strings.HasPrefix(line, "#") && strings.TrimSpace(line) != "" {
			patterns = append(patterns, gitignore.ParsePattern(line, nil))
		}
	}
	return gitignore.NewMatcher(patterns).Match(strings.Split(path, "/"), false), nil
}

type failure struct {
	Code    int    `json:"code"`
	Message string `json:"message"`
}

func (f failure) Error() string { return f.Message }

func unpack(params []json.RawMessage, into ...any) error {
	if len(params) != len(into) {
		return failure{-32602, fmt.Sprintf("takes %d arguments, not %d", len(into), len(params))}
	}
	for i, param := range params {
		if err := json.Unmarshal(param, into[i]); err != nil {
			return failure{-32602, err.Error()}
		}
	}
	return nil
}

func answer(method string, params []json.RawMessage) (key string, value any) {
	defer func() {
		if cause := recover(); cause != nil {
			debug.PrintStack()
			key, value = "error", failure{-32603, fmt.Sprint("panic: ", cause)}
		}
	}()
	result, err := call(method, params)
	if own, ok := err.(failure); ok {
		return "error", own
	} else if err != nil {
		return "error", failure{1, err.Error()}
	}
	return "result", result
}

func main() {
	in, out := json.NewDecoder(os.Stdin), json.NewEncoder(os.Stdout)
	for {
		var request struct {
			ID     json.RawMessage
			Method string
			Params []json.RawMessage
		}
		if in.Decode(&request) != nil {
			return
		}
		key, value := answer(request.Method, request.Params)
		if err := out.Encode(map[string]any{"jsonrpc": "2.0", "id": request.ID, key: value}); err != nil {
			panic(err)
		}
	}
}
