package jsonrpc

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/zsdl-lang/zsdl/internal/lang/eval"
	"github.com/zsdl-lang/zsdl/internal/lang/outline"
	"github.com/zsdl-lang/zsdl/internal/lang/plan"
	"github.com/zsdl-lang/zsdl/internal/lang/value"
)

// host returns an evaluator in which every call to the library is answered by send.
func (s *session) host(send func(call) answer) eval.Host {
	spelling := func(name string) string { return s.names.spelling(name) }
	return eval.Host{FindsAny: !s.isGo, Spelling: spelling, Function: func(name string) (eval.Func, error) {
		// A value may have methods that its listed class lacks, so only the program can refuse one.
		if s.isGo && !strings.Contains(name, ".") && s.names.find(name) == nil {
			return nil, s.unknown(name, fmt.Sprintf("%s has no `%s`", s.what, name))
		}
		return func(args []any, kwargs *value.Map) (any, error) {
			params, err := s.params(name, args, kwargs)
			if err != nil {
				return nil, err
			}
			got := send(call{name, params})
			if got.fault != nil {
				return nil, got.fault
			}
			for key, now := range got.changed.All() {
				i, err := strconv.Atoi(key)
				if err == nil && 0 <= i && i < len(args) {
					args[i] = eval.Changed{To: now}
				}
			}
			return got.result, nil
		}, nil
	}}
}

// params builds a call's positional parameters. Keywords that name a Go function's next parameters become positional,
// and the rest are passed as one final mapping.
func (s *session) params(function string, args []any, kwargs *value.Map) (value.List, error) {
	params := value.List(slices.Clip(args))
	var keywords []string
	for keyword := range kwargs.All() {
		keywords = append(keywords, keyword)
	}
	listed := s.names.find(function)
	if s.isGo && listed != nil && len(keywords) > 0 && listed.Uncallable == "" {
		given := len(args) - strings.Count(listed.Name, ".")
		rest := listed.symbol().Structured()
		rest = rest[min(max(given, 0), len(rest)):]
		for ; len(rest) > 0; rest = rest[1:] {
			i := slices.IndexFunc(keywords, func(keyword string) bool { return outline.Fold(keyword) == outline.Fold(rest[0].Name) })
			if i < 0 {
				break
			}
			params, keywords = append(params, kwargs.Get(keywords[i])), slices.Delete(keywords, i, i+1)
		}
		if len(keywords) > 0 && len(rest) == 0 {
			return nil, argumentFault(fmt.Sprintf("%s has no parameter left for the keyword `%s`", listed.Name, keywords[0]))
		}
	}
	if len(keywords) > 0 {
		options := value.NewMap()
		for _, keyword := range keywords {
			options.Set(keyword, kwargs.Get(keyword))
		}
		params = append(params, options)
	}
	spelt, err := s.spell(params)
	if err != nil {
		return nil, err
	}
	return spelt.(value.List), nil
}

func (s *session) unknown(name, message string) *plan.Fault {
	return &plan.Fault{Cause: plan.Unbound, Step: -1, Message: message, Unknown: name, Known: s.names.all()}
}

// singleCall returns the call of a plan that consists of just one call with constant arguments. Such plans can be
// pipelined.
func (s *session) singleCall(p *plan.Plan) (only call, isSingle bool) {
	if len(p.Steps) != 1 || len(p.Steps[0].Exprs) != 1 || p.Confirm {
		return only, false
	}
	e := p.Steps[0].Exprs[0]
	if e.Op != plan.OpCall || e.Operands[0].Op != plan.OpGet || e.Operands[0].Operands[0].Op != plan.OpLibrary ||
		slices.ContainsFunc(e.Operands[1:], func(arg plan.Expr) bool { return arg.Op != plan.OpConst }) {
		return only, false
	}
	s.host(func(c call) answer {
		only, isSingle = c, true
		return answer{}
	}).Run(p)
	// A method's first call is not pipelined, because the program may turn out to spell its name differently.
	return only, isSingle && s.called[only.method]
}
