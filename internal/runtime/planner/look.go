package planner

import (
	"slices"
	"time"

	"github.com/zsdl-lang/zsdl/internal/lang/plan"
	"github.com/zsdl-lang/zsdl/internal/lang/spec"
	"github.com/zsdl-lang/zsdl/internal/lang/syntax"
	"github.com/zsdl-lang/zsdl/internal/runtime/judge"
)

// Question is a statement of made-up steps.
type Question struct {
	syntax.Stmt
	// IsAsked says that the statement assigns a call to one variable, and that the facts of that call are wanted.
	IsAsked bool
	// Watched names the variables whose facts are wanted after the call.
	Watched []string
}

// Look plans made-up steps that assert nothing. Each question that is asked gives one sighting, whose Step is its index.
func (p *Planner) Look(questions []Question, timeout time.Duration) *judge.Check {
	own := &syntax.Steps{Binds: map[string]*syntax.Expr{}}
	for _, question := range questions {
		for _, target := range syntax.Targets(question.Stmt) {
			if target != nil && target.Kind == syntax.Name {
				own.Binds[target.Text] = target
			}
		}
	}
	check := &judge.Check{Plan: plan.Plan{Timeout: timeout, View: plan.Steps}}
	s := p.newScript(check, nil, &spec.Steps{Parts: [3]*syntax.Steps{own, own, own}})
	for i, question := range questions {
		first := len(s.Steps)
		if question.IsAsked {
			s.ask(question)
		} else {
			s.statement(question.Stmt, func() {})
		}
		for j := first; j < len(s.Steps); j++ {
			s.Steps[j].ID = i
		}
	}
	for i, step := range slices.Backward(s.Steps) {
		if step.Mode == plan.Look {
			s.Steps[i].Text = plan.Last
			break
		}
	}
	return s.finish()
}

func (s *script) ask(question Question) {
	assignment := question.Stmt.(*syntax.Assign)
	exprs := []plan.Expr{s.lower.Expr(assignment.Value), s.target(assignment.Targets[0])}
	for _, name := range question.Watched {
		exprs = append(exprs, plan.Var(name))
	}
	s.add(plan.Look, "", exprs...)
}
