package project_test

import (
	"os"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/zsdl-lang/zsdl/internal/dev/testenv"
	"github.com/zsdl-lang/zsdl/internal/project"
)

func TestFind(t *testing.T) {
	t.Chdir(testenv.WriteFiles(t, map[string]string{
		"specs/b.zsdl": "", "specs/a.zsdl": "", "specs/notes.txt": "", "specs/with space/é.zsdl": "",
		"specs/node_modules/x.zsdl": "", "specs/.git/x.zsdl": "", "specs/._a.zsdl": "",
		"elsewhere/c.zsdl": "", "linked/real.zsdl": "", "broken/ok.zsdl": "",
	}))
	for link, target := range map[string]string{
		"linked/loop": ".", "linked/more": "../elsewhere", "linked/same.zsdl": "real.zsdl", "broken/gone.zsdl": "nowhere",
	} {
		if err := os.Symlink(target, link); err != nil {
			t.Fatal(err)
		}
	}
	for name, c := range map[string]struct{ paths, want, err string }{
		"a folder, in order":         {"specs/", "specs/a.zsdl,specs/b.zsdl,specs/with space/é.zsdl", ""},
		"a file of any name":         {"specs/notes.txt", "specs/notes.txt", ""},
		"a skipped folder, by name":  {"specs/node_modules", "specs/node_modules/x.zsdl", ""},
		"each file once":             {"specs/b.zsdl,./specs/b.zsdl,specs", "specs/b.zsdl,specs/a.zsdl,specs/with space/é.zsdl", ""},
		"links, and a loop of them":  {"linked", "linked/more/c.zsdl,linked/real.zsdl", ""},
		"a pattern the shell left":   {"specs/[ab].zsdl", "specs/a.zsdl,specs/b.zsdl", ""},
		"a missing path spares more": {"nope,elsewhere", "elsewhere/c.zsdl", "cannot read nope: no such file or directory"},
		"a dangling link": {"broken", "broken/ok.zsdl",
			"cannot read broken/gone.zsdl: it links to nowhere: no such file or directory"},
	} {
		t.Run(name, func(t *testing.T) {
			got, err := project.Find(strings.Split(c.paths, ","), project.SourceExtension)
			if diff := cmp.Diff(strings.Split(c.want, ","), got); diff != "" {
				t.Error(diff)
			}
			if (err == nil) != (c.err == "") || err != nil && err.Error() != c.err {
				t.Errorf("error %v, want %q", err, c.err)
			}
		})
	}
}
