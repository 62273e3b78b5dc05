package bridge

import (
	"cmp"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/zsdl-lang/zsdl/internal/lang/outline"
	"github.com/zsdl-lang/zsdl/internal/lang/syntax"
	"github.com/zsdl-lang/zsdl/internal/project/introspect"
	"github.com/zsdl-lang/zsdl/internal/project/typeengine"
)

// typeScript writes the statements of steps on Node.
type typeScript struct{ *translator }

// typeScriptHelpers has one declaration a line, and none refers to another. As in the worker,
// `load` gives a library the names of its default export too.
var typeScriptHelpers = strings.ReplaceAll(`declare const $$any: any;
declare function $$load<M>(): 0 extends 1 & M ? any : M extends {default: infer D} ? M & D : M;
declare function $$either<L, K extends string, F>(lib: L, name: K, other: F): 0 extends 1 & L ? any : K extends keyof L ? L[K] : F;
declare function $$instance<C>(c: C): C extends {prototype: infer P} ? P : any;
declare function $$result<F>(f: F): F extends (...args: any) => infer R ? R : F extends new (...args: any) => infer R ? R : F;
declare function $$test(...values: any[]): boolean;
declare function $$text(...values: any[]): string;
declare function $$len(value: any): number;
declare function $$list<T>(items: Iterable<T> | AsyncIterable<T>, options?: any): T[];
declare function $$range(...bounds: any[]): number[];
declare function $$enumerate<T>(items: Iterable<T>, start?: any): [number, T][];
declare function $$zip<T extends any[]>(...items: {[K in keyof T]: Iterable<T[K]>}): T[];
`, "$$", prefix)

var typeScriptKeywords = strings.Fields(`arguments await break case catch class const continue debugger default delete do else
	enum eval export extends finally for function if implements import in instanceof interface let new package private protected
	public return static super switch this throw try typeof var void while with yield`)

func (typeScript) isReserved(name string) bool { return slices.Contains(typeScriptKeywords, name) }

func (typeScript) prelude(engine typeengine.Program, _ introspect.Library, body string) string {
	text := "export {};\n"
	for declaration := range strings.Lines(typeScriptHelpers) {
		name := declaration[strings.Index(declaration, prefix):strings.IndexAny(declaration, ":<(")]
		if strings.Contains(body, name) {
			text += declaration
		}
	}
	if engine.NodeTypes != "" {
		text = "/// <reference path=" + quote(filepath.ToSlash(engine.NodeTypes)) + " />\n" + text
	}
	return text
}

func load(module string) string {
	return prefix + "load<typeof import(" + quote(withoutCursor(module)) + ")>()"
}

// function declares each variable that is bound more than once with a bare `let`. TypeScript then infers its type separately
// after each assignment.
func (ts typeScript) function(number int, module, body string) string {
	head := "const " + library + " = " + load(module) + ";\n"
	for _, name := range slices.Sorted(maps.Keys(ts.bindings)) {
		if ts.bindings[name] > 1 {
			head += "let " + ts.variable(name) + ";\n"
		}
	}
	return fmt.Sprintf("async function %s%d() {\n%s%s}\n", prefix, number, head, body)
}

func (ts typeScript) declare(name, typeName string) string {
	sample := map[string]string{"str": prefix + "text()", "int": prefix + "len(0)", "float": prefix + "len(0)", "list": "[" + anything + "]"}
	return ts.declarer(verbatim(name)) + ts.variable(name) + " = " + cmp.Or(sample[typeName], anything) + ";\n"
}

// declarer returns "var " for a target that needs declaring, and otherwise "".
func (ts typeScript) declarer(target *syntax.Expr) string {
	isDeclared := func(e *syntax.Expr) bool {
		return e.Kind == syntax.Member || e.Kind == syntax.Subscript || e.Kind == syntax.Name && ts.bindings[e.Text] > 1
	}
	if target.Find(isDeclared) != nil {
		return ""
	}
	return "var "
}

func (ts typeScript) helper(name string) string {
	switch name {
	case "globalThis", "NaN", "Infinity":
		return name
	case "len", "list":
		return prefix + name
	case "sorted":
		return prefix + "list"
	case "str", "repr", "type":
		return prefix + "text"
	case "range", "enumerate", "zip":
		return either(name, prefix+name)
	}
	return anything
}

func either(name, other string) string {
	return prefix + "either(" + library + ", " + quote(name) + ", " + other + ")"
}

func (typeScript) host(name string) string { return either(name, "globalThis."+name) }

func (typeScript) follow(owner, step string) string {
	if step == outline.Result {
		return prefix + "result(" + owner + ")"
	}
	return owner + "." + step
}

