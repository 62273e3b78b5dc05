package checker

import (
	"bytes"
	"cmp"
	"strings"
	"unicode"

	"github.com/zsdl-lang/zsdl/internal/lang/codes"
	"github.com/zsdl-lang/zsdl/internal/lang/kinds"
	"github.com/zsdl-lang/zsdl/internal/lang/spec"
	"github.com/zsdl-lang/zsdl/internal/lang/value"
)

// cannotPass reports the checks that fail whatever the library does.
func (c *checker) cannotPass(kind *kinds.Kind, fields entries) {
	class := fields.given("expected_exception")
	if class != nil && kind.Field(class.name) != nil {
		if name, isText := class.value.(string); isText && (name == "" || strings.ContainsAny(name, " (:,|")) {
			c.reportf(codes.CannotPass, class.place(), "this is not the name of one exception class; its text belongs in `expected_message`")
		}
	}
	if kind.Field("chunks") != nil {
		c.chunks(fields)
	}
	output := fields.text("expected")
	if kind.Field("expected_output") != nil && strings.TrimRightFunc(output, unicode.IsSpace) != output {
		c.reportf(codes.CannotPass, fields.find("expected").keyPlace(),
			"`expected` ends in white space, but is compared with output that has lost it; write `expected_output` to compare exactly")
	}
	if kind.On != kinds.C && kind.On != kinds.Node {
		return
	}
	c.calledNames(fields)
	if chain := fields.given("chain"); chain != nil {
		c.once(*chain, kind, func() {
			for _, step := range chain.items() {
				c.calledNames(step.members())
			}
		})
	}
	if kind.On == kinds.C && kind.Field("expected") != nil {
		c.cResult(fields)
	}
}

func (c *checker) chunks(fields entries) {
	chunks, whole := fields.given("chunks"), fields.given("full_data_b64")
	if chunks == nil || whole == nil || len(c.problems) > 0 {
		return
	}
	var joined []byte
	for _, chunk := range chunks.items() {
		data, _ := value.DecodeBase64(chunk.text())
		joined = append(joined, data...)
	}
	data, _ := value.DecodeBase64(whole.text())
	if !bytes.Equal(joined, data) {
		c.reportf(codes.CannotPass, preferUnshared(*whole, *chunks).place(), "`chunks`, joined, are not the bytes of `full_data_b64`")
	}
}

// calledNames reports parentheses after a C symbol or a Node path.
func (c *checker) calledNames(fields entries) {
	for _, name := range []string{"function", "method", "factory", "class"} {
		text := fields.text(name)
		if strings.HasSuffix(text, ")") && strings.Contains(text, "(") {
			at := fields.find(name).inText(strings.Index(text, "("), len(text))
			c.reportf(codes.CannotPass, at,
				"`%s` is only a name here, and the parentheses are taken as part of it; arguments have a field of their own", name)
		}
	}
}

// cResult reports text or bytes that are expected of a call that returns a number.
func (c *checker) cResult(fields entries) {
	expected := cmp.Or(fields.given("expected_b64"), fields.given("expected_prefix_b64"), fields.given("expected"))
	if expected == nil || expected.text() == "" || fields.given("compare_capture") != nil {
		return
	}
	call := fields
	if chain := fields.given("chain"); chain != nil {
		for _, step := range chain.items() {
			call = step.members()
			if call.truthy("compare") != nil {
				break
			}
		}
	}
	declared := spec.FunctionOf(c.spec, call.text("function")).Prototype.ResultType
	result := kinds.LookupCType(cmp.Or(call.text("restype"), declared, "c_int"))
	if result != nil && result.Class <= kinds.CFloat {
		c.reportf(codes.CannotPass, expected.place(),
			"the call returns a `%s`, which never equals text or bytes; for a string, write `restype: c_char_p`", result.Name)
	}
}
