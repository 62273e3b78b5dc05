package jsonrpc

import (
	"encoding/json"
	"strconv"
	"time"

	"github.com/zsdl-lang/zsdl/internal/base/phrase"
	"github.com/zsdl-lang/zsdl/internal/lang/casefile"
	"github.com/zsdl-lang/zsdl/internal/lang/plan"
	"github.com/zsdl-lang/zsdl/internal/lang/value"
	"github.com/zsdl-lang/zsdl/internal/runtime/worker"
)

// The JSON-RPC error codes that do not mean that the input was rejected.
const (
	parseError     = -32700
	invalidRequest = -32600
	methodNotFound = -32601
	invalidParams  = -32602
	internalError  = -32603
)

const release = `{"jsonrpc": "2.0", "method": "zsdl.release", "params": []}` + "\n"

type call struct {
	method string
	params value.List
}

// answer is the outcome of a call.
type answer struct {
	result value.Value
	// changed holds the new value of each argument that the call changed, keyed by its index in decimal.
	changed *value.Map
	fault   *plan.Fault
	// isLost is set if no valid reply came. Another request in flight may then be at fault.
	isLost bool
}

func (s *session) request(c call, timeout time.Duration) worker.Request {
	s.lastID++
	line := `{"jsonrpc": "2.0", "id": ` + strconv.FormatInt(s.lastID, 10) + `, "method": ` + casefile.JSON(c.method) +
		`, "params": ` + casefile.JSON(c.params) + "}"
	if s.owesRelease {
		line, s.owesRelease = release+line, false
	}
	return worker.Request{Payload: []byte(line), ID: s.lastID, Timeout: timeout}
}

// endHandles forgets the handles of a plan. The program is told to release them along with the next request.
func (s *session) endHandles() {
	s.owesRelease = s.owesRelease || len(s.handles) > 0
	clear(s.handles)
}

func idOf(line []byte) int64 {
	var reply struct{ ID int64 }
	_ = json.Unmarshal(line, &reply) // A bad line is reported later, when it is read in full.
	return reply.ID
}

// read decodes the reply to a request, or returns the fault if the process crashed or the reply is invalid.
func (s *session) read(reply worker.Reply, id int64) (*value.Map, *plan.Fault) {
	if crash := reply.Crash; crash != nil {
		return nil, crash.Fault()
	}
	line := string(reply.Payload)
	parsed, err := casefile.ParseObject(line)
	var decoded value.Value
	if err == nil {
		decoded, err = value.PlainOf(s.withHandles(parsed.JSON)).Decode()
	}
	response, _ := decoded.(*value.Map)
	var flaw string
	_, hasCode := response.Map("error").Get("code").(int64)
	switch {
	case err != nil:
		flaw = err.Error() + "; anything else belongs on standard error"
	case response.Get("id") != id && response.Get("id") != float64(id):
		flaw = "its `id` is not that of an open request, such as " + strconv.FormatInt(id, 10)
	case response.Get("error") == nil && !response.Has("result"):
		flaw = "it has neither `result` nor `error`"
	case response.Get("error") != nil && response.Get("result") != nil:
		flaw = "it has both `result` and `error`"
	case response.Get("error") != nil && !hasCode:
		flaw = "its `error` has no integer `code`"
	default:
		return response, nil
	}
	return nil, plan.Faultf(plan.Crashed, "the target's process printed a line that is no reply, %s: %s", phrase.Brief(value.Repr(line)), flaw)
}

func (s *session) answerOf(reply worker.Reply, id int64, method string) answer {
	response, fault := s.read(reply, id)
	failure := response.Map("error")
	if failure == nil {
		return answer{result: response.Get("result"), changed: response.Map("changed"), fault: fault, isLost: fault != nil}
	}
	code, _ := failure.Get("code").(int64)
	message := failure.Text("message")
	if !s.isGo {
		message = "error " + strconv.FormatInt(code, 10) + ": " + message
	}
	fault = plan.Faultf(plan.Raised, "%s", message)
	listed := s.names.find(method)
	switch {
	case code == methodNotFound && listed != nil && listed.Uncallable != "":
		fault.Cause = plan.Unbound
	case code == methodNotFound:
		fault = s.unknown(method, message)
	case code == invalidParams:
		fault = argumentFault(message)
	case code == parseError, code == invalidRequest, code == internalError:
		fault.Cause = plan.Crashed
	default:
		fault.Classes = []string{strconv.FormatInt(code, 10)} // For `rejects_with`.
	}
	return answer{fault: fault}
}
