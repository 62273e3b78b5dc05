package importer

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/zsdl-lang/zsdl/internal/dev/testenv"
	"github.com/zsdl-lang/zsdl/internal/lang/casefile"
)

func TestCSVAsPeopleSaveIt(t *testing.T) {
	const want = `{"id": "a", "args": [" x\r\ny"]} {"id": "b", "args": [""]}`
	for _, text := range []string{
		"id,input\na,\" x\r\ny\"\nb,\n",
		"\ufeffID;Input\r\na;\" x\r\ny\"\r\n;\r\n  \r\nb;",
		"id\tinput\ra\t\" x\r\ny\"\rb\t\r",
		"id, input\na, \" x\r\ny\"\nb, \n",
	} {
		suite, err := Read(filepath.Join(testenv.WriteFiles(t, map[string]string{"s.csv": text}), "s.csv"), Options{})
		if err != nil {
			t.Fatalf("%q: %v", text, err)
		}
		var lines []string
		for _, c := range suite.Cases {
			lines = append(lines, casefile.JSON(c.Fields()))
		}
		if got := strings.Join(lines, " "); got != want {
			t.Errorf("%q gave %s", text, got)
		}
	}
}
