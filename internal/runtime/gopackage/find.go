package gopackage

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"go/build"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/zsdl-lang/zsdl/internal/runtime/backend"
)

// listedPackage is what `go list` says of a package.
type listedPackage struct {
	Dir, ImportPath, Name             string
	GoFiles, CgoFiles, InvalidGoFiles []string
	Module                            *struct{ Version string }
	Error                             *struct{ Err string }

	// from is the folder in which the go command finds it.
	from string
}

// FindGo returns the path of the go command, or a *backend.MissingError.
func FindGo() (string, error) {
	path, err := exec.LookPath("go")
	if err != nil {
		return "", &backend.MissingError{What: "the go command", Where: "PATH", Family: "Go toolchain",
			Advice: "Install Go 1.22 or later to run specs on `go(…)`."}
	}
	return path, nil
}

// find looks for a package from the working directory, and then from the spec's folder.
func find(ctx context.Context, goCommand string, target backend.Target) (*listedPackage, error) {
	name := target.Library.Name
	isFolder := build.IsLocalImport(name) || filepath.IsAbs(name)
	missing := &backend.MissingError{What: What(target), Where: strings.Join(target.Bases(), ", "), Family: "Go package",
		Advice: "Add its module with `go get`, or write a folder as `./NAME`."}
	if isFolder {
		missing.Advice = "Name a folder that has Go files."
	}
	if strings.Contains(name, "...") {
		return nil, fmt.Errorf("%s is a pattern; name one package", What(target))
	}
	for _, from := range target.Bases() {
		pattern := name
		if filepath.IsAbs(name) {
			from, pattern = name, "."
		} else if isFolder {
			from, pattern = filepath.Join(from, name), "."
		}
		sources, _ := os.ReadDir(from)
		if isFolder && !slices.ContainsFunc(sources, func(f os.DirEntry) bool { return filepath.Ext(f.Name()) == ".go" }) {
			continue
		}
		p, err := list(ctx, goCommand, from, pattern)
		switch {
		case err != nil:
			return nil, fmt.Errorf("%s does not build: %w", What(target), err)
		case p.Name == "main":
			return nil, fmt.Errorf("%s is a program, which cannot be imported; name a library, or use `cli(…)`", What(target))
		case len(p.GoFiles)+len(p.CgoFiles)+len(p.InvalidGoFiles) > 0:
			return p, nil
		case p.Error != nil && p.Dir != "":
			return nil, fmt.Errorf("%s does not build: %s", What(target), p.Error.Err)
		}
	}
	return nil, missing
}

func list(ctx context.Context, goCommand, from, pattern string) (*listedPackage, error) {
	const fields = "Dir,ImportPath,Name,GoFiles,CgoFiles,InvalidGoFiles,Module,Error"
	var complaint strings.Builder
	cmd := exec.CommandContext(ctx, goCommand, "list", "-e", "-find", "-json="+fields, "--", pattern)
	cmd.Dir, cmd.Stderr = from, &complaint
	listing, err := cmd.Output()
	if err != nil && strings.Contains(complaint.String(), "go.mod file not found") {
		return nil, errors.New("it is in no module; run `go mod init NAME` in its folder or above it")
	} else if err != nil {
		return nil, errors.New(cmp.Or(strings.TrimSpace(complaint.String()), err.Error()))
	}
	p := &listedPackage{from: from}
	if err := json.Unmarshal(listing, p); err != nil {
		return nil, errors.New("it does not name one package")
	}
	return p, nil
}
