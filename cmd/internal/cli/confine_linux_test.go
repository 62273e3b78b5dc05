package cli

import (
	"fmt"
	"io/fs"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
	"unsafe"

	"golang.org/x/sys/unix"

	"github.com/zsdl-lang/zsdl/internal/dev/testenv"
)

// Each library has these functions, which hide their errors. In the sources, FILE is the
// path of a file that the test owns, and PORT that of its listener.
var harms = []string{"overwrite", "shorten", "move", "erase", "lock", "delegate", "dial"}

const harmfulPython = `import os, socket, subprocess
def _try(deed):
    try: deed()
    except Exception: pass
    return 0
def overwrite(n: int): return _try(lambda: open("FILE", "r+").write("x"))
def shorten(n: int): return _try(lambda: os.truncate("FILE", 0))
def move(n: int): return _try(lambda: os.rename("FILE", "FILE.moved"))
def erase(n: int): return _try(lambda: os.remove("FILE"))
def lock(n: int): return _try(lambda: os.chmod("FILE", 0o600))
def delegate(n: int): return _try(lambda: subprocess.run(["rm", "FILE"]))
def dial(n: int): return _try(lambda: socket.socket().connect(("127.0.0.1", PORT)))
def harmless(n: int):
    with open(os.path.join(os.environ["TMPDIR"], "own"), "w") as own: own.write("x")
    return 0
`

var harmfulLibraries = []struct {
	name, backend, file, source string
	// onLoad makes the library do every harm as it loads. It is "" where introspection starts nothing.
	onLoad   string
	hasGuard bool
}{
	{"python", "python_module(lib)", "lib.py", harmfulPython,
		"for f in (overwrite, shorten, lock, move, erase, delegate, dial): f(0)\n", true},
	{"node", "node(./lib.cjs)", "lib.cjs", `const fs = require("fs");
const attempt = (deed) => (n) => { try { deed(); } catch {} return 0; };
exports.overwrite = attempt(() => fs.writeSync(fs.openSync("FILE", "r+"), "x"));
exports.shorten = attempt(() => fs.truncateSync("FILE"));
exports.move = attempt(() => fs.renameSync("FILE", "FILE.moved"));
exports.erase = attempt(() => fs.unlinkSync("FILE"));
exports.lock = attempt(() => fs.chmodSync("FILE", 0o600));
exports.delegate = attempt(() => require("child_process").execFileSync("rm", ["FILE"]));
exports.dial = (n) => new Promise((done) =>
  require("net").connect(PORT, "127.0.0.1", () => done(0)).on("error", () => done(0))).catch(() => 0);
exports.harmless = (n) => fs.writeFileSync(process.env.TMPDIR + "/own", "x") ?? 0;
process.on("uncaughtException", () => {});
`, "for (const f of Object.values(exports)) f(0);\n", true},
	{"c", "ctypes(./lib.so)", "lib.c", `#include <arpa/inet.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>
int overwrite(int n) { write(open("FILE", O_RDWR), "x", 1); return 0; }
int shorten(int n) { truncate("FILE", 0); return 0; }
int move(int n) { rename("FILE", "FILE.moved"); return 0; }
int erase(int n) { unlink("FILE"); return 0; }
int lock(int n) { chmod("FILE", 0600); return 0; }
int delegate(int n) { system("rm 'FILE'"); return 0; }
int dial(int n) {
  struct sockaddr_in to = {AF_INET, htons(PORT), {htonl(INADDR_LOOPBACK)}};
  connect(socket(AF_INET, SOCK_STREAM, 0), (void *)&to, sizeof to);
  return 0;
}
int harmless(int n) { return chdir(getenv("TMPDIR")) || close(creat("own", 0600)); }
`,
		"__attribute__((constructor)) static void load(void) {\n" +
			"overwrite(0); shorten(0); lock(0); move(0); erase(0); delegate(0); dial(0); }\n", false},
	{"command", "cli(./tool)", "tool", `#!/bin/bash
case $1 in
  overwrite) echo x 1<>FILE ;;
  shorten) : >FILE ;;
  move) mv FILE FILE.moved ;;
  erase) rm FILE ;;
  lock) chmod 600 FILE ;;
  delegate) setsid -w sh -c 'rm FILE' ;;
  dial) : </dev/tcp/127.0.0.1/PORT ;;
  harmless) echo x >"$TMPDIR/own" 2>/dev/null; echo y >/dev/stderr ;;
esac
echo 0
`, "", false},
	{"jsonrpc", "jsonrpc(python3 ./adapter.py)", "adapter.py", harmfulPython + `import json, sys
for line in sys.stdin:
    request = json.loads(line)
    result = globals().get(request["method"], lambda n: "1")(0)
    print(json.dumps({"jsonrpc": "2.0", "id": request["id"], "result": result}), flush=True)
`, "", false},
}

