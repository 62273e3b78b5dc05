package native_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/zsdl-lang/zsdl/internal/dev/spectest"
	"github.com/zsdl-lang/zsdl/internal/dev/testenv"
	"github.com/zsdl-lang/zsdl/internal/runtime"
)

// Only the loader looks in glibc's folders for newer processors.
func TestSymbolsOfALibraryThatOnlyTheLoaderFinds(t *testing.T) {
	built, dir := fixture(t).Environment.LibDirs[0], t.TempDir()
	library, err := os.ReadFile(filepath.Join(built, "libfixture.so.4"))
	if err != nil {
		t.Fatal(err)
	}
	testenv.WriteFile(t, filepath.Join(dir, "glibc-hwcaps/x86-64-v2/libfixture.so"), string(library))
	job := runtime.Job{Spec: spectest.Load(t, "ctypes(fixture)", oneInvariant), Environment: runtime.Environment{LibDirs: []string{dir}}}
	session, err := runtime.Open(t.Context(), job, runtime.Options{})
	if err != nil {
		t.Fatal(err)
	}
	defer session.Close()
	found, err := session.Outline(t.Context(), nil)
	if err != nil || !found.Has("halve") {
		t.Errorf("got %v, %v", found, err)
	}
}
