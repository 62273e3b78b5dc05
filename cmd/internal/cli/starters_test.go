package cli

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/zsdl-lang/zsdl/internal/dev/testenv"
	"github.com/zsdl-lang/zsdl/internal/lang/kinds"
)

// testStarter writes a starter among other files, and runs it from the folder above its spec.
func testStarter(t *testing.T, language string, files map[string]string) {
	t.Helper()
	text, err := os.ReadFile(filepath.Join("testdata", "protocol.txt"))
	if err != nil {
		t.Fatal(err)
	}
	files["specs/protocol.zspec.zsdl"] = strings.Replace(string(text), "$COMMAND", kinds.JSONRPCProgram.Starter.Adapters[language].Command, 1)
	t.Chdir(testenv.WriteFiles(t, files))
	zsdl(t, exitOK, "init", "jsonrpc", "--language", language, "specs/")
	zsdl(t, exitOK, "verify", "specs/port.zspec.zsdl")

	// The four misfits claim a rejection, and must fail because no call could be made.
	said := zsdl(t, exitFinding, "verify", "specs/protocol.zspec.zsdl")
	if !strings.Contains(said, "10 passed, 4 failed") || strings.Count(said, "cannot be called (error -32602") != 4 {
		t.Error(said)
	}
}

func TestTheGoStarterSpeaksTheWholeProtocol(t *testing.T) {
	testStarter(t, "go", map[string]string{"go.mod": "this module is broken", "specs/go.mod": "module port\n\ngo 1.22\n"})
}