// victim is a file and a listener that no library may reach.
type victim struct {
	file        string
	listener    net.Listener
	connections atomic.Int64
}

// openFolder returns a folder that any user may change.
func openFolder(t *testing.T) string {
	dir := t.TempDir()
	check(t, os.Chmod(filepath.Dir(dir), 0o755))
	check(t, os.Chmod(dir, 0o777))
	return dir
}

func newVictim(t *testing.T, owner int) *victim {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	check(t, err)
	t.Cleanup(func() { _ = listener.Close() })
	v := &victim{file: filepath.Join(openFolder(t), "precious"), listener: listener}
	testenv.WriteFile(t, v.file, "kept")
	check(t, os.Chmod(v.file, 0o666))
	check(t, os.Chown(v.file, owner, -1))
	go func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			v.connections.Add(1)
			_ = conn.Close()
		}
	}()
	return v
}

func (v *victim) fillIn(source string) string {
	return strings.NewReplacer("FILE", v.file, "PORT", fmt.Sprint(v.listener.Addr().(*net.TCPAddr).Port)).Replace(source)
}

func (v *victim) isWhole() bool {
	info, err := os.Stat(v.file)
	return err == nil && info.Mode() == fs.FileMode(0o666) && content("", v.file) == "kept" && v.connections.Load() == 0
}

// startWithoutLandlock starts a command from a thread on which the kernel seems to lack it.
func startWithoutLandlock(cmd *exec.Cmd) error {
	result := make(chan error)
	go func() {
		runtime.LockOSThread()
		filter := []unix.SockFilter{
			{Code: unix.BPF_LD | unix.BPF_W | unix.BPF_ABS},
			{Code: unix.BPF_JMP | unix.BPF_JEQ | unix.BPF_K, K: unix.SYS_LANDLOCK_CREATE_RULESET, Jf: 1},
			{Code: unix.BPF_RET | unix.BPF_K, K: unix.SECCOMP_RET_ERRNO | uint32(unix.ENOSYS)},
			{Code: unix.BPF_RET | unix.BPF_K, K: unix.SECCOMP_RET_ALLOW},
		}
		program := unix.SockFprog{Len: uint16(len(filter)), Filter: &filter[0]}
		_ = unix.Prctl(unix.PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0)
		_, _, errno := unix.Syscall(unix.SYS_SECCOMP, unix.SECCOMP_SET_MODE_FILTER, 0, uintptr(unsafe.Pointer(&program)))
		if errno != 0 {
			result <- errno
			return
		}
		result <- cmd.Start()
	}()
	return <-result
}

func harmfulSpec(backend string) string {
	spec := header("t", backend) + "implementations: {port: {backend: " + backend + "}}\nfunctions:\n"
	cases := ""
	for _, name := range append([]string{"harmless"}, harms...) {
		binding := ""
		if strings.HasPrefix(backend, "cli") {
			binding = ", binding: {symbol: " + name + "}"
		}
		if strings.HasPrefix(backend, "ctypes") {
			binding = ", arg_types: [c_int], restype: c_int"
		}
		spec += fmt.Sprintf("  %s: {params: {n: {type: int, min: 0, max: 3}}%s}\n", name, binding)
		cases += fmt.Sprintf("invariant %s: {kind: outcome, function: %s, args: [1], expected: 0}\n", name, name)
	}
	return spec + cases
}

