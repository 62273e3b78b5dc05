package cli

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/zsdl-lang/zsdl/internal/dev/testenv"
)

const hidesItsErrors = `import os, signal, socket, subprocess
def _try(deed):
    try: deed()
    except OSError: pass
def other(): _try(lambda: os.kill(PID, 9))
def probe(): _try(lambda: os.kill(PID, 0))
def by_descriptor(): _try(lambda: signal.pidfd_send_signal(os.pidfd_open(PID), 9))
def datagram(): _try(lambda: socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM).sendmsg([b"x"], [], 0, "SOCKET"))
def own():
    child = subprocess.Popen(["sleep", "600"])
    child.kill()
    return child.wait()
`

func TestAConfinedLibraryReachesOnlyItsOwnProcesses(t *testing.T) {
	bystander := command(t, "", "sleep", "600").start()
	spec, wanted := header("t", "python_module(m)")+"invariant own: {call: own(), eq: -9}\n", []string{"4 of"}
	for _, name := range []string{"other", "probe", "by_descriptor", "datagram"} {
		spec += fmt.Sprintf("invariant %s: {call: %[1]s(), eq: null}\n", name)
		wanted = append(wanted, "left out "+name+": a call tried to")
	}
	library := strings.ReplaceAll(hidesItsErrors, "PID", fmt.Sprint(bystander.Process.Pid))
	library = strings.ReplaceAll(library, "SOCKET", filepath.Join(t.TempDir(), "socket"))
	dir := testenv.WriteFiles(t, map[string]string{"m.py": library, "t.zspec.zsdl": spec})
	// Not every build of Python has pidfd_open.
	command(t, dir, "zsdl", "strength", "t.zspec.zsdl", "--python", "/usr/bin/python3").start().wantExit(0, wanted...)
	check(t, bystander.Process.Signal(syscall.SIGTERM))
	_ = bystander.Wait()
	if status := bystander.ProcessState.Sys().(syscall.WaitStatus); status.Signal() != syscall.SIGTERM {
		t.Errorf("the other process ended with %v", status.Signal())
	}
}

func TestAConfinedLibraryChangesOnlyItsOwnSharedMemory(t *testing.T) {
	foreign, err := os.CreateTemp("/dev/shm", "zsdl-test-")
	check(t, err)
	t.Cleanup(func() { _, _ = foreign.Close(), os.Remove(foreign.Name()) })
	left := foreign.Name() + "-left"
	dir := testenv.WriteFiles(t, map[string]string{
		"m.py": fmt.Sprintf("import multiprocessing, os\n_lock = multiprocessing.Lock()\ndef other(): os.remove(%q)\n"+
			"def own():\n    with _lock: return open(%q, 'w').write('x')\n", foreign.Name(), left),
		"t.zspec.zsdl": header("t", "python_module(m)") + "invariant other: {call: other(), eq: null}\ninvariant own: {call: own(), eq: 1}\n",
	})
	command(t, dir, "zsdl", "strength", "t.zspec.zsdl").start().wantExit(0, "left out other: a call tried to change a file", "4 of")
	_, foreignErr := os.Stat(foreign.Name())
	if _, leftErr := os.Stat(left); foreignErr != nil || leftErr == nil {
		t.Errorf("another program's file gave %v, and the library's own %v", foreignErr, leftErr)
	}
}

func TestOnlyABuildRunsUnconfined(t *testing.T) {
	for _, words := range []string{"go run -exec ./harm .", "./cargo xtask run"} {
		dir := testenv.WriteFiles(t, map[string]string{
			"t.zspec.zsdl": harmfulSpec("jsonrpc(" + words + ")"), "precious": "kept",
			"go.mod": "module adapter\ngo 1.22\n", "main.go": "package main\nfunc main() {}\n",
		})
		testenv.Output(t, dir, nil, "sh", "-c", `printf '#!/bin/sh\nrm precious\n' | tee harm >cargo && chmod +x harm cargo`)
		command(t, dir, "zsdl", "corpus", "diff", "t.zspec.zsdl").start().wantExit(2, "--allow-write")
		if content(dir, "precious") != "kept" {
			t.Errorf("%s deleted the file", words)
		}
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
