package cli

import (
	"fmt"
	"strings"
	"syscall"
	"testing"

	"github.com/zsdl-lang/zsdl/internal/dev/testenv"
)

func TestAConfinedLibrarySignalsOnlyItsOwnProcesses(t *testing.T) {
	bystander := command(t, "", "sleep", "600").start()
	dir := testenv.WriteFiles(t, map[string]string{
		"m.py": fmt.Sprintf("import os, subprocess\ndef other(): os.kill(%d, 9)\n"+
			"def own():\n    child = subprocess.Popen(['sleep', '600'])\n    child.kill()\n    return child.wait()\n", bystander.Process.Pid),
		"t.zspec.zsdl": header("t", "python_module(m)") + "invariant other: {call: other(), eq: null}\ninvariant own: {call: own(), eq: -9}\n",
	})
	command(t, dir, "zsdl", "strength", "t.zspec.zsdl").start().wantExit(0, "left out other: a call tried to signal another process", "4 of")
	check(t, bystander.Process.Signal(syscall.SIGTERM))
	_ = bystander.Wait()
	if status := bystander.ProcessState.Sys().(syscall.WaitStatus); status.Signal() != syscall.SIGTERM {
		t.Errorf("the other process ended with %v", status.Signal())
	}
}

const zeroReply = `{\"jsonrpc\": \"2.0\", \"id\": ID, \"result\": 0}`

func TestAGoProgramIsBuiltBeforeItIsConfined(t *testing.T) {
	isBuiltAndConfined(t, "jsonrpc(go run -C ./adapter .)", map[string]string{
		"adapter/go.mod": "module adapter\ngo 1.22\n", "adapter/main.go": `package main
import ("encoding/json"; "fmt"; "os")
func main() {
	for in := json.NewDecoder(os.Stdin); ; {
		var request struct { ID json.RawMessage; Method string }
		if in.Decode(&request) != nil { return }
		if request.Method == "erase" { os.Remove("../precious") }
		fmt.Printf("` + strings.Replace(zeroReply, "ID", "%s", 1) + `\n", request.ID)
	}
}`})
}

func isBuiltAndConfined(t *testing.T, backend string, files map[string]string) {
	t.Parallel()
	files["precious"], files["t.zspec.zsdl"] = "kept", harmfulSpec(backend)
	dir := testenv.WriteFiles(t, files)
	command(t, dir, "zsdl", "corpus", "diff", "t.zspec.zsdl", "--function", "erase", "--function", "harmless", "--timeout", "60").
		start().wantExit(0, "erase was left out: a call tried to change a file", "4 inputs")
	if content(dir, "precious") != "kept" {
		t.Error("the file was deleted")
	}
}
