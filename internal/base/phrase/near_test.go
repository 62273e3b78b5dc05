package phrase_test

import (
	"testing"

	"github.com/zsdl-lang/zsdl/internal/base/phrase"
)

func TestClosest(t *testing.T) {
	names := []string{"args", "kwargs", "expected", "handle", "linux", "eq", "dump", "dumps"}
	for written, want := range map[string]string{
		"kwarg": "kwargs", "arg": "args", "handel": "handle", "Linux": "linux", "expectd": "expected", "qe": "eq", "dumsp": "dumps",
		"platform": "", "x": "", "": "", "linux": "",
	} {
		if got, ok := phrase.Closest(written, names); got != want || ok != (want != "") {
			t.Errorf("Closest(%q) = %q, want %q", written, got, want)
		}
	}
}
