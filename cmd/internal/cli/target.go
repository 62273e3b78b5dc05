package cli

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/alecthomas/kong"

	"github.com/zsdl-lang/zsdl/internal/output/report"
	"github.com/zsdl-lang/zsdl/internal/project"
	"github.com/zsdl-lang/zsdl/internal/runtime"
)

// targetFlags say what specs run against. They take precedence over zsdl.toml.
type targetFlags struct {
	Python  string   `placeholder:"EXE" help:"The Python to use; by default the active virtual environment's, then python3."`
	Node    string   `placeholder:"EXE" help:"The Node to use."`
	LibDir  []string `placeholder:"DIR" sep:"none" help:"Search this folder first for C libraries. Repeatable."`
	Timeout seconds  `placeholder:"S" help:"Seconds for an invariant with no timeout of its own; 10 by default, and 2 in corpus diff."`
}

func (f *targetFlags) overrides() project.Overrides {
	return project.Overrides{Python: f.Python, Node: f.Node, LibDirs: f.LibDir}
}

func (f *targetFlags) environment(settings *project.Settings) runtime.Environment {
	return f.overrides().Apply(settings.Environment(), ".")
}

func (f *targetFlags) timeout() time.Duration { return time.Duration(f.Timeout) }

// words returns the flags as they would be typed.
func (f *targetFlags) words() []string {
	var words []string
	add := func(name, text string) {
		if text != "" {
			words = append(words, report.Flag(name, text)...)
		}
	}
	add("--python", f.Python)
	add("--node", f.Node)
	for _, folder := range f.LibDir {
		add("--lib-dir", folder)
	}
	if f.Timeout != 0 {
		add("--timeout", strconv.FormatFloat(f.timeout().Seconds(), 'f', -1, 64))
	}
	return words
}

// confineFlags loosen the confinement of the commands that call a library in ways that nobody has reviewed.
type confineFlags struct {
	AllowWrite []string       `placeholder:"DIR" sep:"none" help:"Let the library change this folder. Repeatable."`
	PassEnv    []variableName `placeholder:"NAME" sep:"none" help:"Give the library this environment variable. Repeatable."`
	Unconfined bool           `help:"Let the library write anywhere, use the network and take any amount of memory."`
}

// loosen adds the flags to what zsdl.toml allows.
func (f *confineFlags) loosen(env runtime.Environment) runtime.Environment {
	overrides := project.Overrides{AllowWrite: f.AllowWrite, Unconfined: f.Unconfined}
	for _, name := range f.PassEnv {
		overrides.PassEnv = append(overrides.PassEnv, string(name))
	}
	return overrides.Apply(env, ".")
}

// variableName is the name of an environment variable, given as a flag.
type variableName string

// UnmarshalText is called by kong. Its message leaves out the value, which may be a secret.
func (n *variableName) UnmarshalText(text []byte) error {
	name, _, hasValue := strings.Cut(string(text), "=")
	if hasValue {
		return fmt.Errorf("expected a name alone; set %s in the environment, and give --pass-env %s", name, name)
	}
	*n = variableName(name)
	return nil
}

// seconds is a duration given as a flag, either as a number of seconds or with a unit.
type seconds time.Duration

// Decode is called by kong.
func (s *seconds) Decode(ctx *kong.DecodeContext) error {
	var text string
	if err := ctx.Scan.PopValueInto("seconds", &text); err != nil {
		return err
	}
	duration, err := time.ParseDuration(text + "s")
	if _, notNumber := strconv.ParseFloat(text, 64); notNumber != nil {
		duration, err = time.ParseDuration(text)
	}
	if err != nil || duration <= 0 {
		return fmt.Errorf("expected a number of seconds above zero, such as 30 or 0.5, and got %q", text)
	}
	*s = seconds(duration)
	return nil
}
