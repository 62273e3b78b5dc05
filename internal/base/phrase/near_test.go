package phrase_test

import (
	"strings"
	"testing"
	"unicode/utf8"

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

func TestContrastShowsWhereTextsDiffer(t *testing.T) {
	for shared := range 300 {
		start := strings.Repeat("é", shared)
		a, b := phrase.Contrast(start+"left"+start, start+"right"+start, 120)
		if !strings.Contains(a, "left") || !strings.Contains(b, "right") || len(a) > 125 || !utf8.ValidString(a+b) {
			t.Fatalf("after %d characters: %q and %q", shared, a, b)
		}
	}
}
