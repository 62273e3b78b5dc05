package jsonrpc

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"

	"github.com/zsdl-lang/zsdl/internal/lang/outline"
	"github.com/zsdl-lang/zsdl/internal/lang/plan"
	"github.com/zsdl-lang/zsdl/internal/runtime/worker"
)

// name is one item of the answer to `zsdl.names`.
type name struct {
	Name, Kind, Doc, Returns string
	// Params is nil if the program does not list them. For a method, the receiver is left out.
	Params  []string
	Aliases []string
	// Uncallable says why the name cannot be called, or is "".
	Uncallable string
	File       string
	Line       int
}

// UnmarshalJSON accepts either an object or a bare name.
func (n *name) UnmarshalJSON(data []byte) error {
	type fields name
	if data[0] == '"' {
		return json.Unmarshal(data, &n.Name)
	}
	return json.Unmarshal(data, (*fields)(n))
}

// names is a program's list of its names. It is empty until the program is asked, and stays so if the program has no
// list.
type names struct {
	listed        []name
	exact, folded map[string]*name
	wasAsked      bool
	// flaw says why the program's list could not be read.
	flaw error
}

func parseNames(reply []byte) names {
	var response struct{ Result []name }
	if err := json.Unmarshal(reply, &response); err != nil {
		return names{wasAsked: true, flaw: fmt.Errorf("the answer to zsdl.names is no list of names: %w", err)}
	}
	n := names{listed: response.Result, exact: map[string]*name{}, folded: map[string]*name{}, wasAsked: true}
	classes := map[string]bool{}
	for i, listed := range n.listed {
		class, _ := split(listed.Name)
		classes[class] = true
		for _, alias := range listed.Aliases {
			n.folded[outline.Fold(alias)] = &n.listed[i]
		}
	}
	// Go backwards, so that the first of two names that fold alike wins. Any name wins over an alias.
	for i := len(n.listed) - 1; i >= 0; i-- {
		listed := &n.listed[i]
		if listed.Kind == "" && classes[listed.Name] {
			listed.Kind = outline.Class
		}
		listed.Kind = cmp.Or(listed.Kind, outline.Function)
		n.exact[listed.Name], n.folded[outline.Fold(listed.Name)] = listed, listed
	}
	return n
}

func (n *names) find(written string) *name {
	listed := n.exact[written]
	if listed != nil || len(n.listed) == 0 {
		return listed
	}
	return n.folded[outline.Fold(written)]
}

func (n *names) spelling(written string) string {
	if listed := n.find(written); listed != nil {
		return listed.Name
	}
	return written
}

func (n *names) all() []string {
	all := make([]string, len(n.listed))
	for i, listed := range n.listed {
		all[i] = listed.Name
	}
	return all
}

// askNames requests `zsdl.names`, at most once. It is called only when the names are needed, because a program may not
// expect the request.
func (s *session) askNames(ctx context.Context) error {
	if s.names.wasAsked {
		return nil
	}
	c := call{method: "zsdl.names"}
	return s.Do(ctx, 1, func(int) worker.Request { return s.request(c, s.loadTimeout) }, func(_ int, reply worker.Reply) worker.Next {
		got := s.answerOf(reply, s.lastID, c.method)
		s.names.wasAsked = true
		if got.fault == nil {
			s.names = parseNames(reply.Payload)
		}
		return nextAfter(reply, got.fault, &plan.Observation{})
	})
}
