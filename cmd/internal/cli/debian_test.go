//go:build debian

package cli

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"testing"

	"github.com/zsdl-lang/zsdl/internal/dev/testenv"
)

func TestTheRustAdapterPassesOnDebian(t *testing.T) {
	testenv.Tool(t, "cargo")
	crates, err := os.ReadFile(filepath.Join(testenv.Root(), "scripts", "debian-crates.toml"))
	if err != nil {
		t.Fatal(err)
	}
	testStarter(t, "rust", map[string]string{".cargo/config.toml": string(crates)})
	zsdl(t, exitTrouble, "init", "jsonrpc", "--language", "cobol")
}

func TestThePageFiltersInDebiansBrowser(t *testing.T) {
	t.Parallel()
	dir := testenv.WriteFiles(t, map[string]string{"t.zspec.zsdl": header("t", "python_module(math)") + `
invariant up.good: {call: ceil(1.5), eq: 2}
invariant up.bad: {call: ceil(1.5), eq: 1}
invariant down.bad: {call: floor(1.5), eq: 2}
`})
	page := filepath.Join(dir, "report.html")
	zsdl(t, exitFinding, "verify", dir, "--html", page)
	args := []string{"--headless", "--disable-gpu", "--no-first-run", "--disable-background-networking", "--disable-component-update",
		"--host-resolver-rules=MAP * ~NOTFOUND", "--user-data-dir=" + t.TempDir(), "--dump-dom", "file://" + page + "#status=fail&text=UP."}
	if os.Geteuid() == 0 {
		args = append(args, "--no-sandbox")
	}
	dom, err := exec.CommandContext(t.Context(), testenv.Tool(t, "chromium"), args...).Output()
	shown := regexp.MustCompile(`<li class="\w+">.*?<code>(.*?)</code>`).FindAllSubmatch(dom, -1)
	if err != nil || len(shown) != 1 || string(shown[0][1]) != "up.bad" {
		t.Errorf("the filter left %q, want up.bad alone (%v)", shown, err)
	}
}
