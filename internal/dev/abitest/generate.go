package abitest

import (
	"fmt"
	"math/rand/v2"
	"strconv"
	"strings"
)

const header = `version: N/A
backend: ctypes(./libabi.so)
provenance: {derived_from: [the C standard]}
`

// Each function leaves in wrong the number of the last check that failed, or 0.
const prelude = `#include <stdint.h>
static int wrong = -1;
int last_wrong(void) { int was = wrong; wrong = -1; return was; }
`

// cType is a number, a pointer or a struct.
type cType struct {
	inSpec, inC string
	// bits is how many a constant of the type may use. It is 0 for a struct.
	bits              int
	isSigned, isFloat bool
	fields            []cType
}

var (
	integers = []cType{
		{inSpec: "c_int8", inC: "int8_t", bits: 8, isSigned: true},
		{inSpec: "c_int16", inC: "int16_t", bits: 16, isSigned: true},
		{inSpec: "c_int", inC: "int", bits: 32, isSigned: true},
		{inSpec: "c_int64", inC: "int64_t", bits: 64, isSigned: true},
		{inSpec: "c_uint8", inC: "uint8_t", bits: 8},
		{inSpec: "c_uint16", inC: "uint16_t", bits: 16},
		{inSpec: "c_uint32", inC: "uint32_t", bits: 32},
		{inSpec: "c_uint64", inC: "uint64_t", bits: 64},
		{inSpec: "c_void_p", inC: "void *", bits: 47},
	}
	floats = []cType{
		{inSpec: "c_float", inC: "float", bits: 22, isSigned: true, isFloat: true},
		{inSpec: "c_double", inC: "double", bits: 48, isSigned: true, isFloat: true},
	}
)

type generator struct {
	*rand.Rand
	c, types, prototypes, invariants strings.Builder
	// declared counts the named types.
	declared int
	// floatShare varies between functions, so that some run out of each kind of register.
	floatShare float64
}

// takeSpec returns a spec of the functions that were made since the last one.
func (g *generator) takeSpec(name string) string {
	text := "spec: " + name + "\n" + header + "types:\n" + g.types.String() + "functions:\n" + g.prototypes.String() + g.invariants.String()
	g.types.Reset()
	g.prototypes.Reset()
	g.invariants.Reset()
	return text
}

func (g *generator) scalar() cType {
	if g.Float64() < g.floatShare {
		return floats[g.IntN(len(floats))]
	}
	return integers[g.IntN(len(integers))]
}

func (g *generator) newName() string {
	g.declared++
	return fmt.Sprint("t", g.declared)
}

// anyType declares a struct that is nested at most depth deep, or picks a scalar.
func (g *generator) anyType(depth int, structShare float64) cType {
	if depth == 0 || g.Float64() >= structShare {
		return g.scalar()
	}
	var t cType
	var inSpec, inC []string
	for i := range 1 + g.IntN(2+g.IntN(4)) {
		field := g.anyType(depth-1, 0.15)
		if i > 0 && g.IntN(3) == 0 {
			field = t.fields[0] // Structs whose fields are all alike have rules of their own.
		}
		t.fields = append(t.fields, field)
		inSpec, inC = append(inSpec, fmt.Sprintf("m%d: %s", i, field.inSpec)), append(inC, fmt.Sprintf("%s m%d;", field.inC, i))
	}
	t.inSpec = g.newName()
	t.inC = t.inSpec
	fmt.Fprintf(&g.types, "  %s: {struct: {%s}}\n", t.inSpec, strings.Join(inSpec, ", "))
	fmt.Fprintf(&g.c, "typedef struct { %s } %s;\n", strings.Join(inC, " "), t.inC)
	return t
}

// constant returns one value of a scalar type, as steps and as C write it.
func (g *generator) constant(t cType) (inSpec, inC string) {
	bits := g.Uint64() | 1<<(64-t.bits)
	switch {
	case t.isFloat:
		inSpec = strconv.FormatInt(int64(bits)>>(64-t.bits), 10) + ".5"
	case t.isSigned:
		inSpec = strconv.FormatInt(int64(bits)>>(64-t.bits), 10)
	default:
		inSpec = strconv.FormatUint(bits>>(64-t.bits), 10)
		return inSpec, "(" + t.inC + ")" + inSpec + "u"
	}
	return inSpec, inSpec
}

