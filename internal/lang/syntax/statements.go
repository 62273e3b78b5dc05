package syntax

import (
	"slices"

	"github.com/zsdl-lang/zsdl/grammar/source"
)

// Steps is the text of `steps`, `before` or `after`, parsed and resolved. Its spans count bytes of that text.
type Steps struct {
	Text string
	Body []Stmt
	// Binds holds the first binding of each top-level variable.
	Binds map[string]*Expr
	// Reads holds the first use of each name that may come from outside these steps.
	Reads []Read
	// Words lists the keywords, literals and comments, for an editor to colour. It is set only in Recover mode.
	Words []Word
}

// Word is a token other than a name or punctuation.
type Word struct {
	Kind WordKind
	Span source.Span
}

// WordKind says what a Word is.
type WordKind uint8

// The kinds of word.
const (
	KeywordWord WordKind = iota
	TextWord
	NumberWord
	CommentWord
)

// Stmt is one of the statement types of this file.
type Stmt interface{ Place() Extent }

// Extent is where a statement is written.
type Extent struct {
	// Span is a simple statement, or the first line of one that has a block.
	Span source.Span
	// End is the offset at which its last block ends.
	End int
}

// Place implements Stmt for every type that embeds an Extent.
func (e Extent) Place() Extent { return e }

type (
	// Do evaluates an expression and drops its value.
	Do struct {
		Extent
		Value *Expr
	}
	// Assign is `a = b = VALUE`, or `a: TYPE = VALUE`, whose Value may be nil.
	Assign struct {
		Extent
		Targets           []*Expr
		Annotation, Value *Expr
	}
	// Update is `a += VALUE` and the like. Operator lacks the `=`.
	Update struct {
		Extent
		Target, Value *Expr
		Operator      string
	}
	// Delete is `del`.
	Delete struct {
		Extent
		Targets []*Expr
	}
	// Assert is `assert TEST`, with a Message or nil.
	Assert struct {
		Extent
		Test, Message *Expr
	}
	// Assume discards an input of a property unless Test holds.
	Assume struct {
		Extent
		Test *Expr
	}
	// Expect is `raises` or `warns`. Class is a dotted name, and As may be nil.
	Expect struct {
		Extent
		IsWarning bool
		Class, As *Expr
		Text      string
		Body      []Stmt
	}
	// Import binds a module, or with `from`, some of its names.
	Import struct {
		Extent
		Module     string
		ModuleSpan source.Span
		// Target is nil with `from`. IsTop is set if Target is bound to the top-level package, as in `import os.path`.
		Target *Expr
		IsTop  bool
		Names  []Alias
	}
	// If has an `elif` as the only statement of Else.
	If struct {
		Extent
		Test       *Expr
		Body, Else []Stmt
	}
	// For is a loop. Else runs unless a `break` ends it.
	For struct {
		Extent
		IsAsync       bool
		Target, Items *Expr
		Body, Else    []Stmt
	}
	// With has one manager, since `with a, b:` is read as one inside the other. Target may be nil.
	With struct {
		Extent
		IsAsync         bool
		Manager, Target *Expr
		Body            []Stmt
	}
	// Def defines a function.
	Def struct {
		Extent
		IsAsync       bool
		Decorators    []*Expr
		Name, Returns *Expr
		Params        []*Param
		Body          []Stmt
		Scope         *Scope
	}
	// Class defines a class. Bases may hold Keywords, such as `metaclass=`.
	Class struct {
		Extent
		Decorators, Bases []*Expr
		Name              *Expr
		Body              []Stmt
		Scope             *Scope
	}
	// Return has a nil Value if none is written.
	Return struct {
		Extent
		Value *Expr
	}
	// Raise has a nil Cause unless `from` gives one.
	Raise struct {
		Extent
		Value, Cause *Expr
	}
	// Jump is `pass`, `break` or `continue`.
	Jump struct {
		Extent
		Word string
	}
	// Declare is `nonlocal` or `global`.
	Declare struct {
		Extent
		IsGlobal bool
		Names    []*Expr
	}
	// Bad is text that could not be parsed even in Recover mode, with the parts of it that could.
	Bad struct {
		Extent
		Exprs []*Expr
		Body  []Stmt
	}
)

// Alias is one name of `from MODULE import NAME as TARGET`.
type Alias struct {
	Name   string
	Span   source.Span
	Target *Expr
}

// Parts returns a statement's own expressions, some of which may be nil, and its blocks.
func Parts(s Stmt) (exprs []*Expr, blocks [][]Stmt) {
	switch s := s.(type) {
	case *Do:
		return []*Expr{s.Value}, nil
	case *Assign:
		return append(slices.Clip(s.Targets), s.Annotation, s.Value), nil
	case *Update:
		return []*Expr{s.Target, s.Value}, nil
	case *Delete:
		return s.Targets, nil
	case *Assert:
		return []*Expr{s.Test, s.Message}, nil
	case *Assume:
		return []*Expr{s.Test}, nil
	case *Expect:
		return []*Expr{s.As}, [][]Stmt{s.Body}
	case *Import:
		for _, alias := range s.Names {
			exprs = append(exprs, alias.Target)
		}
		return append(exprs, s.Target), nil
	case *If:
		return []*Expr{s.Test}, [][]Stmt{s.Body, s.Else}
	case *For:
		return []*Expr{s.Target, s.Items}, [][]Stmt{s.Body, s.Else}
	case *With:
		return []*Expr{s.Manager, s.Target}, [][]Stmt{s.Body}
	case *Def:
		exprs = append(slices.Clip(s.Decorators), s.Name)
		for _, param := range s.Params {
			exprs = append(exprs, param.Name, param.Annotation, param.Default)
		}
		return append(exprs, s.Returns), [][]Stmt{s.Body}
	case *Class:
		return slices.Concat(s.Decorators, []*Expr{s.Name}, s.Bases), [][]Stmt{s.Body}
	case *Return:
		return []*Expr{s.Value}, nil
	case *Raise:
		return []*Expr{s.Value, s.Cause}, nil
	case *Declare:
		return s.Names, nil
	case *Bad:
		return s.Exprs, [][]Stmt{s.Body}
	}
	return nil, nil
}

// Walk visits each statement, before those of its blocks.
func Walk(body []Stmt, visit func(Stmt)) {
	for _, s := range body {
		visit(s)
		_, blocks := Parts(s)
		for _, block := range blocks {
			Walk(block, visit)
		}
	}
}

// WalkExprs visits every expression of the statements, at any depth.
func WalkExprs(body []Stmt, visit func(*Expr)) {
	Walk(body, func(s Stmt) {
		exprs, _ := Parts(s)
		for _, e := range exprs {
			e.Walk(visit)
		}
	})
}
