//go:build platforms

package platformtest

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/zsdl-lang/zsdl/internal/dev/abitest"
	"github.com/zsdl-lang/zsdl/internal/dev/testenv"
)

// platform is a way to run zsdl.
type platform struct {
	// zsdl is the command that starts it.
	zsdl, env    []string
	python, node string
}

// tool returns a path among those that scripts/install-platforms makes.
func tool(t *testing.T, path string) string {
	path = filepath.Join(os.Getenv("TOOLS"), path)
	if _, err := os.Stat(path); err != nil {
		t.Fatalf("`make test-platforms` installs what this test needs: %v", err)
	}
	return path
}

func run(dir string, env []string, command ...string) (string, error) {
	cmd := exec.Command(command[0], command[1:]...)
	cmd.Dir, cmd.Env = dir, append(os.Environ(), env...)
	cmd.WaitDelay = time.Second // Wine's services outlive the command, and hold its output open.
	output, err := cmd.CombinedOutput()
	return string(output), err
}

// build returns the folder of the binaries as they are released.
func build(t *testing.T, env ...string) string {
	dir := t.TempDir()
	testenv.Output(t, testenv.Root(), env, "scripts/build", "test", dir)
	return dir
}

// unpack returns a folder with the specs, and how many invariants are in those of its folders.
func (p platform) unpack(t *testing.T, folders []string) (dir string, invariants int) {
	archive, err := txtar.ParseFile("testdata/specs.txtar")
	if err != nil {
		t.Fatal(err)
	}
	files := map[string]string{}
	for _, file := range archive.Files {
		text := string(file.Data)
		if name, isSpec := strings.CutSuffix(filepath.Base(file.Name), ".zspec.zsdl"); isSpec {
			text = "spec: " + name + "\nversion: N/A\nprovenance: {derived_from: [a test]}\n" + strings.ReplaceAll(text, "$PYTHON", p.python)
		}
		for _, folder := range folders {
			if filepath.Dir(file.Name) == folder {
				invariants += strings.Count(text, "\ninvariant ") + strings.Count(text, "\n    - [")
			}
		}
		files[file.Name] = text
	}
	return testenv.WriteFiles(t, files), invariants
}

// verify runs the specs in those folders, and returns the folder above them.
func (p platform) verify(t *testing.T, folders ...string) string {
	dir, invariants := p.unpack(t, folders)
	command := append(append(p.zsdl, "verify", "--timeout=60", "--json-out=out.json", "--python="+p.python, "--node="+p.node), folders...)
	output, _ := run(dir, p.env, command...)
	var results []struct {
		ID, Status, Message string
	}
	if data, _ := os.ReadFile(filepath.Join(dir, "out.json")); json.Unmarshal(data, &results) != nil || len(results) != invariants {
		t.Fatalf("%d of %d invariants ran:\n%s", len(results), invariants, output)
	}
	for _, result := range results {
		if want := map[bool]string{true: "fail", false: "pass"}[strings.HasPrefix(result.ID, "fails")]; result.Status != want {
			t.Errorf("%s: got %s, want %s: %s", result.ID, result.Status, want, result.Message)
		}
	}
	if t.Failed() {
		t.Log(output)
	}
	return dir
}

func TestInterpreters(t *testing.T) {
	zsdl := []string{filepath.Join(build(t), "zsdl")}
	for _, c := range []struct{ name, archives string }{
		{"python-3.8", "python|cleanrooms|weak|rejections"}, {"python-3.14", "cleanrooms"},
		{"python-3.15", "python|cleanrooms|weak|rejections"}, {"pypy", ""},
		{"node-20", "node|cleanrooms|weak|rejections"}, {"node-26", "node|cleanrooms|weak|rejections"},
	} {
		t.Run(c.name, func(t *testing.T) {
			bin := tool(t, c.name+"/bin")
			if strings.HasPrefix(c.name, "node") {
				platform{zsdl: zsdl, node: filepath.Join(bin, "node")}.verify(t, "node")
			} else {
				platform{zsdl: zsdl, python: filepath.Join(bin, "python3")}.verify(t, "python")
			}
			if c.archives == "" {
				return // The runtime's own tests quote CPython's messages.
			}
			path := []string{"PATH=" + bin + string(os.PathListSeparator) + os.Getenv("PATH")}
			if output, err := run(testenv.Root(), path, "go", "test", "-count=1",
				"-run=TestOutlineCallsNothing|TestTrace|TestVerdicts/("+c.archives+")", "./internal/runtime"); err != nil {
				t.Errorf("%v\n%s", err, output)
			}
		})
	}
}

