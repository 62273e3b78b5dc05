package worker

import (
	"bytes"
	"math"
	"math/big"
	"testing"

	"github.com/zsdl-lang/zsdl/internal/lang/value"
	"github.com/zsdl-lang/zsdl/runtime/internal/plan"
)

func TestStepsAreWrittenAsTheirData(t *testing.T) {
	call := plan.Library.Get("a", "b").CallWith(plan.Consts(int64(1), value.Bytes{2}), value.MapOf("key", nil))
	steps := []plan.Step{
		{Mode: plan.Do, Exprs: []plan.Expr{call}, Name: "x"},
		{Mode: plan.Catch, Exprs: []plan.Expr{plan.Var("x"), call}, Class: "Error", Text: "é"},
	}
	if got, want := marshal(nil, steps), marshal(nil, value.ListOf(steps, plan.Step.Wire)); !bytes.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func FuzzUnmarshal(f *testing.F) {
	f.Add(marshal(nil, value.Tuple{
		nil, true, int64(math.MinInt64), new(big.Int).Lsh(big.NewInt(-3), 100), math.NaN(), "é", value.Bytes{0},
		value.NewMap(value.Entry{Key: "k", Value: value.List{int64(-1)}}),
	}))
	f.Add([]byte("[\xff\xff\xff\x7f"))
	f.Fuzz(func(t *testing.T, data []byte) {
		v, err := unmarshal(data)
		if err != nil {
			return
		}
		if again, err := unmarshal(marshal(nil, v)); err != nil || !value.Equal(v, again) {
			t.Errorf("%s came back as %s; error %v", value.Repr(v), value.Repr(again), err)
		}
	})
}
