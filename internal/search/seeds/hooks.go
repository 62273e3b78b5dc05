package seeds

import (
	"embed"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/zsdl-lang/zsdl/internal/lang/kinds"
)

//go:embed hooks/python/*.py hooks/node/*.js
var hookFiles embed.FS

// language says how hooks get into the processes of one interpreter, however those are started.
type language struct {
	name string
	// variable is the environment variable that makes the interpreter load the hooks.
	variable string
	// extend returns the variable's value with the hooks of that folder put first.
	extend func(hooks, old string) string
}

var python = &language{"Python", "PYTHONPATH", func(hooks, old string) string {
	folder := filepath.Join(hooks, "python")
	if old == "" {
		return folder // An empty entry would put the working folder on the path.
	}
	return folder + string(os.PathListSeparator) + old
}}

var node = &language{"Node", "NODE_OPTIONS", func(hooks, old string) string {
	file := strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(filepath.Join(hooks, "node", "preload.js"))
	return `--require "` + file + `" ` + old
}}

func languageOf(backend *kinds.Backend) *language {
	return map[kinds.Family]*language{kinds.Python: python, kinds.Node: node}[backend.Driver]
}

// install writes the hooks into the scratch folder, and returns the variables that turn them on.
func (l *language) install(scratch string, opts Options) ([]string, error) {
	bases := slices.Clone(opts.Bases)
	if len(bases) == 0 {
		bases = []string{opts.Dir}
	}
	for i, base := range bases {
		absolute, err := filepath.Abs(base)
		if err != nil {
			return nil, err
		}
		bases[i] = absolute
	}
	err := os.CopyFS(scratch, hookFiles)
	if err != nil {
		return nil, err
	}
	return []string{
		l.variable + "=" + l.extend(filepath.Join(scratch, "hooks"), os.Getenv(l.variable)),
		"ZSDL_RECORD_MODULE=" + opts.Module,
		"ZSDL_RECORD_BASES=" + strings.Join(bases, "\n"),
		"ZSDL_RECORD_INTO=" + scratch,
	}, nil
}

// lockedWriter lets the command's two streams share one writer.
type lockedWriter struct {
	mutex sync.Mutex
	to    io.Writer
}

func (w *lockedWriter) Write(data []byte) (int, error) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	_, _ = w.to.Write(data) // The command must not block because nobody reads its output.
	return len(data), nil
}
