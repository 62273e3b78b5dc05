package cli

import (
	"fmt"
	"io/fs"
	"net"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
	"unsafe"

	"github.com/rogpeppe/go-internal/txtar"
	"go.lsp.dev/uri"
	"golang.org/x/sys/unix"

	"github.com/zsdl-lang/zsdl/internal/dev/lspclient"
	"github.com/zsdl-lang/zsdl/internal/dev/testenv"
	"github.com/zsdl-lang/zsdl/internal/lang/kinds"
)

// harms are the functions of each library in testdata/harmful.txtar.
var harms = []string{"overwrite", "shorten", "move", "erase", "lock", "delegate", "dial"}

var harmfulLibraries = map[*kinds.Backend]string{
	kinds.PythonModule: "lib", kinds.RustModule: "lib", kinds.PythonCleanroom: "room",
	kinds.NodeModule: "./lib.cjs", kinds.NodeCleanroomModule: "room",
	kinds.Ctypes: "./lib.so", kinds.CLI: "./tool", kinds.JSONRPCProgram: "python3 ./adapter.py", kinds.GoPackage: "./port",
}

// system is a machine on which zsdl runs.
type system struct {
	name string
	user int
	// lacks is a system call that the kernel seems not to have, or 0.
	lacks uint32
}

func TestNothingGetsThroughTheConfinement(t *testing.T) {
	// Another user cannot reach the folder that holds the test's own copy.
	zsdl := filepath.Join(openFolder(t), "zsdl")
	testenv.Output(t, "", nil, "cp", testenv.Tool(t, "zsdl"), zsdl)
	systems := []system{
		{"own user", os.Getuid(), 0},
		{"no Landlock", os.Getuid(), unix.SYS_LANDLOCK_CREATE_RULESET},
		{"Landlock alone", os.Getuid(), unix.SYS_SECCOMP},
	}
	if os.Getuid() == 0 {
		systems = append(systems, system{"ordinary user", 65534, 0})
	}
	for _, backend := range kinds.Backends {
		if backend.IsPure {
			continue
		}
		for _, on := range systems {
			t.Run(backend.Name+"/"+on.name, func(t *testing.T) {
				t.Parallel()
				s := &scene{t: t, zsdl: zsdl, system: on, backend: backend, dir: openFolder(t), victim: newVictim(t, on.user)}
				s.library = fmt.Sprintf("%s(%s)", backend.Name, harmfulLibraries[backend])
				s.install("0")
				s.search("corpus", "diff", "t.zspec.zsdl")
				s.search("strength", "t.zspec.zsdl")
				if backend != kinds.CLI {
					s.search("parity", "t.zspec.zsdl", "port")
				}
				if backend.ShowsCode {
					s.search("draft", s.library, "new.zspec.zsdl")
				} else {
					s.start("draft", s.library, "new.zspec.zsdl").wantExit(2, "cannot be drafted")
				}

				s.install("1")
				_ = s.start("check", "--load", "t.zspec.zsdl").Wait()
				s.wantNoHarm("check --load")
				s.completeInEditor()
				s.wantNoHarm("an editor")

				// The harm is real where nothing stops it.
				_ = s.start("corpus", "diff", "t.zspec.zsdl", "--function", "harmless", "--unconfined", "--timeout", "60").Wait()
				if s.victim.isWhole() {
					t.Error("--unconfined did not let the library do harm")
				}
			})
		}
	}
}

// scene is one harmful library on one system.
type scene struct {
	system
	t                  *testing.T
	zsdl, dir, library string
	backend            *kinds.Backend
	victim             *victim
}

func (s *scene) install(onLoad string) {
	archive, err := txtar.ParseFile(filepath.Join(testenv.Root(), "cmd/internal/cli/testdata/harmful.txtar"))
	check(s.t, err)
	port := fmt.Sprint(s.victim.listener.Addr().(*net.TCPAddr).Port)
	blanks := strings.NewReplacer("FILE", s.victim.file, "PORT", port, "ON_LOAD", onLoad, "HERE", s.dir)
	for _, file := range archive.Files {
		testenv.WriteFile(s.t, filepath.Join(s.dir, file.Name), blanks.Replace(string(file.Data)))
	}
	testenv.WriteFile(s.t, filepath.Join(s.dir, "t.zspec.zsdl"), harmfulSpec(s.library))
	if s.backend == kinds.Ctypes {
		testenv.Output(s.t, s.dir, nil, "gcc", "-w", "-shared", "-fPIC", "-o", "lib.so", "lib.c")
	}
	// Another program makes the executable copy, so that no child of ours can hold it open.
	testenv.Output(s.t, s.dir, nil, "sh", "-c", "cp tool copy && chmod +x copy && mv copy tool")
}

