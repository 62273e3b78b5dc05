package seeds

import (
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/zsdl-lang/zsdl/internal/lang/kinds"
	"github.com/zsdl-lang/zsdl/internal/lang/syntax"
)

// step is one recorded call. It points to no other step, so a long history can be let go.
type step struct {
	*entry
	statement syntax.Stmt
	// order is its place among the steps of its process.
	order int
	// objects has the places where the statement names an earlier result, and members those where it says `lib.NAME`.
	objects, members []mention
	// isShared says that another object's script holds this step too.
	isShared bool
}

// mention is a node that is rewritten for each script that holds its step.
type mention struct {
	name string
	node *syntax.Expr
}

var objectName = regexp.MustCompile(`^_\d+$`)

// parseStep returns nil unless the entry holds exactly one statement.
func parseStep(e *entry) *step {
	parsed, err := syntax.Parse(e.Step, 0)
	if err != nil || len(parsed.Body) != 1 {
		return nil
	}
	s := &step{entry: e, statement: parsed.Body[0]}
	syntax.WalkExprs(parsed.Body, func(node *syntax.Expr) {
		switch {
		case node.Kind == syntax.Name && objectName.MatchString(node.Text):
			s.objects = append(s.objects, mention{node.Text, node})
		case node.Kind == syntax.Member && node.Operands[0].IsName("lib"):
			s.members = append(s.members, mention{node.Text, node})
		}
	})
	return s
}

// write returns the steps as one script. Its variables are named after their classes,
// so two scripts that make the same calls have the same text.
func write(steps []*step, driver kinds.Family) string {
	imports, taken, used := map[string]bool{}, map[string]bool{}, map[string]bool{}
	for _, s := range steps {
		for _, module := range s.Imports {
			imports[module], taken[module] = true, true
		}
		for _, member := range s.members {
			taken[member.name] = true
		}
		for _, object := range s.objects {
			used[object.name] = true
		}
	}
	var text strings.Builder
	for _, module := range slices.Sorted(maps.Keys(imports)) {
		text.WriteString("import " + module + "\n")
	}
	variables := map[string]string{}
	for _, s := range steps {
		for _, object := range s.objects {
			object.node.Text = variables[object.name]
		}
		for _, member := range s.members {
			*member.node = libraryName(member.name, imports[member.name], driver)
		}
		if s.Makes != "" && (used[s.Makes] || s.Class != "") {
			variables[s.Makes] = newVariable(s.Class, taken, driver)
			text.WriteString(variables[s.Makes] + " = ")
		}
		text.WriteString(syntax.Printer{JavaScript: driver == kinds.Node}.Steps([]syntax.Stmt{s.statement}))
	}
	return text.String()
}

// libraryName leaves out `lib.` wherever the bare name means the same.
func libraryName(name string, isImported bool, driver kinds.Family) syntax.Expr {
	helper := kinds.LookupHelper(name, driver)
	if syntax.IsName(name) && !isImported && (helper == nil || helper.GivesWay) {
		return syntax.Expr{Kind: syntax.Name, Text: name}
	}
	return syntax.Expr{Kind: syntax.Member, Text: name, Operands: []*syntax.Expr{{Kind: syntax.Name, Text: "lib"}}}
}

var lastWord = regexp.MustCompile(`[A-Z]?[a-z]+$|[A-Z]+$`)

// newVariable takes the last word of a class's name, so a ConfigParser is `parser`.
func newVariable(class string, taken map[string]bool, driver kinds.Family) string {
	word := strings.ToLower(lastWord.FindString(strings.TrimRight(class, "0123456789_")))
	if word == "" {
		word = "result"
	}
	name := word
	for n := 2; taken[name] || !syntax.IsName(name) || kinds.LookupHelper(name, driver) != nil; n++ {
		name = word + strconv.Itoa(n)
	}
	taken[name] = true
	return name
}
