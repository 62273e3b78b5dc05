package process

import (
	"cmp"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"time"
)

// passedOn are the variables that a confined process inherits. They say where programs
// and libraries are, and which conventions apply. None usually holds a secret.
var passedOn = strings.Fields(`PATH HOME TZ LANG LC_ALL LC_CTYPE
	LD_LIBRARY_PATH DYLD_LIBRARY_PATH DYLD_FALLBACK_LIBRARY_PATH
	PYTHONPATH PYTHONHOME PYTHONUSERBASE PYTHONNOUSERSITE PYTHONSAFEPATH PYTHONUTF8
	VIRTUAL_ENV CONDA_PREFIX PYENV_ROOT PYENV_VERSION NODE_PATH NODE_OPTIONS JAVA_HOME
	SYSTEMROOT WINDIR COMSPEC PATHEXT USERPROFILE APPDATA LOCALAPPDATA`)

// toolsAtHome lists the places in a home folder where interpreters and packages are installed. A substitute home links
// to them, so that the same library loads.
var toolsAtHome = strings.Fields(`.asdf .config/mise .local/lib .local/share/mise .local/state/mise .node_modules .nodenv
	.nvm .pyenv .rbenv .rustup .tool-versions .volta Library/Python`)

// shortEnvironment returns the environment of a confined process, and makes the folders that it names.
func shortEnvironment(scratch string, rules Rules) ([]string, error) {
	variables := map[string]string{}
	if rules.Decoys {
		addDecoys(variables)
	}
	inherit(variables, passedOn)
	temporary := filepath.Join(scratch, "tmp")
	if err := os.Mkdir(temporary, 0o700); err != nil {
		return nil, err
	}
	variables["TMPDIR"], variables["PYTHONDONTWRITEBYTECODE"] = temporary, "1"
	if runtime.GOOS == "windows" {
		variables["TEMP"], variables["TMP"] = temporary, temporary
	}
	if rules.Elsewhere {
		if err := moveElsewhere(variables, filepath.Join(scratch, "home"), rules.OwnLocales); err != nil {
			return nil, err
		}
	}
	inherit(variables, rules.PassEnv)
	var environment []string
	for name, text := range variables {
		environment = append(environment, name+"="+text)
	}
	slices.Sort(environment)
	return environment, nil
}

// ofInterpreters starts the names of the variables that loaders, shells and interpreters read themselves.
var ofInterpreters = strings.Fields(`LD_ DYLD_ GLIBC_ MALLOC_ LC_ BASH PYTHON PYENV_ NODE_ UV_ OPENSSL_ JAVA_ JDK_ _JAVA_ GO PERL RUBY
	DOTNET_ ZSDL_`)

// decoyValue also reads as a number, and as true.
const decoyValue = "1"

func addDecoys(variables map[string]string) {
	for _, variable := range os.Environ() {
		name, text, _ := strings.Cut(variable, "=")
		switch {
		case name == "" || slices.ContainsFunc(ofInterpreters, func(prefix string) bool { return strings.HasPrefix(name, prefix) }):
		case strings.ContainsAny(text, "/."):
			// It may be a path. Writing to this one is denied, and fails even where nothing is confined.
			variables[name] = filepath.Join(os.DevNull, "decoy")
		default:
			variables[name] = decoyValue
		}
	}
}

func inherit(variables map[string]string, names []string) {
	for _, name := range names {
		if text, isSet := os.LookupEnv(name); isSet {
			variables[name] = text
		}
	}
}

// moveElsewhere changes the variables that differ between machines. Python's hash seed needs none, since each
// interpreter picks its own by default.
func moveElsewhere(variables map[string]string, home string, ownLocales bool) error {
	// West of Greenwich, a timestamp near zero also falls on a different day.
	variables["TZ"] = "America/St_Johns"
	_, offset := time.Now().Zone()
	if offset < 0 {
		variables["TZ"] = "Pacific/Chatham"
	}
	variables["LANG"] = otherLocale(cmp.Or(variables["LC_ALL"], variables["LANG"], "C"), ownLocales)
	delete(variables, "LC_ALL")
	delete(variables, "LC_CTYPE")
	variables["PATH"] = strings.Join([]string{home, variables["PATH"], home}, string(filepath.ListSeparator))
	variables["HOME"] = home
	if runtime.GOOS == "windows" {
		variables["USERPROFILE"] = home
	}
	return makeHome(home)
}

// otherLocale picks a locale other than usual. It prefers Turkish, which has its own rules for case as well as for
// numbers and dates. The locale must be installed, because a library that asks for a missing one may not load.
func otherLocale(usual string, ownLocales bool) string {
	candidates := []string{"tr_TR.UTF-8", "sv_SE.UTF-8"}
	if !ownLocales {
		candidates = installedLocales()
	}
	language, _, _ := strings.Cut(usual, ".")
	for _, prefix := range []string{"tr_", "de_", ""} {
		for _, name := range candidates {
			isUTF8 := strings.HasSuffix(name, ".utf8") || strings.HasSuffix(name, ".UTF-8")
			if isUTF8 && strings.HasPrefix(name, prefix) && !strings.HasPrefix(name, language+".") {
				return name
			}
		}
	}
	return "POSIX"
}

var installedLocales = sync.OnceValue(func() []string {
	listed, _ := exec.Command("locale", "-a").Output()
	return strings.Fields(string(listed))
})

func makeHome(home string) error {
	if err := os.Mkdir(home, 0o700); err != nil {
		return err
	}
	usual, _ := os.UserHomeDir()
	for _, tool := range toolsAtHome {
		installed, link := filepath.Join(usual, tool), filepath.Join(home, tool)
		if _, err := os.Stat(installed); err == nil {
			// A link that cannot be made shows when the library does not load.
			_ = os.MkdirAll(filepath.Dir(link), 0o700)
			_ = os.Symlink(installed, link)
		}
	}
	return nil
}
