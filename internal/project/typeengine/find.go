// Package typeengine finds and runs the language servers that know a library's types: pyright for
// Python, and TypeScript 7 for Node. They read a library's source and stubs, and run none of it.
package typeengine

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	goruntime "runtime"
	"slices"
	"strings"

	"github.com/Masterminds/semver/v3"

	"github.com/zsdl-lang/zsdl/internal/base/process"
	"github.com/zsdl-lang/zsdl/internal/lang/kinds"
	"github.com/zsdl-lang/zsdl/internal/runtime"
	"github.com/zsdl-lang/zsdl/internal/runtime/node"
	"github.com/zsdl-lang/zsdl/internal/runtime/python"
)

// Search says where to look for an engine.
type Search struct {
	// Family is kinds.Python or kinds.Node.
	Family kinds.Family
	// Setting is the program that the user has named, if any. No other is then tried.
	Setting string
	// Dir is the spec's folder.
	Dir         string
	Environment runtime.Environment
	// Workspace lists the folders whose programs may start only if MayRunWorkspace is set.
	Workspace       []string
	MayRunWorkspace bool
	// Bundled is the last resort.
	Bundled Bundle
}

// Bundle is a set of engines that comes with an editor's extension.
type Bundle struct {
	// Folder is laid out as a node_modules is.
	Folder string `json:"folder"`
	// Node runs pyright. It may be an Electron application.
	Node string `json:"node"`
}

// Program is an engine, and all that it is started with.
type Program struct {
	Family kinds.Family
	Path   string
	// Version is "" unless the engine is an npm package.
	Version string
	// Node runs Path, if that is a script.
	Node string
	// Python is the interpreter whose packages pyright reads, or "".
	Python string
	// Root holds a project's own Python modules. Pyright also looks beside the spec.
	Root string
	// NodeTypes is the index.d.ts that declares Node's built-in modules, or "".
	NodeTypes string
	// searchPath is the engine's PATH, and dir its working folder.
	searchPath, dir string
}

// Name returns what a family's engine is called.
func Name(family kinds.Family) string {
	if family == kinds.Python {
		return "pyright"
	}
	return "TypeScript"
}

func (p Program) String() string { return strings.TrimSpace(p.Version + " at " + p.Path) }

// Find returns the engine of the setting, or else the first in the project's node_modules, its Python
// environment, PATH and the bundle. The error is a *runtime.MissingError. It starts no process.
func Find(s Search) (Program, error) {
	advice := "For types in an editor, run `npm install --save-dev pyright`."
	if s.Family == kinds.Node {
		advice = "For types in an editor, run `npm install --save-dev typescript@7 @types/node`."
	}
	missing := &runtime.MissingError{What: Name(s.Family), Where: "node_modules, the environment and PATH",
		Advice: advice, Family: "type engine"}
	if s.Setting != "" {
		missing.Where, missing.Advice = s.Setting, "Correct the setting, or remove it."
	}
	for _, c := range s.candidates() {
		program, isThere := s.programAt(c.path)
		if !isThere {
			continue
		}
		isWorkspaces := c.isProjects || !s.allows(c.path) || !s.allows(program.Path)
		if isWorkspaces && !s.MayRunWorkspace && filepath.Dir(c.path) != filepath.Clean(s.Bundled.Folder) {
			missing.Advice = fmt.Sprintf("%s is the workspace's code, so it starts only with introspection on.", c.path)
			continue
		}
		return s.equip(program), nil
	}
	return Program{}, missing
}

// candidate is a program, or the folder of an npm package.
type candidate struct {
	path string
	// isProjects is set for an engine that the project supplies. It counts as workspace code even if it lies above the
	// workspace's folders.
	isProjects bool
}

func (s Search) candidates() (all []candidate) {
	npmPackage, command := "pyright", "pyright-langserver"
	if s.Family == kinds.Node {
		npmPackage, command = "typescript", "tsc"
	}
	addCommand := func(name string, isProjects bool) {
		path, err := exec.LookPath(name)
		if err == nil {
			all = append(all, candidate{path, isProjects})
		}
	}
	if s.Setting != "" && filepath.Base(s.Setting) == s.Setting {
		addCommand(s.Setting, false)
		return all
	}
	if filepath.IsAbs(s.Setting) {
		return []candidate{{path: s.Setting}}
	}
	if s.Setting != "" {
		return []candidate{{filepath.Join(s.Environment.Root, s.Setting), true}}
	}
	for _, modules := range s.moduleFolders() {
		all = append(all, candidate{filepath.Join(modules, npmPackage), true})
	}
	interpreter := s.interpreter(python.Executable)
	if interpreter != "" && s.Family == kinds.Python {
		addCommand(filepath.Join(filepath.Dir(interpreter), command), false)
	}
	for _, dir := range filepath.SplitList(os.Getenv("PATH")) {
		if filepath.IsAbs(dir) {
			addCommand(filepath.Join(dir, command), false)
		}
	}
	if s.Bundled.Folder != "" {
		all = append(all, candidate{path: filepath.Join(s.Bundled.Folder, npmPackage)})
	}
	return all
}

