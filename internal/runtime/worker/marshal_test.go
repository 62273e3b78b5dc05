package worker

import (
	"math"
	"math/big"
	"testing"

	"github.com/zsdl-lang/zsdl/internal/lang/value"
)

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