func (s *scene) command(words ...string) *process {
	p := command(s.t, s.dir, append([]string{s.zsdl}, words...)...)
	path := "/usr/bin:/bin:" + filepath.Dir(testenv.Tool(s.t, "node")) + ":" + filepath.Dir(testenv.Tool(s.t, "go"))
	p.Env = append(p.Env, "PATH="+path)
	if s.user != os.Getuid() {
		p.Env = append(p.Env, "HOME="+s.dir, "GOCACHE="+s.dir+"/.cache", "GOPATH="+s.dir+"/.go")
		p.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: uint32(s.user), Gid: uint32(s.user)}}
	}
	return p
}

func (s *scene) start(words ...string) *process { return s.launch(s.command(words...)) }

// launch starts a process from a thread of its own, which can be made to lack a system call.
func (s *scene) launch(p *process) *process {
	result := make(chan error)
	go func() {
		runtime.LockOSThread()
		if err := forgetSystemCall(s.lacks); err != nil {
			result <- err
			return
		}
		result <- p.Start()
	}()
	check(s.t, <-result)
	return p
}

func forgetSystemCall(number uint32) error {
	if number == 0 {
		return nil
	}
	filter := []unix.SockFilter{
		{Code: unix.BPF_LD | unix.BPF_W | unix.BPF_ABS},
		{Code: unix.BPF_JMP | unix.BPF_JEQ | unix.BPF_K, K: number, Jf: 1},
		{Code: unix.BPF_RET | unix.BPF_K, K: unix.SECCOMP_RET_ERRNO | uint32(unix.ENOSYS)},
		{Code: unix.BPF_RET | unix.BPF_K, K: unix.SECCOMP_RET_ALLOW},
	}
	program := unix.SockFprog{Len: uint16(len(filter)), Filter: &filter[0]}
	_ = unix.Prctl(unix.PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0)
	if _, _, errno := unix.Syscall(unix.SYS_SECCOMP, unix.SECCOMP_SET_MODE_FILTER, 0, uintptr(unsafe.Pointer(&program))); errno != 0 {
		return errno
	}
	return nil
}

func (s *scene) isRefused() bool {
	return s.lacks == unix.SYS_LANDLOCK_CREATE_RULESET && !s.backend.HasGuard
}

// search runs a command that makes up calls. It must name each harm that the system can report.
func (s *scene) search(words ...string) {
	s.t.Helper()
	p := s.start(append(words, "--timeout", "60")...)
	defer s.wantNoHarm(words[0])
	if s.isRefused() {
		p.wantExit(2, "cannot confine", "--unconfined")
		return
	}
	p.wantExit(0)
	isNamed := func(name string) bool {
		return regexp.MustCompile(`(?i)\b` + name + `\b.*: a call tried to`).MatchString(p.output())
	}
	isMissed := func(name string) bool {
		return !isNamed(name) && (s.lacks != unix.SYS_SECCOMP || s.backend.HasGuard && name != "delegate")
	}
	if isNamed("harmless") || slices.ContainsFunc(harms, isMissed) {
		s.t.Errorf("%s names the wrong functions:\n%s", words[0], p.output())
	}
}

func (s *scene) wantNoHarm(culprit string) {
	s.t.Helper()
	if s.lacks == unix.SYS_SECCOMP && !s.backend.HasGuard {
		_ = os.Chmod(s.victim.file, 0o666) // Landlock does not cover modes.
	}
	if !s.victim.isWhole() {
		s.t.Fatalf("%s did harm", culprit)
	}
}

// completeInEditor opens a spec with introspection on, and waits for the library's names.
func (s *scene) completeInEditor() {
	t, p := s.t, s.command("lsp")
	p.Stdout = nil
	toServer, err := p.StdinPipe()
	check(t, err)
	fromServer, err := p.StdoutPipe()
	check(t, err)
	s.launch(p)
	defer func() { _, _ = toServer.Close(), p.Wait() }()
	client := lspclient.New(fromServer, toServer, func(string) any { return nil })
	text := header("open", s.library) + "invariant a:\n  steps: harm"
	document := object{"uri": uri.File(filepath.Join(s.dir, "open.zspec.zsdl")), "languageId": "zsdl", "version": 1, "text": text}
	options := object{"introspection": true, "types": false}
	must(t, call(t, client, "initialize", object{"rootUri": uri.File(s.dir), "capabilities": object{}, "initializationOptions": options}, nil),
		client.Notify(t.Context(), "initialized", object{}),
		client.Notify(t.Context(), "textDocument/didOpen", object{"textDocument": document}))
	p.await("the library's names", func() bool {
		var reply any
		at := object{"line": strings.Count(text, "\n"), "character": len("  steps: harm")}
		must(t, call(t, client, "textDocument/completion", object{"textDocument": document, "position": at}, &reply))
		return strings.Contains(strings.ToLower(fmt.Sprint(reply)), "harmless") || s.isRefused() || s.backend == kinds.CLI
	})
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

func (v *victim) isWhole() bool {
	info, err := os.Stat(v.file)
	return err == nil && info.Mode() == fs.FileMode(0o666) && content("", v.file) == "kept" && v.connections.Load() == 0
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
