package cli

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"unicode"

	"github.com/zsdl-lang/zsdl/checker"
	"github.com/zsdl-lang/zsdl/grammar/source"
	"github.com/zsdl-lang/zsdl/internal/atomicfile"
	"github.com/zsdl-lang/zsdl/internal/kinds"
	"github.com/zsdl-lang/zsdl/internal/report"
	"github.com/zsdl-lang/zsdl/internal/value"
)

type initCmd struct {
	Backend string `arg:"" help:"A backend, such as python_module or node; or with your library, 'node(semver)'."`
	File    string `arg:"" optional:"" help:"Where the spec goes; NAME.zspec.zsdl by default, and - for standard output."`
}

// shortBackends are what people call the backends.
var shortBackends = map[string]string{"python": "python_module", "rust": "rust_module", "c": "ctypes", "command": "cli"}

func backendNames() []string {
	names := make([]string, len(kinds.Backends))
	for i, backend := range kinds.Backends {
		names[i] = backend.Name
	}
	return names
}

// newFile is a file that init writes.
type newFile struct {
	path, text string
}

func (c *initCmd) Run(a *app) error {
	backendName, library, _ := strings.Cut(strings.TrimSuffix(c.Backend, ")"), "(")
	backend := kinds.LookupBackend(cmp.Or(shortBackends[backendName], backendName))
	if backend == nil {
		return unknownName("backend", backendName, backendNames())
	}
	files, err := c.files(a, backend, strings.TrimSpace(library))
	if err != nil {
		return err
	}
	if c.File == stdoutPath {
		_, err := fmt.Fprint(a.stdout, files[0].text)
		return err
	}
	for _, file := range files {
		if _, err := os.Lstat(file.path); !errors.Is(err, os.ErrNotExist) {
			return fmt.Errorf("%s exists already, so nothing was written", file.path)
		}
	}
	for _, file := range files {
		if err := makeFolder(filepath.Dir(file.path)); err != nil {
			return err
		}
		if err := atomicfile.Write(file.path, []byte(file.text)); err != nil {
			return err
		}
		a.printf("wrote %s", file.path)
	}
	a.logf("Run it with: %s", report.ShellCommand([]string{"zsdl", "verify", files[0].path}))
	return nil
}

// files returns the spec, then the implementation if the backend needs one written.
func (c *initCmd) files(a *app, backend *kinds.Backend, library string) ([]newFile, error) {
	s := starterFor(backend)
	library = cmp.Or(library, s.library)
	body := s.body
	if library != s.library && s.implementation == "" {
		body = s.bodyForAny
	}
	name := specName(library)
	path := name + ".zspec.zsdl"
	if c.File != "" && c.File != stdoutPath {
		if info, err := os.Stat(c.File); err == nil && info.IsDir() || os.IsPathSeparator(c.File[len(c.File)-1]) {
			path = filepath.Join(c.File, path)
		} else {
			path, name = c.File, specName(filepath.Base(c.File))
		}
	}
	text := strings.NewReplacer(
		"$SPEC", scalarSource(name), "$NAME", name, "$LIBRARY", value.Source(library),
		"$BACKEND", scalarSource(backend.Name+"("+library+")"),
	).Replace(starterHeader + body)
	if problems := checker.Check(source.New(path, []byte(text)), checker.Options{}).Spec.Problems; len(problems) > 0 && s.implementation == "" {
		return nil, errors.New(problems[0].Message)
	}

	files := []newFile{{path, text}}
	if s.implementation == "" {
		return files, nil
	}
	if !filepath.IsLocal(library) {
		return nil, fmt.Errorf("`%s` must be a name inside the project", library)
	}
	target := filepath.Join(filepath.Dir(path), library)
	if backend.Cleanroom != "" {
		settings, err := a.configs.For(path)
		if err != nil {
			return nil, err
		}
		root, _ := filepath.Rel(absolute("."), settings.Root)
		target = filepath.Join(root, backend.Cleanroom, library, s.entryFile)
	}
	return append(files, newFile{target, s.implementation}), nil
}

// specName makes a name fit for a file and for ids: `@scope/pkg` gives `scope_pkg`.
func specName(from string) string {
	for _, ending := range []string{".zsdl", ".zspec", ".star"} {
		from = strings.TrimSuffix(from, ending)
	}
	words := strings.FieldsFunc(from, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '_' && r != '-' })
	return cmp.Or(strings.TrimLeft(strings.Join(words, "_"), "-"), "library")
}

// scalarSource quotes text only where YAML needs that.
func scalarSource(text string) string {
	if value.FromPlain(text) == text && !strings.ContainsAny(text, " #\\\"'") && report.Visible(text) == text {
		return text
	}
	return value.Source(text)
}
