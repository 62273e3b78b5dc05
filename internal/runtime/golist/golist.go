// Package golist asks the go command which files a program is built from.
package golist

import (
	"bytes"
	"context"
	"encoding/json"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

type module struct {
	GoMod, Version string
	Replace        *module
}

type listedPackage struct {
	Dir                                                                   string
	Standard                                                              bool
	Module                                                                *module
	GoFiles, CgoFiles, CFiles, HFiles, SFiles, EmbedFiles, InvalidGoFiles []string
}

// Sources returns the editable source files of some packages and their dependencies. args are as for `go build`. Code
// that does not compile is listed too. If the go command fails, the list is empty.
func Sources(ctx context.Context, goCommand, dir string, args []string) (files []string) {
	const fields = "Dir,Standard,Module,GoFiles,CgoFiles,CFiles,HFiles,SFiles,EmbedFiles,InvalidGoFiles"
	first := AfterChdir(args)
	own := []string{"list", "-e", "-deps", "-json=" + fields}
	cmd := exec.CommandContext(ctx, goCommand, slices.Concat(args[:first], own, args[first:])...)
	cmd.Dir = dir
	listing, _ := cmd.Output()
	for decoder := json.NewDecoder(bytes.NewReader(listing)); ; {
		var p listedPackage
		if decoder.Decode(&p) != nil {
			return files
		}
		files = append(files, p.sources()...)
	}
}

func (p listedPackage) sources() (files []string) {
	m := p.Module
	if m != nil && m.Replace != nil {
		m = m.Replace
	}
	// A module with a version is in the module cache, which nobody edits.
	if p.Standard || m != nil && m.Version != "" {
		return nil
	}
	if m != nil && m.GoMod != "" {
		files = append(files, m.GoMod)
	}
	for _, name := range slices.Concat(p.GoFiles, p.CgoFiles, p.CFiles, p.HFiles, p.SFiles, p.EmbedFiles, p.InvalidGoFiles) {
		files = append(files, filepath.Join(p.Dir, name))
	}
	return files
}

// AfterChdir returns the index in args at which another flag may be inserted. The go command accepts -C only as its
// first flag.
func AfterChdir(args []string) int {
	switch {
	case len(args) > 1 && args[0] == "-C":
		return 2
	case len(args) > 0 && strings.HasPrefix(args[0], "-C="):
		return 1
	}
	return 0
}
