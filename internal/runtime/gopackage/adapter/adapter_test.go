package adapter

import (
	"bytes"
	"encoding/json"
	"testing"
)

// FuzzEcho holds that what the adapter writes is read back as the same value.
func FuzzEcho(f *testing.F) {
	for _, seed := range []string{
		`[null, true, -0.0, 1e300, 123456789012345678901234567890, "é\ud83d\ude00\\ud800"]`,
		`{"a": {"type": "bytes", "value": "é\\\\x41\\xff"}, "b": {"type": "float", "value": "-inf"}}`,
		`{"type": "json", "value": {"type": "object", "class": "A", "value": 1}}`,
	} {
		f.Add([]byte(seed))
	}
	s := &server{catalogue: newCatalogue(Library{Exports: []Export{{Name: "Echo", Function: func(v any) any { return v }}}})}
	echo := func(v json.RawMessage) reply {
		return s.answer(request{Method: "Echo", Params: json.RawMessage("[" + string(v) + "]")})
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		first := echo(data)
		if first.Error != nil {
			return
		}
		if second := echo(first.Result); !bytes.Equal(first.Result, second.Result) {
			t.Errorf("%s gave %s, and that gave %s (%v)", data, first.Result, second.Result, second.Error)
		}
	})
}
