package strength

import (
	"context"
	"regexp"
	"slices"
	"strings"

	"github.com/zsdl-lang/zsdl/internal/lang/value"
	"github.com/zsdl-lang/zsdl/internal/lang/wrong"
	"github.com/zsdl-lang/zsdl/internal/runtime"
)

// divideCommand treats a command's subcommands and flags as its functions, and rewrites each run in the verdicts as
// calls of those.
func (m *measurement) divideCommand(ctx context.Context, verdicts []runtime.TrialVerdict) error {
	help, err := m.session.Help(ctx)
	if err != nil {
		return err
	}
	s := m.result.Spec
	m.command = wrong.ReadHelp(s.Library.Name, help)
	for name := range s.Document.Map("functions").All() {
		if name != s.Library.Name && slices.ContainsFunc(verdicts, startsWith(name)) {
			m.command.AddSubcommands(name)
		}
	}
	m.guessSubcommands(verdicts)
	runs, flags := m.command.Functions()
	for _, name := range runs {
		m.uses[name] = &usage{Call: wrong.Call{Function: name, TakesArguments: true, IsGuess: true}}
	}
	for _, name := range flags {
		m.usageOf(wrong.Call{Function: name}).isFlag = true
	}
	for i, v := range verdicts {
		verdicts[i].Calls = nil
		for _, call := range v.Calls {
			function, flags := m.command.Parse(value.Strings(call.Args))
			call.Function = function
			// The subcommand's own name does not count as an argument.
			call.TakesArguments = call.TakesArguments && (function == m.command.Name || len(call.Args) > 1)
			verdicts[i].Calls = append(verdicts[i].Calls, call)
			for _, flag := range flags {
				call.Function = flag.Function
				m.usageOf(call).isFlag = true
				verdicts[i].Calls = append(verdicts[i].Calls, call)
			}
		}
	}
	return nil
}

func firstWord(call wrong.Call) string {
	if len(call.Args) == 0 {
		return ""
	}
	return value.Str(call.Args[0])
}

func startsWith(word string) func(runtime.TrialVerdict) bool {
	return func(v runtime.TrialVerdict) bool {
		return slices.ContainsFunc(v.Calls, func(call wrong.Call) bool { return firstWord(call) == word })
	}
}

// guessSubcommands treats the first word of each successful run as a subcommand, since a help text may list only the
// common ones. If the command has no help, it does so only when every such run starts with a word or a flag, and some
// word is used with different arguments.
func (m *measurement) guessSubcommands(verdicts []runtime.TrialVerdict) {
	isWord := regexp.MustCompile(`^[a-z][a-z-]+$`).MatchString
	var words []string
	firstArgs := map[string]string{}
	allFit, recurs := true, false
	for _, v := range verdicts {
		for _, call := range v.Calls {
			word, args := firstWord(call), value.Repr(call.Args)
			switch {
			case word == "" || strings.HasPrefix(word, "-") || !succeeded(call):
			case !isWord(word):
				allFit = false
			case firstArgs[word] == "":
				words, firstArgs[word] = append(words, word), args
			default:
				recurs = recurs || firstArgs[word] != args
			}
		}
	}
	if len(m.command.Subcommands) > 0 || len(m.command.Flags) == 0 && allFit && recurs {
		m.command.AddSubcommands(words...)
	}
}

func succeeded(call wrong.Call) bool {
	if len(call.Answer) == 0 {
		return false
	}
	run, isRun := call.Answer[0].(*value.Map)
	return !isRun || run.Int("status", 0) == 0
}
