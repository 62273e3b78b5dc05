package python

import (
	"bufio"
	"cmp"
	"os"
	"path/filepath"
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

// version takes the worker's reply to `load`.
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
	return cmp.Or(d.owning(home, file), d.named(path, module, file == ""), loaded.Text("version"))
}

// owning returns the version of the distribution that installed file.
func (d *distributions) owning(home, file string) string {
	relative, err := filepath.Rel(home, file)
	if home == "" || err != nil {
		return ""
	}
	relative = filepath.ToSlash(relative)
	top, _, _ := strings.Cut(relative, "/")
	top = topLevel(top)
	installed := d.in(home)
	// The name is nearly always the module's, which saves reading the other lists.
	for _, sameName := range []bool{true, false} {
		for _, dist := range installed {
			if (dist.name() == normalize(top)) == sameName && dist.installs(relative, top) {
				return dist.version()
			}
		}
	}
	return ""
}

// named serves editable installs and namespace packages, which no list of files names.
func (d *distributions) named(path []string, module string, isNamespace bool) string {
	for _, folder := range path {
		for _, dist := range d.in(folder) {
			if dist.name() != normalize(module) && dist.name() != normalize(topLevel(module)) {
				continue
			}
			if isNamespace || strings.Contains(dist.read("direct_url.json"), `"editable"`) {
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
		if ending := filepath.Ext(entry.Name()); ending == ".dist-info" || ending == ".egg-info" {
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

// installs goes by the list of files, or where a packager has dropped that, by
// the top-level name.
func (d distribution) installs(file, top string) bool {
	if record := d.read("RECORD"); record != "" {
		return strings.Contains("\n"+record, "\n"+file+",")
	}
	return d.name() == normalize(top) || slices.Contains(strings.Fields(d.read("top_level.txt")), top)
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
