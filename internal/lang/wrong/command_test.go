package wrong_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/zsdl-lang/zsdl/internal/lang/wrong"
)

const help = `usage: t [-h] {get,put} ...

These are common commands:
   list, ls   Show everything
   help       Show this
cat    cut    tee

options:
  -h, --help            show this
  -n NUM, --lines NUM   stop early
  -r, --reverse         go backwards
  -u                    only once
      --color[=WHEN]    use colour
`

func TestHelpGivesSubcommandsAndFlags(t *testing.T) {
	runs, flags := wrong.ReadHelp("t", help).Functions()
	got := strings.Join(append(runs, flags...), ", ")
	if want := "t get, t put, t list, t cat, t cut, t tee, t --lines, t --reverse, t -u, t --color"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestAFlagIsDroppedWithItsValue(t *testing.T) {
	command := wrong.ReadHelp("t", help)
	for args, want := range map[string]string{
		"-n 3 get":      "t get [{t --lines [get]}]",
		"-n put":        "t [{t --lines []}]",
		"--lines=3 x":   "t [{t --lines [x]}]",
		"-n3 x get":     "t [{t --lines [x get]}]",
		"-ru":           "t [{t --reverse [-u]} {t -u [-r]}]",
		"put -n -1":     "t put [{t put -n [put -1]}]",
		"get -- -r":     "t get []",
		"--color get -": "t get [{t --color [get -]}]",
	} {
		function, flags := command.Parse(strings.Fields(args))
		if got := fmt.Sprint(function, " ", flags); got != want {
			t.Errorf("%s: got %s, want %s", args, got, want)
		}
	}
}

func FuzzCommand(f *testing.F) {
	f.Add(help, "-ru -n 3 get --all")
	f.Add("  -é\n  -1  x\n", "-éé -é")
	f.Fuzz(func(t *testing.T, help, line string) {
		args := strings.Fields(line)
		_, flags := wrong.ReadHelp("t", help).Parse(args)
		for _, flag := range flags {
			if len(strings.Join(flag.Without, " ")) >= len(strings.Join(args, " ")) {
				t.Errorf("without %s, %q is %q", flag.Function, args, flag.Without)
			}
		}
	})
}
