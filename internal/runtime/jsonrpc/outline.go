package jsonrpc

import (
	"cmp"
	"context"
	"strings"

	"github.com/zsdl-lang/zsdl/internal/lang/outline"
)

// Outline describes a value from the program's list of names. It returns nil if there is no list.
func (s *session) Outline(ctx context.Context, route outline.Route) (*outline.Outline, error) {
	err := cmp.Or(s.askNames(ctx), s.names.flaw)
	if err != nil || s.names.listed == nil {
		return nil, err
	}
	// at is the name that the route has reached. If isObject is set, it has reached an instance of that class.
	at, isObject := &name{Kind: outline.Module}, false
	for _, step := range route {
		switch {
		case step == outline.Result && at.Kind == outline.Class && !isObject:
			isObject = true
		case step == outline.Result:
			at, isObject = s.names.exact[at.Returns], true
		default:
			at, isObject = s.names.find(strings.TrimPrefix(at.Name+"."+step, ".")), false
		}
		if at == nil {
			return nil, nil
		}
	}

	found := &outline.Outline{Symbol: at.symbol(), File: at.File, Line: at.Line, IgnoresCase: true}
	if isObject {
		found.Symbol = outline.Symbol{Name: at.Name, Kind: outline.Value}
	}
	if isObject || len(route) == 0 {
		s.addMembers(found, at.Name)
	}
	return found, nil
}

// addMembers adds the members of a class, or the top-level names if class is "".
func (s *session) addMembers(found *outline.Outline, class string) {
	found.Certainty = outline.Likely
	if s.isGo && class == "" {
		found.Certainty = outline.Closed
	}
	for _, listed := range s.names.listed {
		owner, _ := split(listed.Name)
		if owner != class {
			continue
		}
		found.Members = append(found.Members, listed.symbol())
		for _, alias := range listed.Aliases {
			_, member := split(alias)
			found.Hidden = append(found.Hidden, member)
		}
	}
}

// split splits a name such as "Bag.add" into its class and member. For a top-level name the class is "".
func split(dotted string) (class, member string) {
	dot := strings.LastIndexByte(dotted, '.')
	return dotted[:max(dot, 0)], dotted[dot+1:]
}

func (n *name) symbol() outline.Symbol {
	_, member := split(n.Name)
	doc := n.Doc
	if n.Uncallable != "" {
		doc = strings.TrimSpace("zsdl cannot call this: " + n.Uncallable + ".\n\n" + doc)
	}
	return outline.Symbol{Name: member, Kind: n.Kind, Parameters: n.Params, Returns: n.Returns, Doc: doc}
}
