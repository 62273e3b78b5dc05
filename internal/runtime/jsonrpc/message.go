package jsonrpc

import (
	"slices"
	"strconv"
	"time"

	"github.com/zsdl-lang/zsdl/internal/lang/eval"

	"github.com/zsdl-lang/zsdl/internal/base/phrase"
	"github.com/zsdl-lang/zsdl/internal/lang/casefile"
	"github.com/zsdl-lang/zsdl/internal/lang/plan"
	"github.com/zsdl-lang/zsdl/internal/lang/value"
	"github.com/zsdl-lang/zsdl/internal/runtime/worker"
)

// helloID is the id of a session's first request.
const helloID = 1

// The error codes that are no rejection.
const (
	parseError     = -32700
	invalidRequest = -32600
	methodNotFound = -32601
	invalidParams  = -32602
	internalError  = -32603
)

type call struct {
	method string
	params value.List
}

// host gives a plan a library whose every function is answered by answer.
func host(answer func(call) (any, *plan.Fault)) eval.Host {
	return eval.Host{FindsAny: true, Function: func(name string) (eval.Func, error) {
		return func(args []any, kwargs *value.Map) (any, error) {
			params, err := eval.DataOf(args)
			if err != nil {
				return nil, err
			}
			c := call{name, params}
			if kwargs.Len() > 0 {
				c.params = append(c.params, kwargs)
			}
			result, fault := answer(c)
			if fault != nil {
				return nil, fault
			}
			return result, nil
		}, nil
	}}
}

// singleCall returns the call of a plan that does nothing else, and so need not wait for the one before.
func singleCall(p *plan.Plan) (only call, isSingle bool) {
	if len(p.Steps) != 1 || len(p.Steps[0].Exprs) != 1 || p.Confirm {
		return only, false
	}
	e := p.Steps[0].Exprs[0]
	if e.Op != plan.OpCall || e.Operands[0].Op != plan.OpGet || e.Operands[0].Operands[0].Op != plan.OpLibrary ||
		slices.ContainsFunc(e.Operands[1:], func(arg plan.Expr) bool { return arg.Op != plan.OpConst }) {
		return only, false
	}
	host(func(c call) (any, *plan.Fault) {
		only, isSingle = c, true
		return nil, nil
	}).Run(p)
	return only, isSingle
}

func (s *session) request(c call, timeout time.Duration) worker.Request {
	s.lastID++
	line := `{"jsonrpc": "2.0", "id": ` + strconv.FormatInt(s.lastID, 10) + `, "method": ` + casefile.JSON(c.method) +
		`, "params": ` + casefile.JSON(c.params) + "}"
	return worker.Request{Payload: []byte(line), Timeout: timeout}
}

// read returns the reply to a request, or the crash that came in its place.
func read(reply worker.Reply, id int64) (*value.Map, *plan.Fault) {
	if crash := reply.Crash; crash != nil {
		return nil, crash.Fault()
	}
	line := string(reply.Payload)
	said, err := casefile.ParseObject(line)
	var flaw string
	switch _, hasCode := said.Map("error").Get("code").(int64); {
	case err != nil:
		flaw = err.Error() + "; anything else belongs on standard error"
	case !value.Equal(said.Get("id"), id):
		flaw = "its `id` is not " + strconv.FormatInt(id, 10)
	case said.Get("error") == nil && !said.Has("result"):
		flaw = "it has neither `result` nor `error`"
	case said.Get("error") != nil && said.Get("result") != nil:
		flaw = "it has both `result` and `error`"
	case said.Get("error") != nil && !hasCode:
		flaw = "its `error` has no integer `code`"
	default:
		return said, nil
	}
	return nil, plan.Faultf(plan.Crashed, "the target's process printed a line that is no reply, %s: %s", phrase.Brief(value.Repr(line)), flaw)
}

func resultOf(reply worker.Reply, id int64) (value.Value, *plan.Fault) {
	said, fault := read(reply, id)
	failure := said.Map("error")
	if failure == nil {
		return said.Get("result"), fault
	}
	code, _ := failure.Get("code").(int64)
	fault = plan.Faultf(plan.Raised, "error %d: %s", code, failure.Text("message"))
	if code == methodNotFound {
		fault.Unknown = "a method"
	}
	switch code {
	case methodNotFound, invalidParams:
		fault.Cause = plan.Unbound
	case parseError, invalidRequest, internalError:
		fault.Cause = plan.Crashed
	default:
		fault.Classes = []string{strconv.FormatInt(code, 10)} // For `rejects_with`.
	}
	return nil, fault
}
