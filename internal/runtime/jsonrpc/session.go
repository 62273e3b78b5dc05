package jsonrpc

import (
	"context"
	"slices"
	"time"

	"github.com/zsdl-lang/zsdl/internal/lang/plan"
	"github.com/zsdl-lang/zsdl/internal/runtime/backend"
	"github.com/zsdl-lang/zsdl/internal/runtime/worker"
)

type session struct {
	worker.Worker
	what, version string
	loadTimeout   time.Duration
	files         []string
	// isGo is set if the program is zsdl's own adapter for a Go package, which lists every function and answers in
	// order.
	isGo bool

	lastID int64
	names  names
	// called holds the methods that have been called at least once.
	called map[string]bool
	// process counts the processes that have been started.
	process int
	// handles holds the objects that the current plan has received.
	handles     map[string]*handle
	owesRelease bool
}

// newSession returns a session whose Start the caller must set. patience is how long the first reply may take.
func newSession(what string, loadTimeout, startTimeout time.Duration) *session {
	s := &session{what: what, loadTimeout: loadTimeout, called: map[string]bool{}, handles: map[string]*handle{}}
	s.Lines, s.IDOf, s.Greeted = true, idOf, s.greeted
	s.Hello = s.request(call{method: "zsdl.version"}, startTimeout)
	return s
}

// greeted reads the reply to `zsdl.version`. An error reply only means that the version is unknown.
func (s *session) greeted(reply worker.Reply) error {
	s.process++
	clear(s.handles)
	response, fault := s.read(reply, s.Hello.ID)
	if fault != nil {
		return worker.LoadError(s.what, "zsdl.version()", reply, fault)
	}
	s.version = response.Text("result")
	return nil
}

func (s *session) Version(context.Context) string { return s.version }

func (s *session) Files() []string { return s.files }

// Run implements backend.Session. It pipelines consecutive plans that are each a single call.
func (s *session) Run(ctx context.Context, count int, plans backend.Plans, report backend.Report) error {
	const batch = 2048
	// A wrong library needs the program's own spelling of each name.
	if count > 0 && plans(0).Wrong != nil {
		if err := s.askNames(ctx); err != nil {
			return err
		}
	}
	for next := 0; next < count; {
		var calls []call
		for next+len(calls) < count && len(calls) < batch {
			c, isSingle := s.singleCall(plans(next + len(calls)))
			if !isSingle {
				break
			}
			calls = append(calls, c)
		}
		if calls == nil {
			seen, err := s.runSequentially(ctx, plans(next))
			if err != nil {
				return err
			}
			if report(next, seen) {
				s.Close()
			} else {
				next++
			}
			continue
		}
		if err := s.sendAhead(ctx, next, calls, plans, report); err != nil {
			return err
		}
		next += len(calls)
	}
	return nil
}

func (s *session) sendAhead(ctx context.Context, first int, calls []call, plans backend.Plans, report backend.Report) error {
	requests, sent := make([]worker.Request, len(calls)), 0
	return s.Do(ctx, len(calls), func(i int) worker.Request {
		requests[i], sent = s.request(calls[i], plans(first+i).Timeout), i+1
		return requests[i]
	}, func(i int, reply worker.Reply) worker.Next {
		defer s.endHandles()
		got := s.answerOf(reply, requests[i].ID, calls[i].method)
		seen := s.host(func(call) answer { return got }).Run(plans(first + i))
		seen.Duration, seen.Fresh = reply.Duration, reply.Fresh
		then := nextAfter(reply, got.fault, seen)
		if got.isLost && s.isLaterRequestAtFault(ctx, requests[i:sent]) {
			s.OneAtATime = true
			return worker.RetryFresh
		}
		if report(first+i, seen) {
			return worker.RetryFresh
		}
		return then
	})
}

// isLaterRequestAtFault reports whether the first reply was lost because of a later request, as can happen if the program serves
// several at once. It finds out by sending them one by one to a new process.
func (s *session) isLaterRequestAtFault(ctx context.Context, inFlight []worker.Request) bool {
	if s.isGo || len(inFlight) < 2 {
		return false
	}
	s.Close()
	probe := newSession(s.what, s.loadTimeout, s.Hello.Timeout)
	probe.Start = s.Start
	defer probe.Close()
	culprit := slices.IndexFunc(inFlight, func(request worker.Request) (isLost bool) {
		err := probe.Call(ctx, request, func(reply worker.Reply) { isLost = probe.answerOf(reply, request.ID, "").isLost })
		return isLost || err != nil
	})
	return culprit > 0
}

// runSequentially runs a plan whose calls may depend on each other, waiting for each reply in turn.
func (s *session) runSequentially(ctx context.Context, p *plan.Plan) (_ *plan.Observation, err error) {
	defer s.endHandles()
	start, isFirst := time.Now(), true
	noted := plan.Observation{Fresh: true}
	send := func(c call) (got answer) {
		s.called[c.method] = true
		left := p.Timeout - noted.Duration.Truncate(time.Millisecond)
		err = s.Do(ctx, 1, func(int) worker.Request { return s.request(c, left) }, func(_ int, reply worker.Reply) worker.Next {
			noted.Duration += reply.Duration
			noted.Fresh, isFirst = noted.Fresh && (reply.Fresh || !isFirst), false
			got = s.answerOf(reply, s.lastID, c.method)
			then := nextAfter(reply, got.fault, &noted)
			if then == worker.Restart {
				s.process++
			}
			return then
		})
		return got
	}
	seen := s.host(func(c call) answer {
		got := send(c)
		if got.fault != nil && got.fault.Unknown != "" {
			err = s.askNames(ctx)
			spelt := s.names.spelling(c.method)
			if spelt != c.method {
				got = send(call{spelt, c.params})
			}
		}
		if err != nil {
			return answer{fault: plan.Faultf(plan.Crashed, "%v", err)}
		}
		return got
	}).Run(p)
	seen.Duration, seen.Fresh, seen.Output = time.Since(start), noted.Fresh, noted.Output
	return seen, err
}

// nextAfter decides how to continue after a reply: a process that crashed is restarted. Only then is standard error kept in
// seen, because it cannot be matched to single calls.
func nextAfter(reply worker.Reply, fault *plan.Fault, seen *plan.Observation) worker.Next {
	if fault == nil || fault.Cause != plan.Crashed && fault.Cause != plan.Denied {
		return worker.Continue
	}
	seen.Output = reply.Output()
	return worker.Restart
}
