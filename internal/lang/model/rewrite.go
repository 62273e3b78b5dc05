package model

import "go.starlark.net/syntax"

// addGuards rewrites statements, which are not yet resolved, to call the guards.
func addGuards(statements []syntax.Stmt) {
	for _, statement := range statements {
		switch s := statement.(type) {
		case *syntax.ExprStmt:
			guard(&s.X)
		case *syntax.ReturnStmt:
			guard(&s.Result)
		case *syntax.AssignStmt:
			guardTarget(s.LHS)
			guard(&s.RHS)
			if s.Op != syntax.EQ {
				s.RHS = callGuard(guardOperand, s.OpPos, tokenLiteral(Operator(s.Op), s.OpPos), s.RHS)
				s.Op = syntax.CIRCUMFLEX_EQ
			}
		case *syntax.IfStmt:
			guard(&s.Cond)
			addGuards(s.True)
			addGuards(s.False)
		case *syntax.WhileStmt:
			guard(&s.Cond)
			addGuards(s.Body)
		case *syntax.ForStmt:
			guardTarget(s.Vars)
			guard(&s.X)
			addGuards(s.Body)
		case *syntax.DefStmt:
			guardDefaults(s.Params)
			addGuards(s.Body)
		}
	}
}

// Operator returns + for +=, and so on.
func Operator(augmented syntax.Token) syntax.Token { return augmented - syntax.PLUS_EQ + syntax.PLUS }

func guard(place *syntax.Expr) {
	switch e := (*place).(type) {
	case *syntax.ParenExpr:
		guard(&e.X)
	case *syntax.DotExpr:
		guard(&e.X)
		e.X = callGuard(guardMethods, e.Dot, e.X)
	case *syntax.UnaryExpr:
		guard(&e.X)
		if e.Op != syntax.NOT && !is[*syntax.Literal](e.X) {
			e.X = callGuard(guardMade, e.OpPos, e.X)
		}
	case *syntax.CondExpr:
		guard(&e.Cond)
		guard(&e.True)
		guard(&e.False)
	case *syntax.BinaryExpr:
		guard(&e.X)
		guard(&e.Y)
		comparesLiteral := IsComparison(e.Op) && (is[*syntax.Literal](e.X) || is[*syntax.Literal](e.Y))
		if e.Op != syntax.AND && e.Op != syntax.OR && e.Op != syntax.EQ && !comparesLiteral {
			*place = callGuard(guardBinary, e.OpPos, tokenLiteral(e.Op, e.OpPos), e.X, e.Y)
		}
	case *syntax.CallExpr:
		guard(&e.Fn)
		guardAll(e.Args)
		e.Fn = callGuard(guardCallee, e.Lparen, e.Fn)
	case *syntax.IndexExpr:
		guardTarget(e)
	case *syntax.DictEntry:
		guardHashed(&e.Key, e.Colon)
		guard(&e.Value)
	case *syntax.LambdaExpr:
		guardDefaults(e.Params)
		guard(&e.Body)
	default:
		if guardParts(e) {
			*place = callGuard(guardMade, syntax.Start(e), e)
		}
	}
}

// guardParts guards the parts of an expression that builds a container, and
// reports whether it is one.
func guardParts(expr syntax.Expr) bool {
	switch e := expr.(type) {
	case *syntax.SliceExpr:
		guard(&e.X)
		guard(&e.Lo)
		guard(&e.Hi)
		guard(&e.Step)
	case *syntax.ListExpr:
		guardAll(e.List)
	case *syntax.TupleExpr:
		guardAll(e.List)
	case *syntax.DictExpr:
		guardAll(e.List)
	case *syntax.Comprehension:
		guard(&e.Body)
		for _, clause := range e.Clauses {
			switch clause := clause.(type) {
			case *syntax.ForClause:
				guardTarget(clause.Vars)
				guard(&clause.X)
			case *syntax.IfClause:
				guard(&clause.Cond)
			}
		}
	default:
		return false
	}
	return true
}

func guardAll(exprs []syntax.Expr) {
	for i := range exprs {
		guard(&exprs[i])
	}
}

func guardTarget(target syntax.Expr) {
	var targets []syntax.Expr
	switch t := target.(type) {
	case *syntax.IndexExpr:
		guard(&t.X)
		guardHashed(&t.Y, t.Lbrack)
	case *syntax.ParenExpr:
		guardTarget(t.X)
	case *syntax.TupleExpr:
		targets = t.List
	case *syntax.ListExpr:
		targets = t.List
	}
	for _, part := range targets {
		guardTarget(part)
	}
}

func guardHashed(key *syntax.Expr, at syntax.Position) {
	guard(key)
	if !is[*syntax.Literal](*key) {
		*key = callGuard(guardKey, at, *key)
	}
}

func guardDefaults(params []syntax.Expr) {
	for _, param := range params {
		if optional, ok := param.(*syntax.BinaryExpr); ok {
			guard(&optional.Y)
		}
	}
}

func callGuard(name string, at syntax.Position, args ...syntax.Expr) syntax.Expr {
	return &syntax.CallExpr{Fn: &syntax.Ident{NamePos: at, Name: name}, Lparen: at, Args: args, Rparen: at}
}

func tokenLiteral(op syntax.Token, at syntax.Position) syntax.Expr {
	return &syntax.Literal{Token: syntax.INT, TokenPos: at, Value: int64(op)}
}
