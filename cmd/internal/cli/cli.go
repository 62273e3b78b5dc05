// Package cli is the command line of zsdl and zsdlc, one file a command.
package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"reflect"
	"slices"
	"strings"

	"github.com/alecthomas/kong"

	"github.com/zsdl-lang/zsdl/internal/base/atomicfile"
	"github.com/zsdl-lang/zsdl/internal/base/phrase"
)

// commands is the grammar of zsdl, in the order of its help.
type commands struct {
	globalFlags

	Verify     verifyCmd     `cmd:"" group:"Everyday" aliases:"run" help:"Run specs against the real libraries."`
	Check      checkCmd      `cmd:"" group:"Everyday" help:"Find mistakes in specs, without running anything."`
	Fmt        fmtCmd        `cmd:"" group:"Everyday" help:"Format specs."`
	Init       initCmd       `cmd:"" group:"Everyday" help:"Write a starter spec."`
	Explain    explainCmd    `cmd:"" group:"Everyday" help:"Explain a diagnostic, a kind, a backend or a field."`
	Parity     parityCmd     `cmd:"" group:"Everyday" help:"Say, name by name, whether a port behaves like its original."`
	Strength   strengthCmd   `cmd:"" group:"Stronger specs" help:"Measure how many wrong libraries specs would catch."`
	Coverage   coverageCmd   `cmd:"" group:"Stronger specs" help:"List the names and lines that no invariant reaches."`
	Draft      draftCmd      `cmd:"" group:"Stronger specs" help:"Add the cases that a spec lacks, with the library's answers."`
	Corpus     corpusCmd     `cmd:"" group:"Stronger specs" help:"Import, record, extend and audit differential cases."`
	Synth      synthCmd      `cmd:"" group:"Stronger specs" help:"Find an input for each marker of a model, as cases."`
	Model      modelCmd      `cmd:"" group:"Stronger specs" help:"Run a model on one input, and show its prints and markers."`
	Compile    compileCmd    `cmd:"" group:"Builds and CI" help:"Compile specs to JSON."`
	VerifyAll  verifyAllCmd  `cmd:"" group:"Builds and CI" help:"Run many specs and write one JSON document."`
	Compare    compareCmd    `cmd:"" group:"Builds and CI" help:"Show how the invariants of two specs differ."`
	Doctor     doctorCmd     `cmd:"" group:"Setting up" help:"Say which interpreters, libraries and solver are found."`
	Lsp        lspCmd        `cmd:"" group:"Setting up" help:"Serve an editor on standard input and output."`
	Completion completionCmd `cmd:"" group:"Setting up" help:"Print the completion script for a shell."`
	Complete   completeCmd   `cmd:"" name:"__complete" hidden:""`
}

// compilerCommands is the grammar of zsdlc.
type compilerCommands struct {
	globalFlags

	Compile compileCmd `cmd:"" help:"Compile specs to JSON."`
}

type globalFlags struct {
	Version versionFlag `help:"Show the version."`
}

// The exit statuses. If several apply, the highest is used.
const (
	exitOK = iota
	// exitFinding is a failed invariant, an error in a spec or an unformatted file.
	exitFinding
	// exitTrouble means that the job could not be done.
	exitTrouble
)

// Program is the entry point of a command-line tool. It returns the exit status.
type Program func(ctx context.Context, args []string, stdin io.Reader, stdout, stderr io.Writer) int

// Zsdl runs zsdl.
func Zsdl(ctx context.Context, args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	return newApp(ctx, "zsdl", stdin, stdout, stderr).run(grammarFor(args), "Write down how a library behaves, and check that it does.", args)
}

// Zsdlc runs zsdlc.
func Zsdlc(ctx context.Context, args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	return newApp(ctx, "zsdlc", stdin, stdout, stderr).run(&compilerCommands{}, "The ZSDL compiler.", args)
}

// grammarFor returns a grammar with only the command that args name, if they name one. Building every command takes
// kong longer than checking a spec takes.
func grammarFor(args []string) any {
	if len(args) > 0 {
		all := reflect.TypeFor[commands]()
		command, ok := all.FieldByNameFunc(func(name string) bool { return strings.EqualFold(name, strings.ReplaceAll(args[0], "-", "")) })
		_, isCommand := command.Tag.Lookup("cmd")
		if ok && isCommand {
			version, _ := all.FieldByName("Version")
			return reflect.New(reflect.StructOf([]reflect.StructField{version, command})).Interface()
		}
	}
	return &commands{}
}

func (a *app) run(grammar any, description string, args []string) int {
	if len(args) == 0 {
		a.raise(exitTrouble)
		args = []string{"help"}
	}
	if args[0] == "help" || args[0] == "version" {
		args = append(slices.Clone(args[1:]), "--"+args[0])
	}
	// After --help or --version, a missing argument is not an error.
	answered := false
	parser := kong.Must(grammar, kong.Name(a.name), kong.Description(description),
		kong.Writers(a.stdout, a.stderr), kong.Exit(func(int) { answered = true }),
		kong.ConfigureHelp(kong.HelpOptions{Compact: true, FlagsLast: true, NoExpandSubcommands: true, WrapUpperBound: 110}))
	parsed, err := parser.Parse(args)
	switch {
	case answered:
	case err != nil:
		a.misuse(err)
	default:
		a.fail(parsed.Run(a))
	}
	a.awaitWrites()
	if a.stdout.err != nil {
		a.fail(fmt.Errorf("cannot write to standard output: %w", atomicfile.Cause(a.stdout.err)))
	}
	return a.status
}

func (a *app) misuse(err error) {
	command := a.name
	parseErr, ok := errors.AsType[*kong.ParseError](err)
	if ok && parseErr.Context != nil {
		for _, step := range parseErr.Context.Path {
			if step.Command != nil {
				command += " " + step.Command.Name
			}
		}
	}
	fmt.Fprintf(a.stderr, "%s: %s\nSee `%s --help`.\n", a.name, phrase.Visible(err.Error()), command)
	a.raise(exitTrouble)
}
