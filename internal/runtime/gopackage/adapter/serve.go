// Package adapter answers zsdl's JSON-RPC protocol for any Go package, by reflection.
//
// zsdl does not link it. Its files are compiled as a main package in the user's module,
// so they import only the standard library, and use nothing newer than Go 1.22.
package adapter

import (
	"encoding/json"
	"fmt"
	"os"
	"reflect"
	"runtime"
	"runtime/debug"
	"strings"
)

// Library is what zsdl has read from a package's source.
type Library struct {
	Path, Version string
	Exports       []Export
}

// Export is a function, a type, or a method under the name "Type.Method".
type Export struct {
	Name, Doc, File string
	Line            int
	// Params has the names of the parameters.
	Params []string
	// Function is the function itself, and Pointer a nil pointer to the type. Methods and interfaces have neither.
	Function, Pointer any
	// Generic is "function" or "type" for one that has type parameters.
	Generic string
}

// The error codes of a reply.
const (
	rejected       = 1
	methodNotFound = -32601
	invalidParams  = -32602
	internalError  = -32603
)

type failure struct {
	Code    int    `json:"code"`
	Message string `json:"message"`
}

func failf(code int, format string, args ...any) *failure {
	return &failure{code, fmt.Sprintf(format, args...)}
}

type request struct {
	ID     json.RawMessage
	Method string
	Params json.RawMessage
}

type reply struct {
	Version string          `json:"jsonrpc"`
	ID      json.RawMessage `json:"id"`
	Result  json.RawMessage `json:"result,omitempty"`
	Changed map[int]any     `json:"changed,omitempty"`
	Error   *failure        `json:"error,omitempty"`
}

type server struct {
	*catalogue
	// objects are the values behind the handles, and ids the handle of each pointer among them.
	objects []reflect.Value
	ids     map[any]int
}

// Serve answers requests until there are no more.
func Serve(library Library) {
	requests, replies := os.Stdin, os.Stdout
	if runtime.GOOS == "windows" {
		os.Stdout = os.Stderr
	} else {
		requests, replies = os.NewFile(3, "requests"), os.NewFile(4, "replies")
	}
	// Endless recursion would otherwise take a gigabyte and seconds before it crashed.
	debug.SetMaxStack(256 << 20)
	s := &server{catalogue: newCatalogue(library), ids: map[any]int{}}
	in, out := json.NewDecoder(requests), json.NewEncoder(replies)
	for {
		var asked request
		if in.Decode(&asked) != nil {
			return
		}
		if asked.Method == "zsdl.release" {
			s.objects = nil
			clear(s.ids)
		} else if out.Encode(s.answer(asked)) != nil {
			return
		}
	}
}

func (s *server) answer(asked request) (r reply) {
	r = reply{Version: "2.0", ID: asked.ID}
	defer func() {
		if cause := recover(); cause != nil {
			fmt.Fprintf(os.Stderr, "panic: %v\n%s", cause, packageFrames())
			r.Error = failf(internalError, "panic: %v", cause)
		}
	}()
	var result any
	switch asked.Method {
	case "zsdl.version":
		result = s.Version
	case "zsdl.names":
		result = s.names()
	default:
		result, r.Changed, r.Error = s.call(asked.Method, asked.Params)
	}
	if r.Error == nil {
		r.Result = marshal(result)
	}
	return r
}

// marshal writes what the adapter has built, which is always JSON.
func marshal(v any) json.RawMessage {
	text, err := json.Marshal(v)
	if err != nil {
		panic(err)
	}
	return text
}

// packageFrames returns the stack of a panic, without the frames of the adapter and of Go's runtime.
func packageFrames() string {
	callers := make([]uintptr, 40)
	frames := runtime.CallersFrames(callers[:runtime.Callers(0, callers)])
	var stack strings.Builder
	for more := true; more; {
		var frame runtime.Frame
		frame, more = frames.Next()
		owner, _, _ := strings.Cut(frame.Function, ".")
		if owner != "main" && owner != "runtime" && owner != "reflect" {
			fmt.Fprintf(&stack, "%s\n\t%s:%d\n", frame.Function, frame.File, frame.Line)
		}
	}
	return stack.String()
}
