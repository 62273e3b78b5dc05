package wrong

import (
	"regexp"
	"slices"
	"strings"
	"sync"
)

// Command divides a command into functions: `git` alone, a subcommand such as `git add`, and a flag such as `git add --all`.
type Command struct {
	Name        string
	Subcommands []string
	// Flags lists the flags in the command's help.
	Flags []Flag
}

// Flag is one option of a command.
type Flag struct {
	// Spellings is sorted by length. The last and longest is used as the flag's name.
	Spellings  []string
	TakesValue bool
}

var (
	flagLine       = lazy(`^\s+(--?[a-zA-Z\d][\w-]*.*?)(?:\s{2,}|\t|$)`)
	flagSpelling   = lazy(`(?:^|[\s,|])(--?[a-zA-Z\d][\w-]*)([ =][^-\s|])?`)
	flagWord       = lazy(`^--?[a-zA-Z][\w-]*`)
	subcommandLine = lazy(`^\s{1,8}([a-z][\w-]*)(?:, [a-z][\w-]*)*:?(?:\s{2,}|\t)\S`)
	subcommandsRow = lazy(`\{([a-z][\w-]*(?:,[a-z][\w-]*)*)\}\s+\.\.\.`)
	subcommandGrid = lazy(`^\s*[a-z][\w-]*(?:\s{2,}[a-z][\w-]*){2,}\s*$`)
	commandsTitle  = lazy(`(?i)^\S.*commands\b|^commands\b`)
)

func lazy(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}

// ReadHelp finds the subcommands and flags in what a command prints for `--help`.
func ReadHelp(name, help string) *Command {
	c := &Command{Name: name}
	if choices := subcommandsRow().FindStringSubmatch(help); choices != nil {
		c.Subcommands = strings.Split(choices[1], ",")
	}
	listsCommands := false
	for line := range strings.Lines(help) {
		line = strings.TrimRight(line, "\r\n")
		listsCommands = listsCommands || commandsTitle().MatchString(line)
		found := subcommandLine().FindStringSubmatch(line)
		switch {
		case !listsCommands:
		case subcommandGrid().MatchString(line):
			c.AddSubcommands(strings.Fields(line)...)
		case found != nil:
			c.AddSubcommands(found[1])
		}
		if found := flagLine().FindStringSubmatch(line); found != nil {
			c.addFlag(found[1])
		}
	}
	return c
}

// AddSubcommands adds the words that are not yet known as subcommands, except `help`.
func (c *Command) AddSubcommands(words ...string) {
	for _, word := range words {
		if word != "help" && !slices.Contains(c.Subcommands, word) {
			c.Subcommands = append(c.Subcommands, word)
		}
	}
}

// addFlag reads the start of a line of help, such as "-n, --lines=NUM".
func (c *Command) addFlag(usage string) {
	var flag Flag
	for _, found := range flagSpelling().FindAllStringSubmatch(usage, -1) {
		flag.Spellings, flag.TakesValue = append(flag.Spellings, found[1]), flag.TakesValue || found[2] != ""
	}
	slices.SortStableFunc(flag.Spellings, func(a, b string) int { return len(a) - len(b) })
	if c.flag(flag.Spellings[0]) == nil {
		c.Flags = append(c.Flags, flag)
	}
}

func (c *Command) flag(spelling string) *Flag {
	i := slices.IndexFunc(c.Flags, func(f Flag) bool { return slices.Contains(f.Spellings, spelling) })
	if i < 0 {
		return nil
	}
	return &c.Flags[i]
}

// Functions returns the subcommands, or the command itself if it has none, and the flags other than `--help`.
func (c *Command) Functions() (runs, flags []string) {
	for _, word := range c.Subcommands {
		runs = append(runs, c.Name+" "+word)
	}
	if len(runs) == 0 {
		runs = []string{c.Name}
	}
	for _, flag := range c.Flags {
		if !slices.Contains(flag.Spellings, "--help") {
			flags = append(flags, c.Name+" "+flag.Spellings[len(flag.Spellings)-1])
		}
	}
	return runs, flags
}

// FlagUse is a flag among the arguments of a run.
type FlagUse struct {
	Function string
	// Without is the argument list with the flag and its value removed.
	Without []string
}

// Parse returns the subcommand that args run, or else the command, and the flags among them.
func (c *Command) Parse(args []string) (function string, flags []FlagUse) {
	function = c.Name
	hasOperand := false
	for i := 0; i < len(args) && args[i] != "--"; i++ {
		word := flagWord().FindString(args[i])
		if word == "" {
			if !hasOperand && slices.Contains(c.Subcommands, args[i]) {
				function += " " + args[i]
			}
			hasOperand = true
			continue
		}
		use := func(spelling string, rest ...string) (takesValue bool) {
			name, end := function+" "+spelling, i+1
			// The help describes the command's own flags, and a subcommand may give one another meaning.
			flag := c.flag(spelling)
			if flag != nil && function == c.Name {
				name, takesValue = c.Name+" "+flag.Spellings[len(flag.Spellings)-1], flag.TakesValue && spelling == args[i]
			}
			if takesValue {
				end = min(end+1, len(args))
			}
			flags = append(flags, FlagUse{name, slices.Concat(args[:i], rest, args[end:])})
			return takesValue
		}
		short := c.flag(word[:2])
		switch {
		case word[1] == '-' || short == nil || c.flag(word) != nil:
			if use(word) {
				i++
			}
		case short.TakesValue: // As in -n3.
			use(word[:2])
		default: // As in -rn.
			for at, letter := range word[1:] {
				use("-"+string(letter), args[i][:at+1]+args[i][at+2:])
			}
		}
	}
	return function, flags
}
