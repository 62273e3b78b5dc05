package engine

import (
	"regexp"
	"slices"
	"strings"
)

var (
	union     = regexp.MustCompile(`^(?:typing\.)?(Optional|Union)\[(.*)\]$`)
	container = regexp.MustCompile(`^(?i:(?:[\w.]*\.)?(list|array|(?:mutable)?sequence|iterable|collection|tuple)` +
		`(?:\.?[\[<](.*)[\]>])?|\[\](.*))$`)
	scalars = map[string][]sort{
		"str": {textSort}, "string": {textSort}, "anystr": {textSort, bytesSort}, "bytes": {bytesSort}, "[]byte": {bytesSort},
		"[]uint8": {bytesSort},
		"int":     {integerSort}, "uint": {integerSort}, "supportsindex": {integerSort}, "float": {floatSort, integerSort}, "bool": {boolSort},
		"none": {noneSort}, "dict": {mappingSort}, "map": {mappingSort}, "mapping": {mappingSort}, "callable": {functionSort},
		"number": {integerSort, floatSort}, "integer": {integerSort}, "boolean": {boolSort}, "function": {functionSort},
		"buffer": {bytesSort}, "uint8array": {bytesSort},
		"textio": {textFile}, "binaryio": {binaryFile}, "io": {textFile, binaryFile},
	}
)

// sortsOfType reads an annotation. It returns nil unless it knows a sort for some part of it, and no part allows anything.
func (e *Engine) sortsOfType(annotation string) (sorts []sort) {
	annotation = strings.Trim(annotation, `'" *.`)
	if parts := union.FindStringSubmatch(annotation); parts != nil {
		annotation = strings.Join(splitOutside(parts[2], ','), "|") + strings.Repeat("|None", strings.Count(parts[1], "Optional"))
	}
	for _, part := range splitOutside(annotation, '|') {
		head, _, _ := strings.Cut(part, "[")
		head = head[strings.LastIndex(head, ".")+1:]
		known := slices.Concat(scalars[part], scalars[strings.TrimRight(strings.ToLower(head), "0123456789")])
		items := container.FindStringSubmatch(part)
		class := e.classes[head]
		switch {
		case head == "Any" || head == "object" || head == "any":
			return nil
		case strings.HasSuffix(part, "[]"):
			sorts = append(sorts, e.sortsOfSequence(false, strings.TrimSuffix(part, "[]"))...)
		case class != nil && class.IsEnum:
			sorts = append(sorts, memberOf+sort(head))
		case class != nil:
			sorts = append(sorts, objectOf+sort(head))
		case known != nil:
			sorts = append(sorts, known...)
		case items != nil:
			sorts = append(sorts, e.sortsOfSequence(strings.EqualFold(items[1], "tuple"), items[2]+items[3])...)
		}
	}
	if slices.Equal(sorts, []sort{noneSort}) {
		return nil
	}
	return sorts
}

func (e *Engine) sortsOfSequence(isTuple bool, items string) (sorts []sort) {
	first, _, _ := strings.Cut(items, ",")
	each := slices.DeleteFunc(e.sortsOfType(first), func(s sort) bool { return palette()[listOf+s] == nil })
	if len(each) == 0 {
		each = []sort{integerSort, textSort}
	}
	for _, s := range each {
		sorts = append(sorts, map[bool]sort{false: listOf, true: tupleOf}[isTuple]+s)
	}
	return sorts
}

// splitOutside splits at a mark that is in no square brackets.
func splitOutside(text string, mark rune) (parts []string) {
	depth, start := 0, 0
	for i, r := range text {
		depth += strings.Count(string(r), "[") - strings.Count(string(r), "]")
		if r == mark && depth == 0 {
			parts, start = append(parts, strings.TrimSpace(text[start:i])), i+1
		}
	}
	return append(parts, strings.TrimSpace(text[start:]))
}
