//go:build platforms

package platformtest

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/zsdl-lang/zsdl/internal/dev/testenv"
	"github.com/zsdl-lang/zsdl/internal/lang/kinds"
	"github.com/zsdl-lang/zsdl/internal/lang/manual"
)

const module = "github.com/zsdl-lang/zsdl"

func TestInstallFromTheArchive(t *testing.T) {
	dist := t.TempDir()
	env := []string{"DIST=" + dist, "PLATFORMS=" + runtime.GOOS + "/" + runtime.GOARCH, "SKIP_VSIX=1"}
	testenv.Output(t, testenv.Root(), env, "scripts/dist", "v9.8.7")

	name := "zsdl-v9.8.7-" + runtime.GOOS + "-" + runtime.GOARCH
	archive, err := os.ReadFile(filepath.Join(dist, name+".tar.gz"))
	if err != nil {
		t.Fatal(err)
	}
	want := fmt.Sprintf("%x  %s.tar.gz", sha256.Sum256(archive), name)
	if got := testenv.Output(t, dist, nil, "cat", "SHA256SUMS"); got != want {
		t.Errorf("the checksums are %q, want %q", got, want)
	}
	testenv.Output(t, dist, nil, "tar", "-xzf", name+".tar.gz")
	useInstalled(t, filepath.Join(dist, name), "v9.8.7")
}

func TestGoInstallFromAGitURL(t *testing.T) {
	repository, bin := t.TempDir(), t.TempDir()
	testenv.Output(t, testenv.Root(), nil, "sh", "-c",
		`git ls-files -z --cached --others --exclude-standard | xargs -0 tar -cf - | tar -xf - -C "$0"`, repository)
	testenv.Output(t, repository, nil, "sh", "-c",
		"git init -q && git add -A && git -c user.name=test -c user.email=test@example.org commit -qm test && git tag v0.9.8")

	// Dependencies come from this machine's module cache, so the test needs no network.
	downloads := filepath.Join(testenv.Output(t, testenv.Root(), nil, "go", "env", "GOMODCACHE"), "cache", "download")
	testenv.Output(t, bin, []string{
		"GOBIN=" + bin, "GOMODCACHE=" + t.TempDir(), "GOFLAGS=-modcacherw -trimpath", "CGO_ENABLED=0",
		"GOPROXY=file://" + downloads, "GONOPROXY=" + module, "GOSUMDB=off", "GIT_ALLOW_PROTOCOL=file",
		"GIT_CONFIG_COUNT=1", "GIT_CONFIG_KEY_0=url.file://" + repository + ".insteadOf", "GIT_CONFIG_VALUE_0=https://" + module,
	}, "go", "install", module+"/cmd/zsdl@v0.9.8", module+"/cmd/zsdlc@v0.9.8")
	useInstalled(t, bin, "v0.9.8")
}

// useInstalled compiles and verifies a spec on each of the four backends, far from the checkout.
func useInstalled(t *testing.T, bin, version string) {
	zsdl := filepath.Join(bin, "zsdl")
	if got := testenv.Output(t, bin, nil, zsdl, "--version"); !strings.Contains(got, version) {
		t.Errorf("--version gives %q, want %s", got, version)
	}
	specs := map[string]string{}
	for _, name := range []string{"python_call_eq", "call_eq", "cli_stdout_eq", "node_module_call_eq"} {
		specs["zspecs/"+name+".zspec.zsdl"] = strings.Replace(manual.Example(kinds.Lookup(name)), "spec: example", "spec: "+name, 1)
	}
	project := testenv.WriteFiles(t, specs)
	testenv.Output(t, project, nil, filepath.Join(bin, "zsdlc"), "compile", "--all")
	got := testenv.Output(t, project, nil, zsdl, "verify", "_build/zspecs")
	if !strings.HasSuffix(got, "4 invariants: 4 passed, 0 failed, 0 skipped") {
		t.Errorf("verify gave:\n%s", got)
	}
}
