package python

import (
	"bufio"
	"cmp"
	"net/url"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"

	"github.com/zsdl-lang/zsdl/internal/lang/value"
)

// distributions finds versions in the metadata of installed distributions.
// Asking importlib.metadata would take longer than running most specs, and
// would import dozens of modules beside the target.
type distributions struct {
	mutex    sync.Mutex
	inFolder map[string][]distribution
}

// distribution is the path of a .dist-info or .egg-info folder.
type distribution string

// version returns the version of a module, given the worker's reply to `load`.
func (d *distributions) version(module string, loaded *value.Map) string {
	file := loaded.Text("file")
	stdlib := filepath.Dir(filepath.Dir(loaded.Text("stdlib")))
	// home is the entry of sys.path that holds the module.
	home := ""
	var path []string
	for _, entry := range loaded.List("path") {
		folder := value.Str(entry)
		path = append(path, folder)
		if len(folder) > len(home) && strings.HasPrefix(file, folder+string(filepath.Separator)) {
			home = folder
		}
	}
	if loaded.Bool("builtin") || home == stdlib || slices.Contains([]string{"lib-dynload", "DLLs"}, filepath.Base(home)) {
		return loaded.Text("python")
	}
	return cmp.Or(d.owning(home, file, module), d.editable(path, home, file, module), d.named(path, module, file == ""),
		loaded.Text("version"))
}

// owning returns the version of the distribution that installed file.
func (d *distributions) owning(home, file, module string) string {
	relative, err := filepath.Rel(home, file)
	if home == "" || err != nil {
		return ""
	}
	installed := d.in(home)
	// The distribution is nearly always named after the module or a parent, so try those before reading every RECORD.
	for _, name := range namesOf(module) {
		for _, dist := range installed {
			if dist.name() == name && (dist.records(relative) || dist.read("RECORD") == "") {
				return dist.version()
			}
		}
	}
	// If a packager has removed the RECORD files, go by the top-level name, unless several distributions share it.
	var claimants []distribution
	for _, dist := range installed {
		if dist.records(relative) {
			return dist.version()
		}
		if dist.provides(module) {
			claimants = append(claimants, dist)
		}
	}
	if len(claimants) == 1 && claimants[0].read("RECORD") == "" {
		return claimants[0].version()
	}
	return ""
}

// editable returns the version of an editable install whose project holds file, whatever its name.
func (d *distributions) editable(path []string, home, file, module string) (version string) {
	nearest := ""
	for _, folder := range path {
		for _, dist := range d.in(folder) {
			project := dist.project()
			if len(project) <= len(nearest) || folder == home || !strings.HasPrefix(file, project+string(filepath.Separator)) {
				continue
			}
			// If home is "", the module was found by the install's own import hook.
			if home == "" || dist.provides(module) || dist.adds(home) {
				nearest, version = project, dist.version()
			}
		}
	}
	return version
}

// namesOf returns the names that a module's distribution is likely to have, the likeliest first.
func namesOf(module string) []string {
	names := []string{normalize(module)}
	dot := strings.LastIndexByte(module, '.')
	if dot >= 0 {
		names = append(names, namesOf(module[:dot])...)
	}
	return names
}

// named finds a version by the distribution's name alone. It is for editable installs and namespace packages, which no
// RECORD lists.
func (d *distributions) named(path []string, module string, isNamespace bool) string {
	for _, folder := range path {
		for _, dist := range d.in(folder) {
			if !slices.Contains(namesOf(module), dist.name()) {
				continue
			}
			if isNamespace || dist.project() != "" {
				return dist.version()
			}
		}
	}
	return ""
}

func (d *distributions) in(folder string) []distribution {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	found, known := d.inFolder[folder]
	if known {
		return found
	}
	entries, _ := os.ReadDir(folder)
	for _, entry := range entries {
		ending := filepath.Ext(entry.Name())
		if ending == ".dist-info" || ending == ".egg-info" {
			found = append(found, distribution(filepath.Join(folder, entry.Name())))
		}
	}
	if d.inFolder == nil {
		d.inFolder = map[string][]distribution{}
	}
	d.inFolder[folder] = found
	return found
}

func normalize(name string) string {
	return strings.ReplaceAll(strings.ToLower(name), ".", "_")
}

func (d distribution) name() string {
	base := filepath.Base(string(d))
	name, _, _ := strings.Cut(strings.TrimSuffix(base, filepath.Ext(base)), "-")
	return normalize(name)
}

func (d distribution) read(name string) string {
	text, _ := os.ReadFile(filepath.Join(string(d), name))
	return string(text)
}

func (d distribution) records(file string) bool {
	return strings.Contains("\n"+d.read("RECORD"), "\n"+filepath.ToSlash(file)+",")
}

func (d distribution) provides(module string) bool {
	return slices.Contains(strings.Fields(d.read("top_level.txt")), topLevel(module))
}

// adds reports whether one of the distribution's .pth files puts folder on the import path.
func (d distribution) adds(folder string) bool {
	for line := range strings.Lines(d.read("RECORD")) {
		file, _, _ := strings.Cut(line, ",")
		if strings.HasSuffix(file, ".pth") {
			for added := range strings.Lines(d.read("../" + file)) {
				if filepath.Clean(strings.TrimSpace(added)) == folder {
					return true
				}
			}
		}
	}
	return false
}

// project returns the source folder of an editable install, or "".
func (d distribution) project() string {
	parsed, _ := value.ParseJSON(d.read("direct_url.json"))
	origin, _ := parsed.(*value.Map)
	address, err := url.Parse(origin.Text("url"))
	if err != nil || !origin.Map("dir_info").Bool("editable") {
		return ""
	}
	if runtime.GOOS == "windows" {
		address.Path = strings.TrimPrefix(address.Path, "/")
	}
	return filepath.Clean(address.Path)
}

func (d distribution) version() string {
	// An .egg-info may be the metadata file itself.
	metadata := cmp.Or(d.read("METADATA"), d.read("PKG-INFO"), d.read(""))
	for lines := bufio.NewScanner(strings.NewReader(metadata)); lines.Scan(); {
		if version, ok := strings.CutPrefix(lines.Text(), "Version:"); ok {
			return strings.TrimSpace(version)
		}
	}
	return ""
}
