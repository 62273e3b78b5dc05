package importer

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"unicode/utf8"

	"github.com/zsdl-lang/zsdl/internal/lang/casefile"
	"github.com/zsdl-lang/zsdl/internal/lang/outcome"
	"github.com/zsdl-lang/zsdl/internal/lang/value"
)

// readFolder makes a case of each file, named by its path.
func (s *Suite) readFolder(root string, options Options) error {
	absolute, err := filepath.Abs(root)
	if err != nil {
		return err
	}
	folder := os.DirFS(root)
	err = fs.WalkDir(folder, ".", func(path string, entry fs.DirEntry, err error) error {
		isHidden := err == nil && path != "." && strings.HasPrefix(entry.Name(), ".")
		switch {
		case isHidden && entry.IsDir():
			return fs.SkipDir
		case err != nil, isHidden, entry.IsDir(), !strings.HasSuffix(path, options.Suffix):
			return err
		}
		c, isTest := classify(filepath.Base(absolute) + "/" + path)
		if info, err := fs.Stat(folder, path); !isTest || err == nil && !info.Mode().IsRegular() {
			s.LeftOut = append(s.LeftOut, path)
			return nil
		}
		data, err := fs.ReadFile(folder, path)
		c.ID, c.Args, c.Source = strings.ToValidUTF8(path, "?"), []value.Value{textOrBytes(data, options)}, options.Credit
		s.Cases = append(s.Cases, c)
		return err
	})
	if err == nil && len(s.Cases) == 0 && len(s.LeftOut) > 0 {
		err = fmt.Errorf("no file in %s is under a folder named valid or invalid (or pass or fail), or is named y_*, n_* or i_*", root)
	}
	return err
}

// classify goes by the nearest folder with a telling name, or else by the
// prefix of the file, as JSONTestSuite has it.
func classify(path string) (c casefile.Case, isTest bool) {
	parts := strings.Split(path, "/")
	for i := len(parts) - 2; i >= 0; i-- {
		switch strings.ToLower(parts[i]) {
		case "valid", "pass":
			return casefile.Case{Outcome: outcome.Outcome{Kind: outcome.Accepts}}, true
		case "invalid", "fail":
			return casefile.Case{Outcome: outcome.Outcome{Kind: outcome.Rejects}}, true
		}
	}
	switch prefix, _, _ := strings.Cut(parts[len(parts)-1], "_"); prefix {
	case "y":
		c.Outcome.Kind = outcome.Accepts
	case "n":
		c.Outcome.Kind = outcome.Rejects
	case "i":
		c.Unspecified = "the upstream suite allows either outcome"
	default:
		return c, false
	}
	return c, true
}

func textOrBytes(data []byte, options Options) value.Value {
	if options.Bytes || !utf8.Valid(data) {
		return value.Bytes(data)
	}
	return string(data)
}
