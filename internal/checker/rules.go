package checker

import (
	"cmp"
	"slices"
	"strings"

	"github.com/zsdl-lang/zsdl/grammar"
	"github.com/zsdl-lang/zsdl/internal/lang/codes"
	"github.com/zsdl-lang/zsdl/internal/lang/kinds"
	"github.com/zsdl-lang/zsdl/internal/lang/outcome"
	"github.com/zsdl-lang/zsdl/internal/lang/value"
)

// kindRules checks the rules that involve several fields. Most are keyed on the fields that a kind declares, so they
// apply to a new kind automatically.
func (c *checker) kindRules(kind *kinds.Kind, d draft) {
	fields := d.fields
	if kind.Field("method_chain") != nil {
		for _, e := range fields {
			hop := strings.TrimSuffix(strings.TrimSuffix(e.name, "_args"), "_tap")
			if hop != e.name && slices.Contains(kinds.Hops, hop) {
				c.needs(fields, e.name, hop)
			}
		}
	}
	if kind.Name == "python_call_eq" && c.runsOn(kinds.Python) {
		c.textKeys(fields.given("expected"))
	}
	if kind.Name == outcome.KindName {
		c.outcomeRules(fields)
	}
	script := fields.find("setup_sql")
	if script != nil && script.text() != "" {
		c.notPortable(script.place(), "`setup_sql` as one script, though their reference page shows it")
	}
	c.cannotPass(kind, fields)
	switch kind.On {
	case kinds.Node:
		c.nodeRules(kind, d)
	case kinds.C:
		c.cRules(kind, d)
	case kinds.Command:
		c.exclusive(fields.given("stdin"), fields.given("stdin_b64"), "both give standard input; keep one")
	}
	setup := fields.given("setup")
	if setup != nil && kind.Field("setup") != nil {
		c.once(*setup, kind, func() { c.setup(*setup) })
	}
}

func (c *checker) setup(files entry) {
	seen := map[string]bool{}
	for _, item := range files.items() {
		members := item.members()
		c.exclusive(members.given("content"), members.given("content_b64"), "both give the file's content; keep one")
		path := members.text("path")
		if seen[path] {
			c.reportf(codes.IgnoredField, members.find("path").place(), "`%s` is set up twice, so the first is lost", path)
		}
		seen[path] = path != "" && members.truthy("dir") == nil
	}
}

// truthy returns the entry of that name unless it is absent, null, false or empty.
func (es entries) truthy(name string) *entry {
	e := es.find(name)
	if e != nil && value.Truthy(e.value) {
		return e
	}
	return nil
}

// needs reports a field that has no effect without another. A table's shared field is excused, since it may be meant
// for only some rows.
func (c *checker) needs(fields entries, name, other string) {
	e := fields.truthy(name)
	if e != nil && fields.truthy(other) == nil && (!e.shared || fields.find(other) == nil) {
		c.reportf(codes.IgnoredField, e.keyPlace(), "`%s` is ignored without `%s`", name, other)
	}
}

// entryNames maps each `entry` to the field that names what it calls.
var entryNames = map[string]string{"named": "function", "constructor": "class", "factory": "factory"}

func (c *checker) nodeRules(kind *kinds.Kind, d draft) {
	fields := d.fields
	c.needs(fields, "expected_message", "expected_exception")
	if kind.Field("then_call") != nil {
		c.needs(fields, "then_args", "then_call")
	}
	if kind.Field("entry") != nil {
		c.nodeEntry(d)
	}
	chain := fields.given("chain")
	if chain != nil && kind.Field("chain") != nil {
		for _, step := range chain.items() {
			if m, _ := step.value.(*value.Map); !m.Has("method") && m.Len() > 1 {
				c.needs(step.members(), "args", "method")
				c.needs(step.members(), "tap", "method")
			}
		}
	}
}

func (c *checker) nodeEntry(d draft) {
	mode := cmp.Or(d.fields.text("entry"), "module")
	if _, known := entryNames[mode]; !known && mode != "module" && mode != "bare" {
		return
	}
	if mode == "named" && d.fields.given("function") == nil {
		c.reportf(codes.MissingField, d.fields.find("entry").place(), "`entry: named` needs `function`")
	}
	modeIsFixed := d.table == nil || d.fields.find("entry") == nil || d.fields.find("entry").shared
	for _, other := range []string{"named", "constructor", "factory"} {
		e := d.fields.truthy(entryNames[other])
		if e != nil && other != mode && (!e.shared || modeIsFixed) {
			c.reportf(codes.IgnoredField, e.keyPlace(), "`%s` is ignored unless `entry` is `%s`; here it is `%s`", e.name, other, mode)
		}
	}
	args := d.fields.truthy("entry_args")
	if args != nil && mode == "bare" && (!args.shared || modeIsFixed) {
		c.reportf(codes.IgnoredField, args.keyPlace(), "`entry_args` is ignored, since `entry: bare` calls nothing")
	}
}

// textKeys reports a key of an expected dict that is not a string. A spec turns every key into text, so the comparison
// would fail.
func (c *checker) textKeys(expected *entry) {
	if expected == nil || expected.node == nil {
		return
	}
	expected.node.Resolved().Walk(func(node *grammar.Node) bool {
		for _, pair := range node.Pairs {
			if _, isText := value.FromNode(pair.Key).JSON.(string); !isText && !pair.IsMerge() {
				c.reportf(codes.SurprisingScalar, place{expected.file, pair.Key.Span},
					"this key becomes the text %q, which Python does not take for it; compare such a dict in `steps`, or quote the key",
					value.Key(pair.Key))
				return false
			}
		}
		return true
	})
}
