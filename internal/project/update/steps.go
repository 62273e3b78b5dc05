package update

import (
	"errors"
	"slices"
	"strings"

	"github.com/zsdl-lang/zsdl/grammar"
	"github.com/zsdl-lang/zsdl/grammar/source"
	"github.com/zsdl-lang/zsdl/internal/lang/kinds"
	"github.com/zsdl-lang/zsdl/internal/lang/spec"
	"github.com/zsdl-lang/zsdl/internal/lang/value"
)

// lineWidth is the column beyond which a value in steps is split over several lines.
const lineWidth = 100

// editSteps replaces a literal in the steps that node holds. It returns the edits and the steps' new text.
func (e editor) editSteps(node, parent *grammar.Node) ([]source.Edit, string, error) {
	indent := e.blockIndent(node, parent)
	width := 0
	if indent > 0 {
		width = max(lineWidth-indent, lineWidth/2)
	}
	inText, text, err := e.newSteps(node.Style, width)
	if err != nil {
		return nil, "", err
	}
	if edits, fits := e.splice(node, parent, inText, indent); fits {
		return edits, text, nil
	}
	if err := e.refuseLoss(node); err != nil {
		return nil, "", err
	}
	edit := source.Edit{Span: node.Span, Text: value.Source(text)}
	switch {
	case indent > 0:
		edit.Text = e.indented("|\n"+strings.TrimRight(text, "\n"), indent)
	case strings.Contains(text, `"`) && !strings.Contains(text, "'") && isPrintable(text):
		edit.Text = "'" + text + "'"
	}
	return []source.Edit{edit}, text, nil
}

// newSteps returns the edits to the text of the steps, and the resulting text. style is that of the YAML scalar that
// holds them.
func (e editor) newSteps(style grammar.Style, width int) ([]source.Edit, string, error) {
	steps := e.inv.Script.Parts[slices.Index(kinds.StepsFields, e.change.Field)]
	literals := literalEditor{
		spelling: e.spelling(style), tolerance: e.change.tolerance, width: width, text: steps.Text, actual: e.change.literal.Actual,
	}
	edits, err := literals.edits(steps, e.change.literal.Span)
	if err == nil && len(edits) == 0 {
		err = errors.New("the actual value is written as the expected one is, and yet they are not equal")
	}
	modules := e.change.literal.Imports
	if len(modules) > 0 {
		start := len(steps.Text) - len(strings.TrimLeft(steps.Text, " \n"))
		lines := "import " + strings.Join(modules, "\nimport ") + "\n"
		edits = slices.Insert(edits, 0, source.Edit{Span: source.Span{Start: start, End: start}, Text: lines})
	}
	return edits, (&source.File{Text: steps.Text}).Apply(edits), err
}

// spelling chooses how to write new literals. It follows the invariant's own steps, or else avoids the quotes of the
// enclosing scalar, or else follows the rest of the spec.
func (e editor) spelling(style grammar.Style) spelling {
	var own, others spelling
	own.learn(e.inv.Script)
	switch {
	case own.quote != 0:
	case style == grammar.SingleQuotedStyle:
		own.quote = '"'
	case style == grammar.DoubleQuotedStyle:
		own.quote = '\''
	default:
		for _, inv := range e.spec.Invariants {
			if others.quote == 0 && inv.Script != nil {
				others.learn(inv.Script)
			}
		}
		own.quote = others.quote
	}
	return own
}

// blockIndent returns the indentation that node's lines have, or would have, as a block scalar. It is 0 if node cannot
// be one.
func (e editor) blockIndent(node, parent *grammar.Node) int {
	if node.Style == grammar.LiteralStyle {
		first := len(node.Text) - len(strings.TrimLeft(node.Text, " \n"))
		own := first - (strings.LastIndexByte(node.Text[:first], '\n') + 1)
		return e.file.Position(spec.InText(e.file, node, first, first+1).Start).Column - 1 - own
	}
	rest := e.file.Text[node.Span.End:max(node.Span.End, e.file.Line(e.file.LineAt(node.Span.End)).End)]
	if parent.Style != grammar.BlockStyle || strings.TrimSpace(rest) != "" || strings.HasPrefix(node.Text, " ") {
		return 0
	}
	return e.column(parent) + len(indentStep)
}

// splice moves edits of a scalar's text to where that text is written, if the scalar's style can hold them.
func (e editor) splice(node, parent *grammar.Node, inText []source.Edit, indent int) (edits []source.Edit, fits bool) {
	places := spec.PlacesOf(e.file, node)
	for _, edit := range inText {
		part := edit.Text
		if node.Style != grammar.LiteralStyle && !isPrintable(part) {
			return nil, false
		}
		switch node.Style {
		case grammar.LiteralStyle:
			part = e.indented(part, indent)
			if strings.HasSuffix(edit.Text, "\n") { // What was written here goes on to the next line.
				part += strings.Repeat(" ", indent)
			}
		case grammar.DoubleQuotedStyle:
			part = strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(part)
		case grammar.SingleQuotedStyle:
			part = strings.ReplaceAll(part, "'", "''")
		case grammar.PlainStyle:
			isInFlow := parent.Style != grammar.BlockStyle
			startsScalar := edit.Span.Start == 0 && strings.ContainsAny(part[:1], `"'[{`)
			if startsScalar || strings.Contains(part, ": ") || strings.Contains(part, " #") || isInFlow && strings.ContainsAny(part, ",[]{}") {
				return nil, false
			}
		}
		edits = append(edits, source.Edit{Span: places.Of(edit.Span), Text: part})
	}
	slices.SortFunc(edits, func(a, b source.Edit) int { return a.Span.Start - b.Span.Start })
	return edits, true
}

// indented writes each line after the first as a line of a block scalar.
func (e editor) indented(text string, indent int) string {
	lines := strings.Split(text, "\n")
	for i, line := range lines[1:] {
		if line != "" {
			lines[i+1] = strings.Repeat(" ", indent) + line
		}
	}
	return strings.Join(lines, e.file.Newline())
}