// moduleFolders returns each place where the project could have a node_modules, the nearest first.
func (s Search) moduleFolders() (folders []string) {
	for _, dir := range []string{s.Dir, s.Environment.Root} {
		for last := ""; dir != last && filepath.IsAbs(dir); dir, last = filepath.Dir(dir), dir {
			folders = append(folders, filepath.Join(dir, "node_modules"))
		}
	}
	return folders
}

// programAt finds the real program behind an npm launcher. That lets TypeScript run without Node, and its package's version
// shows whether it is too old.
func (s Search) programAt(path string) (program Program, isThere bool) {
	target, err := process.RealPath(path)
	if err != nil {
		return Program{}, false
	}
	npmPackage := strings.ToLower(Name(s.Family))
	// A launcher lies in the package or its `bin`. On Windows, it is a script beside node_modules or in its `.bin`.
	dir := filepath.Dir(target)
	folders := []string{target, dir, filepath.Dir(dir)}
	if strings.EqualFold(filepath.Ext(target), ".cmd") {
		folders = []string{filepath.Join(dir, "node_modules", npmPackage), filepath.Join(filepath.Dir(dir), npmPackage)}
	}
	for _, folder := range folders {
		found := readManifest(folder)
		if found.Name != npmPackage {
			continue
		}
		if s.Family == kinds.Node {
			return typeScriptIn(folder, found.Version)
		}
		program = Program{Path: filepath.Join(folder, "langserver.index.js"), Version: found.Version}
		program.Node = cmp.Or(s.Bundled.Node, s.interpreter(node.Executable))
		return program, program.Node != ""
	}
	return Program{Path: path}, isFile(target)
}

type manifest struct{ Name, Version string }

func readManifest(folder string) (found manifest) {
	text, _ := os.ReadFile(filepath.Join(folder, "package.json"))
	_ = json.Unmarshal(text, &found) // A folder with no readable manifest is no package.
	return found
}

// typeScriptIn returns the native compiler, which is a package of its own for each platform.
func typeScriptIn(folder, version string) (program Program, isThere bool) {
	parsed, err := semver.NewVersion(version)
	if err != nil || parsed.Major() < 7 {
		return Program{}, false
	}
	platform := strings.NewReplacer("windows", "win32", "amd64", "x64").Replace(goruntime.GOOS + "-" + goruntime.GOARCH)
	for _, modules := range []string{filepath.Join(folder, "node_modules"), filepath.Dir(folder)} {
		path, err := exec.LookPath(filepath.Join(modules, "@typescript", "typescript-"+platform, "lib", "tsc"))
		if err == nil {
			return Program{Path: path, Version: version}, true
		}
	}
	return Program{}, false
}

func (s Search) equip(program Program) Program {
	program.Family = s.Family
	folders := slices.DeleteFunc(filepath.SplitList(os.Getenv("PATH")), func(dir string) bool { return !s.allows(dir) })
	program.searchPath = strings.Join(folders, string(filepath.ListSeparator))
	// Python imports from its working folder, and a version manager chooses the interpreter by it.
	program.dir = filepath.Dir(program.Path)
	if s.MayRunWorkspace {
		program.dir = s.Environment.Root
	}
	if s.Family == kinds.Python {
		program.Python, program.Root = s.interpreter(python.Executable), s.Environment.Root
		return program
	}
	places := s.moduleFolders()
	for dir, last := program.Path, ""; dir != last; dir, last = filepath.Dir(dir), dir {
		if filepath.Base(dir) == "node_modules" {
			places = append(places, dir)
		}
	}
	for _, modules := range append(places, s.Bundled.Folder) {
		index := filepath.Join(modules, "@types", "node", "index.d.ts")
		if modules != "" && isFile(index) {
			program.NodeTypes = index
			break
		}
	}
	return program
}

// interpreter returns an interpreter that is allowed to start, or "". This matters for Python too, since pyright runs it to
// find the installed packages.
func (s Search) interpreter(find func(runtime.Environment) (string, error)) string {
	environment := s.Environment
	if !s.MayRunWorkspace {
		environment = runtime.Environment{} // A zsdl.toml may name any program.
	}
	path, err := find(environment)
	if err != nil || !s.allows(path) {
		return ""
	}
	return path
}

// allows reports whether a program at a path, or in that folder, may start.
func (s Search) allows(path string) bool {
	if s.MayRunWorkspace {
		return true
	}
	for _, folder := range append([]string{s.Dir, s.Environment.Root}, s.Workspace...) {
		if holds(folder, path) || holds(resolved(folder), resolved(path)) {
			return false
		}
	}
	return filepath.IsAbs(path)
}

func holds(folder, path string) bool {
	below, err := filepath.Rel(folder, path)
	return err == nil && filepath.IsLocal(below)
}

func resolved(path string) string {
	target, _ := filepath.EvalSymlinks(path)
	return cmp.Or(target, path)
}

func isFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && !info.IsDir()
}
