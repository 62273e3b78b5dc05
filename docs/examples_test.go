package docs_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/zsdl-lang/zsdl/internal/dev/testenv"
)

var fencedBlock = regexp.MustCompile("(?ms)^```([^\n]*)\n(.*?)^```$")

func pages(t *testing.T) map[string]string {
	paths, _ := filepath.Glob("*.md")
	texts := map[string]string{}
	for _, path := range append(paths, "../README.md", "../examples/README.md") {
		texts[path] = readFile(t, path)
	}
	return texts
}

func readFile(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

// shownPython stands, in a transcript, for the version of the Python that runs it.
const shownPython = "3.11.7"

func pythonVersion(t *testing.T) string {
	version, err := exec.Command(testenv.Tool(t, "python3"), "-c", "import platform; print(platform.python_version())").Output()
	if err != nil {
		t.Fatal(err)
	}
	return strings.TrimSpace(string(version))
}

// Each page runs in a scratch folder with a copy of examples/. A block marked
// `file=NAME` is written there. In a `console` block, each `$ command` is run
// and must print what follows it, where a line "..." stands for any lines and
// "…" for any text within a line.
func TestExamplesOnEveryPage(t *testing.T) {
	env := append(os.Environ(), "GITHUB_ACTIONS=", "PATH="+testenv.Binaries(t)+string(os.PathListSeparator)+os.Getenv("PATH"))
	python := pythonVersion(t)
	for path, text := range pages(t) {
		if !strings.Contains(text, "```console") {
			continue
		}
		t.Run(strings.TrimPrefix(path, "../"), func(t *testing.T) {
			t.Parallel()
			dir := scratchFolder(t)
			for _, block := range fencedBlock.FindAllStringSubmatch(text, -1) {
				if _, name, isFile := strings.Cut(block[1], " file="); isFile {
					testenv.WriteFile(t, filepath.Join(dir, name), block[2])
				} else if block[1] == "console" {
					runTranscript(t, strings.ReplaceAll(block[2], shownPython, python), dir, env)
				}
			}
		})
	}
}

func scratchFolder(t *testing.T) string {
	dir := t.TempDir()
	if err := os.CopyFS(filepath.Join(dir, "examples"), os.DirFS("../examples")); err != nil {
		t.Fatal(err)
	}
	if err := os.Symlink(filepath.Join(testenv.NodeProject(t), "node_modules"), filepath.Join(dir, "node_modules")); err != nil {
		t.Fatal(err)
	}
	return dir
}

func runTranscript(t *testing.T, transcript, dir string, env []string) {
	for _, step := range strings.Split("\n"+strings.TrimSuffix(transcript, "\n"), "\n$ ")[1:] {
		command, want, _ := strings.Cut(step, "\n")
		shell := exec.Command("sh", "-c", command)
		shell.Dir, shell.Env = dir, env
		got, err := shell.CombinedOutput()
		if strings.TrimSpace(want) == "" && err != nil || !outputPattern(want).MatchString(strings.TrimRight(string(got), "\n")+"\n") {
			t.Errorf("$ %s\ngave (%v):\n%s\nbut the page shows:\n%s", command, err, got, want)
		}
	}
}

func outputPattern(want string) *regexp.Regexp {
	var pattern strings.Builder
	for line := range strings.SplitSeq(strings.TrimRight(want, "\n"), "\n") {
		if line == "..." {
			pattern.WriteString(`(.*\n)*`)
		} else {
			pattern.WriteString(strings.ReplaceAll(regexp.QuoteMeta(line), "…", ".*") + ` *\n`)
		}
	}
	return regexp.MustCompile(`^` + pattern.String() + `$`)
}