// This test needs nothing of Debian, so a Mac can run it.
func TestThisMachine(t *testing.T) {
	zsdl := filepath.Join(build(t), "zsdl")
	p := platform{zsdl: []string{zsdl}, python: testenv.Tool(t, "python3"), node: testenv.Tool(t, "node")}
	p.verify(t, "python", "node", "c", "model")
	abitest.Run(t, testenv.Tool(t, "cc"), nil, zsdl)

	dir := testenv.WriteFiles(t, map[string]string{"z.zspec.zsdl": "spec: z\nversion: N/A\nbackend: ctypes(z)\n" +
		"provenance: {derived_from: [a test]}\ninvariant crc: {call: 'crc32(0, \"a\", 1)', eq: 3904355907}\n"})
	for command, want := range map[string]string{"doctor": "libcrypto", "coverage": "adler32", "strength": "crc32"} {
		output, _ := run(dir, nil, zsdl, command, "z.zspec.zsdl")
		if !strings.Contains(output, want) || strings.Contains(output, "broken") {
			t.Errorf("%s says nothing of %s, or finds something broken:\n%s", command, want, output)
		}
	}
}

// Debian keeps musl's C library beside glibc, and out of the loader's cache.
func TestMusl(t *testing.T) {
	zsdl := []string{filepath.Join(build(t, "LIBC=musl"), "zsdl")}
	p := platform{zsdl: zsdl, python: testenv.Tool(t, "python3"), node: testenv.Tool(t, "node")}
	p.verify(t, "python", "node", "model")
	p.env = []string{"LD_LIBRARY_PATH=/usr/lib/x86_64-linux-musl"}
	p.verify(t, "c")
}

func TestWindows(t *testing.T) {
	windows := "Z:" + tool(t, "windows")
	p := platform{
		zsdl:   []string{testenv.Tool(t, "wine"), filepath.Join(build(t, "GOOS=windows"), "zsdl.exe")},
		env:    []string{"WINEPREFIX=" + tool(t, "wine"), "WINEDEBUG=-all", "WINEPATH=" + windows + "/Library/bin"},
		python: windows + "/python.exe", node: windows + "/node.exe",
	}
	dir := p.verify(t, "python", "node", "c", "model")
	abitest.Run(t, testenv.Tool(t, "x86_64-w64-mingw32-gcc"), p.env, p.zsdl...)

	proposer := `"` + strings.ReplaceAll(p.python, "/", `\`) + `" -c "open('asked here', 'w')"`
	output, _ := run(dir, p.env, append(p.zsdl, "synth", "model/port.zspec.zsdl",
		"--dry-run", "--no-z3", "--mutate-only", "--proposer", proposer)...)
	if _, err := os.Stat(filepath.Join(dir, "asked here")); err != nil {
		t.Errorf("a proposer with quotes did not run:\n%s", output)
	}
}

// zsdl starts itself again to call C, so the kernel must know qemu. It is told in a namespace of this test's own.
func TestArm64(t *testing.T) {
	const register = `mount -t binfmt_misc none /proc/sys/fs/binfmt_misc &&
		printf '%s' ":arm64:M:18:\xb7\x00::$0:" > /proc/sys/fs/binfmt_misc/register && exec "$@"`
	p := platform{
		zsdl: []string{"unshare", "--user", "--map-root-user", "--mount", "sh", "-c", register,
			testenv.Tool(t, "qemu-aarch64"), filepath.Join(build(t, "GOARCH=arm64"), "zsdl")},
		env:    []string{"QEMU_LD_PREFIX=/usr/aarch64-linux-gnu"},
		python: testenv.Tool(t, "python3"), node: testenv.Tool(t, "node"),
	}
	p.verify(t, "python", "node", "model")
	p.env = append(p.env, "LD_LIBRARY_PATH=/usr/aarch64-linux-gnu/lib")
	p.verify(t, "c")
	abitest.Run(t, testenv.Tool(t, "aarch64-linux-gnu-gcc"), p.env, p.zsdl...)
}