func (ts typeScript) statements(body []syntax.Stmt) string {
	var text strings.Builder
	for _, s := range body {
		text.WriteString(ts.statement(s) + ";\n")
	}
	return text.String()
}

func (ts typeScript) block(body []syntax.Stmt) string { return " {\n" + ts.statements(body) + "}" }

func (ts typeScript) bind(target *syntax.Expr, v string) string {
	if target == nil {
		return "(" + v + ")"
	}
	return ts.declarer(target) + ts.expr(target) + " = " + v
}

func (ts typeScript) statement(s syntax.Stmt) string {
	switch s := s.(type) {
	case *syntax.Assign:
		text := ts.bind(s.Targets[0], ts.expr(cmp.Or(s.Value, &syntax.Expr{Kind: syntax.Hole})))
		for _, target := range s.Targets[1:] {
			text += "; " + ts.bind(target, ts.expr(s.Targets[0]))
		}
		return text
	case *syntax.Expect:
		caught := anything
		path := s.Class.Path()
		if path != nil && !s.IsWarning {
			caught = prefix + "instance(" + withoutCursor(strings.Join(append([]string{ts.host(withoutCursor(path[0]))}, path[1:]...), ".")) + ")"
		}
		return "if (" + anything + ")" + ts.block(s.Body) + ";\n" + ts.bind(s.As, caught)
	case *syntax.Import:
		return ts.importing(s)
	case *syntax.If:
		return "if (" + ts.expr(s.Test) + ")" + ts.block(s.Body) + " else" + ts.block(s.Else)
	case *syntax.For:
		head := "for (" + ts.declarer(s.Target) + ts.expr(s.Target) + " of " + prefix + "list(" + ts.expr(s.Items) + "))"
		return head + ts.block(s.Body) + ts.block(s.Else)
	case *syntax.With:
		return ts.bind(s.Target, ts.expr(s.Manager)) + ";" + ts.block(s.Body)
	case *syntax.Def:
		return ts.bind(s.Name, asyncIf(s.IsAsync)+"function"+ts.method(s, "", s.Params, ""))
	case *syntax.Class:
		return ts.bind(s.Name, ts.class(s))
	case *syntax.Return:
		if s.Value == nil {
			return "return"
		}
		return "return " + ts.expr(s.Value)
	}
	// The other statements bind nothing, so only their parts matter.
	exprs, blocks := syntax.Parts(s)
	exprs = slices.DeleteFunc(slices.Clone(exprs), func(e *syntax.Expr) bool { return e == nil })
	return "[" + strings.Join(ts.each(exprs), ", ") + "];" + ts.block(slices.Concat(blocks...))
}

func asyncIf(isAsync bool) string {
	if isAsync {
		return "async "
	}
	return ""
}

func (ts typeScript) importing(s *syntax.Import) string {
	text := ts.bind(s.Target, load(s.Module))
	for _, alias := range s.Names {
		text += "; " + ts.bind(alias.Target, load(s.Module)+"."+ts.word(alias.Name, alias.Span))
	}
	return text
}

// method writes a function's name, parameters and body. The text in first is put at the top of the body.
func (ts typeScript) method(s *syntax.Def, name string, params []*syntax.Param, first string) string {
	if s.Scope != nil && s.Scope.IsGenerator {
		name = "*" + name
	}
	return name + "(" + ts.params(params) + ") {\n" + first + ts.statements(s.Body) + "}"
}

func (ts typeScript) params(params []*syntax.Param) string {
	var written, rest []string
	for _, param := range params {
		switch {
		case param.Name == nil:
		case param.Default != nil:
			written = append(written, ts.target(param.Name)+" = "+ts.expr(param.Default))
		case param.Mark == "*":
			rest = []string{"..." + ts.target(param.Name)}
		default:
			written = append(written, ts.target(param.Name))
		}
	}
	return strings.Join(append(written, rest...), ", ")
}

func (ts typeScript) class(s *syntax.Class) string {
	text := "class"
	if len(s.Bases) > 0 {
		text += " extends (" + ts.expr(s.Bases[0]) + ")"
	}
	// Any method may add a property.
	text += " {\n[name: string]: any;\n"
	for _, member := range s.Body {
		def, isDef := member.(*syntax.Def)
		if !isDef || len(def.Params) == 0 || def.Params[0].Name == nil {
			text += "static {" + ts.statement(member) + "}\n"
			continue
		}
		name := ts.word(def.Name.Text, def.Name.Mark)
		if def.Name.Text == "__init__" {
			name = "constructor"
		}
		text += asyncIf(def.IsAsync) + ts.method(def, name, def.Params[1:], "const "+ts.target(def.Params[0].Name)+" = this;\n") + "\n"
	}
	return text + "}"
}