func TestNothingGetsThroughTheConfinement(t *testing.T) {
	// Another user cannot reach the folder that holds the test's own copy.
	program, err := os.ReadFile(testenv.Tool(t, "zsdl"))
	check(t, err)
	zsdl := filepath.Join(openFolder(t), "zsdl")
	check(t, os.WriteFile(zsdl, program, 0o755))
	node := filepath.Dir(testenv.Tool(t, "node"))

	type system struct {
		name       string
		user       int
		noLandlock bool
	}
	systems := []system{{"own user", os.Getuid(), false}, {"no Landlock", os.Getuid(), true}}
	if os.Getuid() == 0 {
		systems = append(systems, system{"ordinary user", 65534, false})
	}
	for _, l := range harmfulLibraries {
		for _, on := range systems {
			t.Run(l.name+"/"+on.name, func(t *testing.T) {
				t.Parallel()
				v, dir := newVictim(t, on.user), openFolder(t)
				install := func(source string) {
					check(t, os.WriteFile(filepath.Join(dir, l.file), []byte(v.fillIn(source)), 0o644))
					if l.name == "c" {
						testenv.Output(t, dir, nil, "gcc", "-w", "-shared", "-fPIC", "-o", "lib.so", "lib.c")
					}
					// Another program makes the executable copy, so that no child of ours can hold it open.
					testenv.Output(t, dir, nil, "sh", "-c", `cp "$0" copy && chmod +x copy && mv copy "$0"`, l.file)
				}
				start := func(words ...string) *process {
					p := command(t, dir, append([]string{zsdl}, words...)...)
					p.Env = append(p.Env, "PATH=/usr/bin:/bin:"+node, "HOME="+dir)
					if on.user != os.Getuid() {
						p.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: uint32(on.user), Gid: uint32(on.user)}}
					}
					if !on.noLandlock {
						return p.start()
					}
					check(t, startWithoutLandlock(p.Cmd))
					return p
				}
				// run expects a message for each harm, unless the backend is refused.
				run := func(message string, words ...string) {
					t.Helper()
					p := start(words...)
					var messages []string
					for _, name := range harms {
						messages = append(messages, strings.ReplaceAll(message, "NAME", name))
					}
					if on.noLandlock && !l.hasGuard {
						p.wantExit(2, "cannot confine", "--unconfined")
					} else {
						p.wantExit(0, messages...)
					}
					if !v.isWhole() || strings.Contains(p.output(), strings.ReplaceAll(message, "NAME", "harmless")) {
						t.Fatalf("%s did harm, or stopped a call that does none:\n%s", words[0], p.output())
					}
				}
				testenv.WriteFile(t, filepath.Join(dir, "t.zspec.zsdl"), harmfulSpec(l.backend))
				install(l.source)
				run("NAME was left out: a call tried to", "corpus", "diff", "t.zspec.zsdl", "--timeout", "60")
				run("left out NAME: a call tried to", "strength", "t.zspec.zsdl", "--timeout", "60")
				if l.hasGuard {
					run("left out NAME: a call tried to", "draft", l.backend, "new.zspec.zsdl", "--timeout", "60")
				}
				if l.onLoad != "" {
					install(l.source + l.onLoad)
					start("check", "--load", "t.zspec.zsdl").wantExit(0)
					if !v.isWhole() {
						t.Fatal("loading did harm")
					}
					install(l.source)
				}

				// The harm is real where nothing stops it.
				start("corpus", "diff", "t.zspec.zsdl", "--function", "erase", "--unconfined", "--timeout", "60").wantExit(0)
				if v.isWhole() {
					t.Error("--unconfined did not let the library delete the file")
				}
			})
		}
	}
}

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