// fill picks a constant for each scalar in the variable at path.
func (g *generator) fill(path string, t cType, use func(path, inSpec, inC string)) {
	if t.fields == nil {
		inSpec, inC := g.constant(t)
		use(path, inSpec, inC)
	}
	for i, field := range t.fields {
		g.fill(fmt.Sprint(path, ".m", i), field, use)
	}
}

// callback declares a callback's type. It returns a lambda that gives the right answer only to the right arguments,
// and a test in C that holds if the variable name gives another.
func (g *generator) callback(name string) (t cType, lambda, isWrong string) {
	var inSpec, inC, names, args, tests []string

	for i := range g.IntN(16) {
		parameter := g.scalar()
		inSpec, inC, names = append(inSpec, parameter.inSpec), append(inC, parameter.inC), append(names, fmt.Sprint("p", i))
		g.fill(names[i], parameter, func(path, inSpec, inC string) { tests, args = append(tests, path+" == "+inSpec), append(args, inC) })
	}
	result := integers[g.IntN(len(integers))]
	answer, answerInC := g.constant(result)
	t.inSpec = g.newName()
	t.inC = t.inSpec
	fmt.Fprintf(&g.types, "  %s: {callback: {arg_types: [%s], restype: %s}}\n", t.inSpec, strings.Join(inSpec, ", "), result.inSpec)
	fmt.Fprintf(&g.c, "typedef %s (*%s)(%s);\n", result.inC, t.inC, strings.Join(inC, ", "))
	lambda = fmt.Sprintf("lambda %s: %s", strings.Join(names, ", "), strings.Join(append(tests, answer), " and "))
	return t, lambda, fmt.Sprintf("%s(%s) != %s", name, strings.Join(args, ", "), answerInC)
}

func (g *generator) function(name string) {
	g.floatShare = []float64{0.1, 0.5, 0.9}[g.IntN(3)]
	var steps, checks, types, parameters, args []string
	for i := range g.IntN(1 + g.IntN(16)) {
		arg := fmt.Sprint("a", i)
		var t cType
		if g.IntN(12) == 0 {
			var lambda, isWrong string
			t, lambda, isWrong = g.callback(arg)
			steps, checks = append(steps, arg+" = "+lambda), append(checks, isWrong)
		} else {
			t = g.anyType(3, 0.5)
			if t.fields != nil {
				steps = append(steps, fmt.Sprintf("%s = struct(%q)", arg, t.inSpec))
			}
			g.fill(arg, t, func(path, inSpec, inC string) {
				steps, checks = append(steps, path+" = "+inSpec), append(checks, path+" != "+inC)
			})
		}
		types, parameters, args = append(types, t.inSpec), append(parameters, t.inC+" "+arg), append(args, arg)
	}
	result := g.anyType(3, 0.7)
	steps = append(steps, fmt.Sprintf("r = %s(%s)", name, strings.Join(args, ", ")), "assert last_wrong() == 0")

	fmt.Fprintf(&g.c, "%s %s(%s) {\n  %s r;\n  wrong = 0;\n", result.inC, name, strings.Join(parameters, ", "), result.inC)
	for i, check := range checks {
		fmt.Fprintf(&g.c, "  if (%s) wrong = %d;\n", check, i+1)
	}
	g.fill("r", result, func(path, inSpec, inC string) {
		steps = append(steps, "assert "+path+" == "+inSpec)
		fmt.Fprintf(&g.c, "  %s = %s;\n", path, inC)
	})
	g.c.WriteString("  return r;\n}\n")
	fmt.Fprintf(&g.prototypes, "  %s: {arg_types: [%s], restype: %s}\n", name, strings.Join(types, ", "), result.inSpec)
	fmt.Fprintf(&g.invariants, "invariant %s:\n  steps: |\n    %s\n", name, strings.Join(steps, "\n    "))
}
