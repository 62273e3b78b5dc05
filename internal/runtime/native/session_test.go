package native_test

import (
	"errors"
	"path/filepath"
	"strings"
	"testing"

	"github.com/zsdl-lang/zsdl/internal/dev/spectest"
	"github.com/zsdl-lang/zsdl/internal/dev/testenv"
	"github.com/zsdl-lang/zsdl/internal/runtime"
)

const oneInvariant = "invariant a: {kind: call_returns, function: crc32}\n"

func TestMissingLibrary(t *testing.T) {
	dir := t.TempDir()
	err := spectest.Run(t, runtime.Job{Spec: spectest.Load(t, "ctypes(nothing_like_it)", oneInvariant),
		Environment: runtime.Environment{LibDirs: []string{dir}}}).Err
	if _, ok := errors.AsType[*runtime.MissingError](err); !ok || !strings.Contains(err.Error(), dir) ||
		!strings.Contains(err.Error(), "--lib-dir") {
		t.Errorf("got %v", err)
	}
}

func TestDamagedLibraryIsNotReplacedByTheSystems(t *testing.T) {
	dir := testenv.WriteFiles(t, map[string]string{"libz.so.1": "cut short"})
	ran := spectest.Run(t,
		runtime.Job{Spec: spectest.Load(t, "ctypes(z)", oneInvariant), Environment: runtime.Environment{LibDirs: []string{dir}}})
	if _, isMissing := errors.AsType[*runtime.MissingError](ran.Err); ran.Err == nil || isMissing || !strings.Contains(ran.Err.Error(), dir) {
		t.Errorf("got %+v", ran)
	}
}

func TestVersionAndSymbolsOfALibraryGivenByPath(t *testing.T) {
	dir := fixture(t).Environment.LibDirs[0]
	s := spectest.Load(t, "ctypes(./"+filepath.Base(dir)+"/libfixture.so.4)", "version_function: fixture_version\n"+oneInvariant)
	session, err := runtime.Open(t.Context(), runtime.Job{Spec: s, Environment: runtime.Environment{Dir: filepath.Dir(dir)}},
		runtime.Options{})
	if err != nil {
		t.Fatal(err)
	}
	defer session.Close()
	if got := session.Version(t.Context()); got != "4.5.6" {
		t.Errorf("version %q", got)
	}
	found, err := session.Outline(t.Context(), nil)
	if err != nil {
		t.Fatal(err)
	}
	if found.Member("halve").Kind != "function" || found.Member("fixture_counter").Kind != "value" || found.Has("memcpy") {
		t.Errorf("the library lists %v", found.Members)
	}
}
