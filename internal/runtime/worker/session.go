package worker

import (
	"context"
	"errors"

	"github.com/zsdl-lang/zsdl/internal/base/phrase"
	"github.com/zsdl-lang/zsdl/internal/base/process"
	"github.com/zsdl-lang/zsdl/internal/lang/plan"
	"github.com/zsdl-lang/zsdl/internal/lang/value"
	"github.com/zsdl-lang/zsdl/internal/runtime/backend"
	"github.com/zsdl-lang/zsdl/internal/runtime/judge"
	"github.com/zsdl-lang/zsdl/internal/runtime/sandbox"
)

// Codec encodes requests and decodes replies.
type Codec struct {
	Append func([]byte, value.Value) []byte
	Decode func([]byte) (value.Value, error)
}

// Session implements the part of backend.Session that all workers share. The first request is {load: {…}}, which is
// answered with {fault} or with a reply specific to the driver. Every later request is a plan.
type Session struct {
	Worker
	Codec Codec
	// Lower translates a plan into the worker's language and adds it to the request. It is nil for a worker written in
	// Go.
	Lower  func(p *plan.Plan, request *value.Map) *plan.Program
	Target backend.Target
	// files collects the loaded files that the worker reports if Target.Follow is set.
	files []string
}

// Load returns the request that loads a library. It adds the folder to work in, and the rules of the worker's guard.
func (s *Session) Load(options *value.Map) Request {
	if s.Target.WorkDir != "" {
		options.Set("folder", s.Target.WorkDir)
	}
	if s.Target.NeedsGuard() {
		c := s.Target.Confinement
		options.Set("guard", value.MapOf("writable", value.Texts(c.Writable), "alone", c.Level == process.Unenforced))
	}
	request := value.MapOf("load", options)
	if s.Target.Follow {
		request.Set("follow", true)
	}
	if s.Target.Debugger != nil {
		s.debug(request)
	}
	return Request{Payload: s.Codec.Append(nil, request), Timeout: s.Target.LoadTimeout()}
}

// Ready is like Worker.Ready, but an error also carries the files that had loaded.
func (s *Session) Ready(ctx context.Context) error {
	err := s.Worker.Ready(ctx)
	return backend.WithFiles(err, s.files)
}

// Files implements backend.Session.
func (s *Session) Files() []string { return s.files }

// Read decodes a reply. It returns the reply's fields, which may be nil, and the fault or crash that it reports.
func (s *Session) Read(reply Reply) (*value.Map, *plan.Fault) {
	if crash := reply.Crash; crash != nil {
		return nil, crash.Fault()
	}
	v, err := s.Codec.Decode(reply.Payload)
	fields, isMap := v.(*value.Map)
	if err != nil || v != nil && !isMap {
		return nil, plan.Faultf(plan.Crashed, backend.Garbled)
	}
	s.files = append(s.files, value.Strings(fields.List("files"))...)
	if denied := fields.Map("denied"); denied != nil {
		denial := &process.Denial{Deed: process.Deed(denied.Text("deed")), Path: denied.Text("path"), Update: denied.Bool("update")}
		if s.current != nil {
			return fields, backend.DeniedFault(denial)
		}
		s.deniedLoading = append(s.deniedLoading, denial)
	}
	return fields, plan.ReadFault(fields.Map("fault"))
}

// LoadError builds the error for a library that did not load. call is the code that loads it, such as an import
// statement.
func LoadError(what, call string, reply Reply, fault *plan.Fault) error {
	if fault == nil {
		fault = plan.Faultf(plan.Crashed, backend.Garbled)
	}
	evidence := &backend.Evidence{Call: call, Output: reply.Output(), Trace: fault.Trace, Signal: fault.Signal}
	evidence.Crashed = fault.Cause == plan.Crashed
	return &backend.LoadError{What: what, Message: phrase.Shorten(fault.Message, 400), Evidence: evidence}
}

// Run implements backend.Session.
func (s *Session) Run(ctx context.Context, count int, plans backend.Plans, report backend.Report) error {
	// If a plan's sandbox cannot be made, an empty plan is sent in its place, so that the error is reported in order.
	setupErrors, holds := map[int]error{}, make([]bool, count)
	programs := make([]*plan.Program, count)
	var payload []byte
	return s.Do(ctx, count, func(i int) Request {
		p := plans(i)
		request, folder := Request{Timeout: p.Timeout}, ""
		if p.Setup != nil {
			folder, request.Release, setupErrors[i] = sandbox.New(s.Target.Confinement, p.Setup)
			if setupErrors[i] != nil {
				p = &plan.Plan{}
			}
		}
		fields := p.Request(folder)
		if s.Lower == nil {
			p.AddSteps(fields)
		} else {
			programs[i] = s.Lower(p, fields)
		}
		payload = s.Codec.Append(payload[:0], fields)
		request.Payload, holds[i] = payload, p.Confirm
		return request
	}, func(i int, reply Reply) Next {
		fields, fault := s.Read(reply)
		if fields.Bool("restart") && !reply.Fresh {
			return RetryFresh
		}
		seen := plan.ReadReply(fields)
		if fault != nil && programs[i] != nil {
			programs[i].Locate(fault, int(fields.Map("fault").Int("line", 0)))
		}
		programs[i] = nil
		seen.Fault = fault
		if setupErrors[i] != nil {
			seen.Fault = plan.Faultf(plan.Unbound, "%v", setupErrors[i])
		}
		seen.Duration, seen.Fresh = reply.Duration, reply.Fresh
		if fields != nil || fault != nil || s.Target.KeepOutput {
			seen.Output = reply.Output()
		}
		switch {
		case report(i, seen):
			return RetryFresh
		case holds[i] && fields != nil:
			return Resume
		}
		return Continue
	})
}

// Evaluate returns the value of one expression.
func (s *Session) Evaluate(ctx context.Context, e plan.Expr, view plan.View) (v value.Value, err error) {
	p := &plan.Plan{Steps: []plan.Step{{Mode: plan.Observe, Exprs: []plan.Expr{e}}}, View: view, Timeout: s.Target.LoadTimeout()}
	seen, err := backend.RunOne(ctx, s.Run, p)
	if seen.Fault != nil {
		err = errors.Join(err, errors.New(judge.Explain(seen.Fault)))
	} else if len(seen.Sightings) == 1 && len(seen.Sightings[0].Values) == 1 && !seen.Sightings[0].Values[0].Opaque {
		v = seen.Sightings[0].Values[0].Value
	}
	return v, err
}
