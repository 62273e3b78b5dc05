package synth

import (
	"path/filepath"
	"strings"
	"sync"

	"github.com/zsdl-lang/zsdl/internal/base/atomicfile"
	"github.com/zsdl-lang/zsdl/internal/lang/casefile"
)

// SMTWriter returns a function that saves a script in folder, and one that
// returns the first error in doing so. With no folder, the first is nil.
func SMTWriter(folder string) (emit func(name, script string), failure func() error, err error) {
	var mutex sync.Mutex
	var first error
	failure = func() error { return first }
	if folder == "" {
		return nil, failure, nil
	}
	return func(name, script string) {
		mutex.Lock()
		defer mutex.Unlock()
		path := filepath.Join(folder, fileNameFor(name)+".smt2")
		err := atomicfile.Write(path, []byte(script))
		if err != nil && first == nil {
			first = err
		}
	}, failure, atomicfile.MakeFolder(folder)
}

// fileNameFor makes one safe file name of a marker's name, which may be any text.
func fileNameFor(name string) string {
	const longest = 100
	safe := strings.Map(func(r rune) rune {
		if r >= 'a' && r <= 'z' || r >= '0' && r <= '9' || strings.ContainsRune("._-", r) {
			return r
		}
		return '_'
	}, name)
	if safe == name && len(safe) <= longest {
		return safe
	}
	return casefile.StableID(safe[:min(len(safe), longest)], []any{name})
}
