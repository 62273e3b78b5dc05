package engine

import (
	"strings"

	"github.com/zsdl-lang/zsdl/internal/lang/syntax"
	"github.com/zsdl-lang/zsdl/internal/lang/value"
)

// sort is a type, as coarsely as a search needs it: "int", "list of str", "object Cache" and so on.
type sort string

const (
	textSort     sort = "str"
	integerSort  sort = "int"
	floatSort    sort = "float"
	bytesSort    sort = "bytes"
	boolSort     sort = "bool"
	noneSort     sort = "None"
	mappingSort  sort = "dict"
	functionSort sort = "function"
	textFile     sort = "io.StringIO"
	binaryFile   sort = "io.BytesIO"
	bufferSort   sort = "builtins.memoryview"

	listOf, tupleOf, objectOf, memberOf sort = "list of ", "tuple of ", "object ", "member of "
)

// usualSorts are tried where nothing is known of a parameter. Of two that do equally well, the earlier is taken for the right one.
var usualSorts = []sort{textSort, integerSort, listOf + integerSort, listOf + textSort, bytesSort, floatSort, mappingSort, boolSort,
	listOf + floatSort, tupleOf + integerSort, functionSort, textFile, binaryFile, listOf + bytesSort,
	listOf + "sequences", noneSort, bufferSort}

func (s sort) after(prefix sort) (string, bool) { return strings.CutPrefix(string(s), string(prefix)) }

// admits is equality, but that an empty list is one of anything.
func (s sort) admits(other sort) bool {
	return s == other || (other == listOf || other == tupleOf) && strings.HasPrefix(string(s), string(other))
}

func sortOfData(v value.Value) sort {
	items, isSequence := value.Items(v)
	if !isSequence {
		switch v.(type) {
		case nil:
			return noneSort
		case bool:
			return boolSort
		case string:
			return textSort
		case value.Bytes:
			return bytesSort
		case float64:
			return floatSort
		case *value.Map:
			return mappingSort
		}
		return integerSort
	}
	var each sort
	for _, item := range items {
		own := sortOfData(item)
		if strings.Contains(string(own), " of ") {
			own = "sequences"
		}
		if each != "" && own != each {
			own = "several types"
		}
		each = own
	}
	if _, isTuple := v.(value.Tuple); isTuple {
		return tupleOf + each
	}
	return listOf + each
}

// sortOf returns that of an argument of one of the script's steps.
func (s Script) sortOf(e *syntax.Expr) sort {
	step, isResult := e.Value.(resultOf)
	switch {
	case isResult:
		return s[step].sort
	case isData(e):
		return sortOfData(e.Value)
	case e.Kind == syntax.Lambda, e.Kind == syntax.Call && e.Operands[0].IsName("spy"):
		return functionSort
	case e.Kind == syntax.Member && len(e.Path()) == 3 && e.Root().IsName("lib"):
		return memberOf + sort(e.Path()[1])
	case (e.Kind == syntax.Call || e.Kind == syntax.New) && e.Operands[0].Path() != nil:
		return sort(strings.Join(e.Operands[0].Path(), "."))
	}
	return "other"
}
