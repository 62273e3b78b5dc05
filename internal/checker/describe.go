package checker

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/zsdl-lang/zsdl/internal/lang/codes"
	"github.com/zsdl-lang/zsdl/internal/lang/spec"
	"github.com/zsdl-lang/zsdl/internal/lang/value"
)

// template is a parsed `describe`.
type template []segment

// segment is a run of literal text, followed by a reference such as {args[0]} unless name is "".
type segment struct {
	literal, name string
	subscripts    []string
	// start and end are the offsets of the reference in the template.
	start, end int
}

// Braces that hold anything else, such as a dict, stay as they are.
var referencePattern = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\{([A-Za-z_]\w*)((?:\[-?\w+\])*)\}`) })

func (c *checker) describeTemplate(t *table) {
	text := t.own.text("describe")
	if text == "" {
		return
	}
	var names []string
	for _, e := range slices.Concat(t.columns, t.fields) {
		names = append(names, e.name)
	}
	done := 0
	for _, match := range referencePattern().FindAllStringSubmatchIndex(text, -1) {
		s := segment{literal: text[done:match[0]], name: text[match[2]:match[3]], start: match[0], end: match[1]}
		s.subscripts = strings.FieldsFunc(text[match[4]:match[5]], func(r rune) bool { return r == '[' || r == ']' })
		t.describe, done = append(t.describe, s), match[1]

		if !slices.Contains(names, s.name) && !t.extras[s.name] && t.own.given("rows_from") == nil {
			d := diagnostic(codes.UndefinedColumn, t.own.find("describe").inText(match[2], match[3]),
				"`describe` names `%s`, which is not a column", s.name)
			c.reportUndeclared(d, s.name, names, "the columns are "+t.columnNames())
		}
	}
	t.describe = append(t.describe, segment{literal: text[done:]})
}

const (
	// maxDescription is the most bytes that a template may produce for one row.
	maxDescription = 1 << 20
	// maxDescribed is the most bytes that all of a spec's templates may produce, since many rows can repeat one long
	// value.
	maxDescribed = 256 << 20
)

// describeRow fills in the template for one row. A reference to a value that the row lacks is left as written.
func (c *checker) describeRow(t *table, given entries, row spec.Origin) string {
	var out strings.Builder
	for _, s := range t.describe {
		if c.described > maxDescribed {
			c.reportf(codes.Limit, t.own.find("describe").keyPlace(),
				"`describe` gives this spec's rows more than the limit of %d MiB in all; leave long values out of it", maxDescribed>>20)
			return ""
		}
		text, ok := s.fill(given, t)
		if !ok {
			text = t.own.text("describe")[s.start:s.end]
		}
		// Count the reference itself, so that empty values also use up the limit.
		c.described += len(s.literal) + max(len(text), s.end-s.start)
		if out.Len()+len(s.literal)+len(text) > maxDescription {
			c.reportf(codes.Limit, place{row.File, row.Span},
				"`describe` gives this row more than the limit of %d MiB; leave long values out of it", maxDescription>>20)
			return ""
		}
		out.WriteString(s.literal)
		out.WriteString(text)
	}
	return out.String()
}

func (s segment) fill(given entries, t *table) (text string, ok bool) {
	e := given.find(s.name)
	if e == nil {
		e = t.fields.find(s.name)
	}
	if e == nil {
		return "", false
	}
	v := e.value
	for _, subscript := range s.subscripts {
		if v, ok = element(v, subscript); !ok {
			return "", false
		}
	}
	return value.Str(v), true
}

func element(v value.Value, subscript string) (value.Value, bool) {
	if m, isMapping := v.(*value.Map); isMapping {
		return m.Lookup(subscript)
	}
	list, _ := v.(value.List)
	index, err := strconv.Atoi(subscript)
	if index < 0 {
		index += len(list)
	}
	if err != nil || index < 0 || index >= len(list) {
		return nil, false
	}
	return list[index], true
}
