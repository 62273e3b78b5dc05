package jsonrpc

import (
	"testing"

	"github.com/zsdl-lang/zsdl/internal/lang/plan"
	"github.com/zsdl-lang/zsdl/internal/runtime/worker"
)

var noReplies = []string{
	"", "hello", `[1]`, `{"id": 8, "result": 1}`, `{"id": "7", "result": 1}`, `{"id": 7}`, `{"id": 7, "error": "no"}`,
	`{"id": 7, "result": 1, "error": {"code": 1}}`, `{"id": 7, "result": 1, "result": 2}`, "{\"id\": 7, \"result\": \"\xff\"}",
	`{"id": null, "error": {"code": -32700}}`, `{"id": 7, "result": {"type": "bytes", "value": "\\q"}}`, `{"id": 7, "result": 1} {}`,
}

func resultOf(line []byte) (any, *plan.Fault) {
	got := newSession("", 0, 0).answerOf(worker.Reply{Payload: line}, 7, "f")
	return got.result, got.fault
}

func TestALineThatIsNoReplyIsACrash(t *testing.T) {
	for _, line := range noReplies {
		if _, fault := resultOf([]byte(line)); fault == nil || fault.Cause != plan.Crashed {
			t.Errorf("%q gave %v", line, fault)
		}
	}
}

func FuzzReply(f *testing.F) {
	for _, line := range append(noReplies, `{"id": 7, "error": {"code": 1, "message": "no"}}`,
		`{"id": 7, "result": [{"type": "object", "class": "A", "value": 1}]}`, `{"id": 7, "result": ["f", {"name": "A.g", "params": ["n"]}]}`) {
		f.Add([]byte(line))
	}
	f.Fuzz(func(t *testing.T, line []byte) {
		parseNames(line)
		if result, fault := resultOf(line); fault != nil && (result != nil || fault.Message == "") {
			t.Errorf("%q gave %v with %+v", line, result, fault)
		}
	})
}

func TestAnErrorOfTheProtocolIsNoRejection(t *testing.T) {
	for _, code := range []string{"-32700", "-32600", "-32601", "-32602", "-32603"} {
		line := `{"id": 7, "error": {"code": ` + code + `}}`
		if _, fault := resultOf([]byte(line)); fault == nil || fault.Cause == plan.Raised {
			t.Errorf("%s gave %+v", code, fault)
		}
	}
}
