package expr

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/zsdl-lang/zsdl/internal/lang/eval"

	"github.com/zsdl-lang/zsdl/internal/dev/testenv"
	"github.com/zsdl-lang/zsdl/internal/lang/value"
)

func compareWithPython(t *testing.T, expressions []string, ours func(string) (value.Value, bool)) {
	t.Helper()
	for i, want := range testenv.AskPython[string](t, testenv.Tool(t, "python3"), "testdata/evaluate.py", expressions) {
		got := "error"
		if v, ok := ours(expressions[i]); ok {
			got = write(v)
		}
		if got != strings.Replace(want, "inf", "1e999", 1) {
			t.Errorf("%s\n got %s\nwant %s", expressions[i], got, want)
		}
	}
}

var literals = []string{
	`0`, `00`, `-7`, `+ 7`, `1_000`, `0xFF`, `0X_f`, `0o17`, `0b101`, `-0x1e`, `123456789012345678901234567890`, `-9223372036854775808`,
	`1.`, `.5`, `-0.0`, `1e3`, `1E-3`, `1_0.0_1e+1_0`, `01.5`, `1e999`, `-1e999`, `None`, `True`,
	`010`, `1__0`, `1_`, `0x`, `0b2`, `1e`, `1.2.3`, `1._5`, `12ab`,
	`''`, `"it's"`, `'a' "b" u'c'`, `'''a'b` + "\n" + `'''`, `""""a"""`, `r'\d\''`, `R"\\"`,
	`'\d\n\x41\101\0\u00e9\U0001F600'`, `'\ud800'`, `'\777'`, `'\é'`,
	`'\N{EM DASH}'`, "'a\\\nb'", `'é😀'`, `b''`, `b'\xff\377\u1234' B"z"`, `rb'\x'`, `bR'\n'`,
	`'a`, `'a\'`, `r'\'`, "'a\nb'", `'\x4'`, `'\u12'`, `'\U00110000'`, `'\N{nope}'`, `b'é'`, `'a' b'b'`,
	`()`, `(1)`, `(1,)`, `((1, 2), [3, [],],)`, `{}`, `{'a': 1, 'b': {'c': ()},}`, `{1: 'a', (2, None): {b'k': 1.5}}`, "[1, # one\n 2]",
	`(,)`, `[1 2]`, `[1,,]`, `{'a'; 1}`, `{[1]: 2}`, `[1: 2]`, `(1]`,
}

func TestLiteralsAgreeWithPython(t *testing.T) {
	compareWithPython(t, literals, func(literal string) (value.Value, bool) {
		path, err := ParsePath("f(" + literal + ")")
		if err != nil {
			return nil, false
		}
		return path[1].Args[0], true
	})
}

var checks = []string{
	`struct.unpack('>I', data)[0] == adler32_of_input`, `struct.unpack('<hBb', data)`,
	`struct.unpack('! 2s x ?', data)`, `struct.unpack('bH', data)`,
	`struct.unpack('>f', data)`, `struct.unpack('>Qq', data[::-1] * 4)`, `struct.unpack('<d0sc', data * 2 + b'a')`,
	`struct.unpack('>H', data)`, `struct.unpack('>2', data)`,
	`struct.unpack(data, data)`, `-2 ** 2`, `2 ** -1`, `2 ** 3 ** 2`, `2 ** 200 >> 190`, `1 < 2 < 3 != 3`,
	`(1 < 2) < 2`, `not 1 == 2`, `1 == not 2`, `0 and data[9]`,
	`7 / 2`, `-7.5 // 2`, `7.5 % -2`, `1 / 0`, `0 ** -1`, `-1.5 * 2 + 1 - .25`, `~1.5`, `1.5 & 1`,
	`b'x' in data`, `300 in data`, `'ab' < 'b'`, `'é😀'[::-1]`, `None < None`,
	`[1] == (1,)`, `[1, 2] < [1, 3]`, `data[True]`, `data[1.0]`, `data[::0]`, `data[-10**30:10**30]`,
	`data[1,]`, `data[]`, `len('é')`, `len(1)`, `b'' * 3`,
}

// randomCheck keeps to integers and sequences, whose results are exact.
func randomCheck(random *rand.Rand, depth int) string {
	pick := func(words string) string {
		choices := strings.Split(words, ";")
		return choices[random.IntN(len(choices))]
	}
	if depth == 0 {
		return pick("0;1;2;3;7;-1;-3;True;data[0];data[-1];len(data);data;b'x';(1, 2);[0]")
	}
	inner := func() string { return randomCheck(random, random.IntN(depth)) }
	switch random.IntN(8) {
	case 0:
		return pick("-;~;+;not ") + inner()
	case 1:
		return "(" + inner() + ")"
	case 2:
		return "data[" + pick(";1;-2;9;-9") + ":" + pick(";0;3;-1;-9") + pick(";:;:2;:-1;:-3") + "]"
	}
	return inner() + " " + pick("+;-;*;//;&;|;^;>>;==;!=;<;<=;>;>=;in;not in;and;or") + " " + inner()
}

func TestChecksAgreeWithPython(t *testing.T) {
	expressions := append([]string{`-7 % 3`, `7 % -3`, `1 << 70`, `1 << -1`, `1 | 2 ^ 3 & 4 << 1 + 2 % 2`}, checks...)
	random := rand.New(rand.NewPCG(3, 4))
	for range 4000 {
		expressions = append(expressions, randomCheck(random, 3))
	}
	host := eval.Host{Helpers: map[string]eval.Func{"unpack": unpack}}
	variables := value.MapOf(dataName, value.Bytes{0x78, 0x9c, 0, 255}, adlerName, int64(0x789c00ff))
	compareWithPython(t, expressions, func(text string) (value.Value, bool) {
		check, problem := ParseCheck(text)
		if problem != nil {
			return nil, false
		}
		v, err := host.Value(lower(check.root), variables)
		return v, err == nil
	})
}
