package cheader

import (
	"cmp"
	"fmt"
	"math/big"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"modernc.org/cc/v4"

	"github.com/zsdl-lang/zsdl/internal/lang/kinds"
	"github.com/zsdl-lang/zsdl/internal/lang/spec"
	"github.com/zsdl-lang/zsdl/internal/lang/value"
	"github.com/zsdl-lang/zsdl/internal/project"
)

const (
	// maxExpansion bounds the tokens that macros may give, since a short header can ask for billions.
	maxExpansion = 2_000_000
	// pcre2.h is an error until a width is chosen, and 0 declares the functions of all.
	definitions = "#define PCRE2_CODE_UNIT_WIDTH 0\n"
)

// Query says which header to read.
type Query struct {
	// Name is the spec's `api_header`, Library the name in its `backend`, and Dir its folder.
	Name, Library, Dir string
	LibDirs            []string
}

// QueryOf returns the query for a spec in a folder. ok is false unless it is about a C library and names a header.
func QueryOf(s *spec.Spec, dir string, libDirs []string) (q Query, ok bool) {
	name := s.Document.Map("identity").Text("api_header")
	return Query{name, s.Library.Name, dir, libDirs}, s.Library.Backend == kinds.Ctypes && name != "" && name != "N/A"
}

// notInstalled is the error for a header or a compiler that this machine lacks.
type notInstalled string

func (e notInstalled) Error() string { return string(e) }

var systemConfig = sync.OnceValues(func() (*cc.Config, error) { return cc.NewConfig("", "") })

// Read finds and parses a header. It notes in seen every file that it looks for.
func Read(q Query, seen project.Stamps) (header *Header, err error) {
	system, err := systemConfig()
	if err != nil {
		return nil, notInstalled("no C compiler was found, and the system's headers need one; install gcc or clang, or set CC")
	}
	path, folders, err := q.find(system.SysIncludePaths, seen)
	if err != nil {
		return nil, err
	}
	text, err := readText(path)
	if err != nil {
		return nil, err
	}
	if strings.TrimSpace(text) == "" {
		return nil, fmt.Errorf("%s is empty", path)
	}
	config := *system
	config.SysIncludePaths, config.IncludePaths = folders, append([]string{""}, folders...)
	config.FS, config.FSOnly = files{seen}, true
	config.Header, config.EvalAllMacros, config.ABILayout, config.IgnoreStaticAssert = true, true, true, true
	config.ExpansionLimit = maxExpansion
	defer func() {
		if cause := recover(); cause != nil { // The parser panics on some C that it does not know.
			header, err = nil, fmt.Errorf("%s could not be parsed: %v", path, cause)
		}
	}()
	tree, err := translate(&config, "#define _GNU_SOURCE 1\n", path) // With it, glibc declares all that it exports.
	if err != nil {
		// Older headers, such as jpeglib.h, leave it to their user to declare size_t and FILE.
		// And under _GNU_SOURCE, complex.h has types that the parser lacks.
		tree, err = translate(&config, "#include <stdio.h>\n#include <stdint.h>\n", path)
	}
	if err != nil {
		first, _, _ := strings.Cut(err.Error(), "\n")
		return nil, fmt.Errorf("%s could not be parsed: %s", path, first)
	}
	return declarationsOf(tree, path), nil
}

func translate(config *cc.Config, prelude, path string) (*cc.AST, error) {
	return cc.Translate(config, []cc.Source{
		{Name: "<predefined>", Value: config.Predefined},
		{Name: "<builtin>", Value: cc.Builtin},
		{Name: "<prelude>", Value: definitions + prelude},
		{Name: path},
	})
}

// find returns the header's path, and the folders in which to look for those that it includes.
func (q Query) find(system []string, seen project.Stamps) (path string, folders []string, err error) {
	folders = []string{q.Dir, filepath.Join(q.Dir, "include")}
	for _, dir := range q.LibDirs {
		folders = append(folders, dir, filepath.Join(dir, "..", "include"))
	}
	folders = append(folders, system...)
	// Some libraries have a folder of their own, as libxml2/libxml/parser.h has.
	for _, dir := range system {
		for _, own := range []string{"lib" + q.Library, q.Library, q.Library + "2"} {
			info, err := os.Stat(filepath.Join(dir, own))
			if err == nil && info.IsDir() {
				folders = append(folders, filepath.Join(dir, own))
			}
		}
	}
	for _, dir := range folders {
		path = filepath.Clean(q.Name)
		if !filepath.IsAbs(path) {
			path = filepath.Join(dir, path)
		}
		seen.Note(path)
		if seen[path] != nil && seen[path].Mode().IsRegular() {
			return path, folders, nil
		}
	}
	return "", nil, notInstalled(q.Name + " is not beside the spec, under `lib_dirs` or in the compiler's include folders; " +
		"install the library's development package")
}

func declarationsOf(tree *cc.AST, path string) *Header {
	h := &Header{Path: path, Functions: map[string]*Function{}, Constants: map[string]*Constant{}, Structs: map[string]*Struct{}}
	types, texts := converter{}, sourceLines{}
	addConstant := func(name cc.Token, given cc.Value) {
		v := valueOf(given)
		if v != nil && isInFile(name) {
			h.Constants[name.SrcStr()] = &Constant{texts.declaration(name), v}
		}
	}
	for name, nodes := range tree.Scope.Nodes {
		for _, node := range slices.Backward(nodes) { // The first declaration of a name stands.
			switch node := node.(type) {
			case *cc.Enumerator:
				addConstant(node.Token, node.Value())
			case *cc.StructOrUnionSpecifier:
				h.addStruct(name, types.structOf(node.Type()))
			case *cc.Declarator:
				function, isFunction := node.Type().(*cc.FunctionType)
				if node.IsTypename() {
					h.addStruct(name, types.structOf(node.Type()))
				} else if isFunction && !node.IsStatic() && isInFile(node.NameTok()) {
					h.Functions[name] = &Function{texts.declaration(node.NameTok()), *types.signature(function)}
				}
			}
		}
	}
	for name, macro := range tree.Macros {
		if h.Constants[name] == nil && !macro.IsFnLike {
			addConstant(macro.Name, macro.Value())
		}
	}
	return h
}

// addStruct lets a struct go by any of its names.
func (h *Header) addStruct(name string, layout *Struct) {
	if layout != nil {
		h.Structs[name] = cmp.Or(h.Structs[name], &Struct{name, layout.Fields})
	}
}

func isInFile(name cc.Token) bool { return filepath.IsAbs(name.Position().Filename) }

// valueOf returns nil for what is no number and no text.
func valueOf(v cc.Value) value.Value {
	switch v := v.(type) {
	case cc.Int64Value:
		return int64(v)
	case cc.UInt64Value:
		n := new(big.Int).SetUint64(uint64(v))
		if !n.IsInt64() {
			return n
		}
		return int64(v)
	case cc.Float64Value:
		return float64(v)
	case cc.StringValue:
		if !strings.ContainsRune(string(v), utf8.RuneError) { // Such a string is not UTF-8, so its value is unknown.
			return strings.TrimSuffix(string(v), "\x00")
		}
	}
	return nil
}
