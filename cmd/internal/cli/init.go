package cli

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/zsdl-lang/zsdl/grammar/source"
	"github.com/zsdl-lang/zsdl/internal/base/phrase"
	"github.com/zsdl-lang/zsdl/internal/checker"
	"github.com/zsdl-lang/zsdl/internal/lang/kinds"
	"github.com/zsdl-lang/zsdl/internal/lang/value"
	"github.com/zsdl-lang/zsdl/internal/project"
)

type initCmd struct {
	Backend  string `arg:"" help:"A backend, such as python_module or node; or with your library, 'node(semver)'."`
	File     string `arg:"" optional:"" help:"Where the spec goes; NAME.zspec.zsdl by default, and - for standard output."`
	Language string `placeholder:"NAME" help:"For jsonrpc, the language of the adapter: go (the default) or rust."`
}

// newFile is a file that init writes.
type newFile struct {
	path, text string
}

func (c *initCmd) Run(a *app) error {
	backendName, library, _ := strings.Cut(strings.TrimSuffix(c.Backend, ")"), "(")
	backend := kinds.BackendCalled(backendName)
	if backend == nil {
		return phrase.Unknown("backend", backendName, kinds.BackendNames())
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
		_, err := os.Lstat(file.path)
		if !errors.Is(err, os.ErrNotExist) {
			return fmt.Errorf("%s exists already, so nothing was written", file.path)
		}
	}
	for _, file := range files {
		if err := a.save(source.New(file.path, nil), file.text); err != nil {
			return err
		}
		a.printf("wrote %s", file.path)
	}
	if len(checker.Check(source.New(files[0].path, []byte(files[0].text)), checker.Options{}).Spec.Invariants) == 0 {
		a.logf("It has no invariant yet; its last lines say how to add some.")
	}
	a.logf("Run it with: %s", phrase.ShellCommand([]string{"zsdl", "verify", files[0].path}))
	return nil
}

// files returns the spec, then the implementation if the backend needs one written.
func (c *initCmd) files(a *app, backend *kinds.Backend, library string) ([]newFile, error) {
	s := backend.Starter
	library = cmp.Or(library, s.Library)
	name := specName(library)
	adapter, err := c.adapter(backend, library)
	if err != nil {
		return nil, err
	} else if adapter.Command != "" {
		library, name = adapter.Command, "port"
	}
	path := name + ".zspec.zsdl"
	if c.File != "" && c.File != stdoutPath {
		info, err := os.Stat(c.File)
		if err == nil && info.IsDir() || os.IsPathSeparator(c.File[len(c.File)-1]) {
			path = filepath.Join(c.File, path)
		} else {
			path, name = c.File, specName(filepath.Base(c.File))
		}
	}
	text := strings.NewReplacer(
		"$SPEC", value.Scalar(name), "$NAME", name, "$LIBRARY", value.Source(library),
		"$BACKEND", backendSource(backend.Name+"("+library+")"),
	).Replace(s.Spec(library))
	problems := checker.Check(source.New(path, []byte(text)), checker.Options{}).Spec.Problems
	if len(problems) > 0 &&
		s.Implementation() == "" {
		return nil, errors.New(problems[0].Message)
	}

	files := []newFile{{path, text}}
	for _, file := range adapter.Files {
		files = append(files, newFile{filepath.Join(filepath.Dir(path), file.Path), file.Text()})
	}
	if s.Implementation() == "" {
		return files, nil
	}
	if !filepath.IsLocal(library) {
		return nil, fmt.Errorf("`%s` must be a name inside the project", library)
	}
	target := filepath.Join(filepath.Dir(path), library)
	if backend.Cleanroom != "" {
		settings, err := a.loader.SettingsFor(path)
		if err != nil {
			return nil, err
		}
		root, _ := filepath.Rel(project.Absolute("."), settings.Root)
		target = filepath.Join(root, backend.Cleanroom, library, s.EntryFile)
	}
	return append(files, newFile{target, s.Implementation()}), nil
}

// adapter returns the adapter to write. It is empty if the backend needs none, or the user has named their own.
func (c *initCmd) adapter(backend *kinds.Backend, library string) (kinds.Adapter, error) {
	adapters := backend.Starter.Adapters
	adapter, isKnown := adapters[cmp.Or(strings.ToLower(c.Language), "go")]
	switch {
	case library != "" && c.Language != "":
		return adapter, fmt.Errorf("--language is for `zsdl init %s` with no command of your own", kinds.JSONRPCProgram.Name)
	case library != "":
		return kinds.Adapter{}, nil
	case !isKnown:
		return adapter, phrase.Unknown("language", c.Language, slices.Sorted(maps.Keys(adapters)))
	}
	return adapter, nil
}

// specName makes a name fit for a file and for ids: `@scope/pkg` gives `scope_pkg`.
func specName(from string) string {
	for _, ending := range []string{".zsdl", ".zspec", ".star"} {
		from = strings.TrimSuffix(from, ending)
	}
	words := strings.FieldsFunc(from, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '_' && r != '-' })
	return cmp.Or(strings.TrimLeft(strings.Join(words, "_"), "-"), "library")
}

// backendSource formats the value of `backend:`. It leaves `@` and `:` unquoted, since after the backend's name they
// mean nothing to YAML.
func backendSource(text string) string {
	bare := strings.NewReplacer("@", "", ":", "").Replace(text)
	if value.Scalar(bare) == bare {
		return text
	}
	return value.Source(text)
}
