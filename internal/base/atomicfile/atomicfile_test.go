package atomicfile_test

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/zsdl-lang/zsdl/grammar/source"
	"github.com/zsdl-lang/zsdl/internal/base/atomicfile"
	"github.com/zsdl-lang/zsdl/internal/dev/testenv"
)

func TestWriteFollowsALinkAndKeepsTheMode(t *testing.T) {
	dir := testenv.WriteFiles(t, map[string]string{"real": "old"})
	target, link := filepath.Join(dir, "real"), filepath.Join(dir, "link")
	if err := errors.Join(os.Chmod(target, 0o750), os.Symlink("real", link), atomicfile.Write(link, []byte("new"))); err != nil {
		t.Fatal(err)
	}
	text, _ := os.ReadFile(target)
	info, _ := os.Stat(target)
	if _, err := os.Readlink(link); err != nil || string(text) != "new" || info.Mode().Perm() != 0o750 {
		t.Errorf("the file holds %q with mode %v, and the link gives %v", text, info.Mode(), err)
	}
}

func TestAFailedWriteLeavesOnlyTheOldFile(t *testing.T) {
	dir := testenv.WriteFiles(t, map[string]string{"report": "old"})
	path := filepath.Join(dir, "report")
	err := atomicfile.Stream(path, func(w io.Writer) error {
		_, _ = io.WriteString(w, "half")
		return errors.New("no space left")
	})
	text, _ := os.ReadFile(path)
	files, _ := os.ReadDir(dir)
	if err == nil || !strings.HasSuffix(err.Error(), "report: no space left") || string(text) != "old" || len(files) != 1 {
		t.Errorf("got %v, %q and %d files", err, text, len(files))
	}
}

func TestOfWritersAtOnceEachLandsOrSaysSo(t *testing.T) {
	for range 100 {
		dir := t.TempDir()
		file := source.New(filepath.Join(dir, "corpus"), nil)
		var landed atomic.Int32
		var writers sync.WaitGroup
		for i := range 4 {
			writers.Go(func() {
				if atomicfile.Replace(file, strconv.Itoa(i)) == nil {
					landed.Add(1)
				}
			})
		}
		writers.Wait()
		if files, _ := os.ReadDir(dir); landed.Load() != 1 || len(files) != 1 {
			t.Fatalf("%d writers replaced one text, and left %d files", landed.Load(), len(files))
		}
	}
}

func TestAFileThatAppearedIsNotReplaced(t *testing.T) {
	for _, text := range []string{"mine", "\x00\x00\xfe\xff not text"} {
		path := filepath.Join(testenv.WriteFiles(t, map[string]string{"spec": text}), "spec")
		err := atomicfile.Replace(source.New(path, nil), "new")
		if data, _ := os.ReadFile(path); err == nil || string(data) != text {
			t.Errorf("got %v, and the file holds %q", err, data)
		}
	}
}
