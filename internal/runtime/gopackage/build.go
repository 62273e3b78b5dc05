// Package gopackage builds the program through which `go(PACKAGE)` calls a Go package: the files of
// package adapter, and a generated one that lists what the package exports.
package gopackage

import (
	"bytes"
	"cmp"
	"context"
	"embed"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/zsdl-lang/zsdl/internal/base/process"
	"github.com/zsdl-lang/zsdl/internal/runtime/backend"
	"github.com/zsdl-lang/zsdl/internal/runtime/golist"
)

//go:embed adapter/call.go adapter/catalogue.go adapter/decode.go adapter/encode.go adapter/names.go adapter/serve.go
var adapterFiles embed.FS

// mainClause starts each file of the adapter. The build constraint sets the language version, even in a module whose
// go.mod asks for an older one.
const mainClause = "//go:build go1.22\n\npackage main\n"

// Builder builds adapters. It keeps a scratch folder for each package, so that Go relinks an adapter only after a
// change. The zero value is ready to use, and is safe for concurrent use.
type Builder struct {
	mutex    sync.Mutex
	folders  map[string]string
	removals []func()
}

// Close removes the adapters.
func (b *Builder) Close() {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	for _, remove := range b.removals {
		remove()
	}
	b.folders, b.removals = nil, nil
}

// What names a target's package in a message.
func What(target backend.Target) string { return fmt.Sprintf("Go package %q", target.Library.Name) }

// Build builds the target's adapter and returns its path. The build is not confined, because it needs Go's caches and
// runs none of the package's code. If target.Follow is set, files lists the package's sources, even if they do not
// compile.
func (b *Builder) Build(ctx context.Context, target backend.Target, timeout time.Duration) (program string, files []string, err error) {
	goCommand, err := FindGo()
	if err != nil {
		return "", nil, err
	}
	p, err := find(ctx, goCommand, target)
	if err != nil {
		return "", nil, err
	}
	if target.Follow {
		files = golist.Sources(ctx, goCommand, p.from, []string{p.ImportPath})
	}

	b.mutex.Lock()
	defer b.mutex.Unlock()
	folder, err := b.folderFor(p)
	if err != nil {
		return "", files, err
	}
	overlay, sources, err := writeAdapter(folder, p)
	if err != nil {
		return "", files, err
	}
	program = filepath.Join(folder, "adapter.exe")
	var printed process.Tail
	args := []string{"build", "-buildvcs=false", "-ldflags=-w", "-overlay", overlay, "-o", program}
	build := exec.Command(goCommand, append(args, sources...)...)
	build.Dir, build.Stderr = p.from, &printed
	exit, err := process.Run(ctx, build, timeout)
	if err == nil && exit.Code != 0 {
		message := oneLine(relocate(printed.String(), p.from, target.Dir))
		err = fmt.Errorf("%s does not build: %s", What(target), cmp.Or(message, "go "+exit.String()))
	}
	return program, files, err
}

func (b *Builder) folderFor(p *listedPackage) (string, error) {
	key := p.from + "\x00" + p.ImportPath
	if b.folders == nil {
		b.folders = map[string]string{}
	}
	if b.folders[key] == "" {
		folder, remove, err := process.Scratch()
		if err != nil {
			return "", err
		}
		b.folders[key], b.removals = folder, append(b.removals, remove)
	}
	return b.folders[key], nil
}

// writeAdapter writes the adapter to folder, with an overlay that makes it appear to be inside the user's module, so
// that it can import internal packages. sources lists the paths at which its files appear.
func writeAdapter(folder string, p *listedPackage) (overlay string, sources []string, err error) {
	texts := map[string][]byte{"library.go": []byte(mainClause + p.mainFile())}
	entries, _ := adapterFiles.ReadDir("adapter") // Embedded files are always there.
	for _, entry := range entries {
		text, _ := adapterFiles.ReadFile("adapter/" + entry.Name())
		_, body, _ := bytes.Cut(text, []byte("package adapter\n"))
		texts[entry.Name()] = append([]byte(mainClause), body...)
	}
	replaced := map[string]string{}
	for name := range texts {
		replaced[filepath.Join(p.from, "zsdl_adapter", name)] = filepath.Join(folder, name)
	}
	if texts["overlay.json"], err = json.Marshal(map[string]any{"Replace": replaced}); err != nil {
		return "", nil, err
	}
	for name, text := range texts {
		if err := os.WriteFile(filepath.Join(folder, name), text, 0o600); err != nil {
			return "", nil, err
		}
	}
	return filepath.Join(folder, "overlay.json"), slices.Sorted(maps.Keys(replaced)), nil
}

// oneLine joins the compiler's errors and drops its headings, because a line break in a message would be shown escaped.
func oneLine(printed string) string {
	var lines []string
	for line := range strings.Lines(printed) {
		if !strings.HasPrefix(line, "# ") {
			lines = append(lines, strings.TrimSpace(line))
		}
	}
	return strings.Join(lines, "; ")
}

var position = regexp.MustCompile(`(?m)^[^\s:]+\.go:\d`)

// relocate rewrites the compiler's paths, which are relative to from, to be relative to to.
func relocate(printed, from, to string) string {
	return position.ReplaceAllStringFunc(strings.TrimSpace(printed), func(path string) string {
		moved, err := filepath.Rel(to, filepath.Join(from, path))
		if err != nil || filepath.IsAbs(path) {
			return path
		}
		return moved
	})
}
