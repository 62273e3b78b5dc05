package cli

import (
	"embed"
	"fmt"
	"slices"
	"strings"

	"github.com/alecthomas/kong"

	"github.com/zsdl-lang/zsdl/internal/base/phrase"
	"github.com/zsdl-lang/zsdl/internal/lang/kinds"
	"github.com/zsdl-lang/zsdl/internal/lang/spec"
	"github.com/zsdl-lang/zsdl/internal/project"
)

//go:embed completion
var completionScripts embed.FS

type completionCmd struct {
	Shell string `arg:"" enum:"bash,zsh,fish" help:"One of bash, zsh and fish."`
}

func (c *completionCmd) Run(a *app) error {
	script, err := completionScripts.ReadFile("completion/zsdl." + c.Shell)
	if err == nil {
		_, err = a.stdout.Write(script)
	}
	return err
}

// completeCmd answers the shell completion scripts, so that they never go out of date. It prints either `files`, or
// `words` followed by one line for each choice: the word, a tab and its help.
type completeCmd struct {
	// Words are the words after `zsdl`. The last is the one being typed.
	Words []string `arg:""`
}

type choice struct {
	word, help string
}

func (c *completeCmd) Run(a *app, parser *kong.Context) error {
	current := c.Words[len(c.Words)-1]
	line := readLine(parser.Model.Node, c.Words[:len(c.Words)-1])
	prefix := ""
	name, _, ok := strings.Cut(current, "=")
	if ok && line.awaiting == nil && line.flag(name) != nil {
		line.awaiting, prefix = line.flag(name), name+"="
	}
	choices, files := line.choices(a, current)
	if files {
		a.printf("files")
		return nil
	}
	var out strings.Builder
	for _, c := range choices {
		word := prefix + c.word
		if strings.HasPrefix(word, current) && phrase.Visible(word) == word {
			out.WriteString(word + "\t" + c.help + "\n")
		}
	}
	fmt.Fprint(a.stdout, "words\n"+out.String())
	return nil
}

// typedLine is the parsed form of the words typed so far.
type typedLine struct {
	command   *kong.Node
	arguments []string
	// awaiting is the flag whose value comes next, if any.
	awaiting *kong.Flag
}

func readLine(root *kong.Node, words []string) *typedLine {
	line := &typedLine{command: root}
	for _, word := range words {
		child := slices.IndexFunc(line.command.Children, func(n *kong.Node) bool { return n.Name == word || slices.Contains(n.Aliases, word) })
		flag := line.flag(word)
		switch {
		case line.awaiting != nil:
			line.awaiting = nil
		case flag != nil && !flag.IsBool():
			line.awaiting = flag
		case child >= 0:
			line.command = line.command.Children[child]
		case !strings.HasPrefix(word, "-"):
			line.arguments = append(line.arguments, word)
		}
	}
	return line
}

func (l *typedLine) flags() []*kong.Flag { return slices.Concat(l.command.AllFlags(true)...) }

func (l *typedLine) flag(word string) *kong.Flag {
	for _, flag := range l.flags() {
		if word == "--"+flag.Name || flag.Short != 0 && word == "-"+string(flag.Short) {
			return flag
		}
	}
	return nil
}

func (l *typedLine) choices(a *app, current string) (choices []choice, files bool) {
	positional := l.command.Positional
	switch {
	case l.awaiting != nil:
		return l.flagValues(a)
	case strings.HasPrefix(current, "-"):
		for _, flag := range l.flags() {
			choices = append(choices, choice{"--" + flag.Name, flag.Help})
		}
	case len(positional) == 0:
		for _, child := range l.command.Children {
			if !child.Hidden {
				choices = append(choices, choice{child.Name, child.Help})
			}
		}
	case len(l.arguments) == 0 && l.command.Name == "explain":
		for _, t := range topics() {
			choices = append(choices, choice{t.name, t.summary})
		}
	case len(l.arguments) == 0 && l.command.Name == "init":
		for _, backend := range kinds.Backends {
			choices = append(choices, choice{backend.Name, backend.Doc})
		}
	case positional[0].Enum != "":
		choices = plainChoices(positional[0].EnumSlice())
	default:
		files = true
	}
	return choices, files
}

// flagValues returns the choices for a flag's value. Ids, categories and implementations come from the specs named on
// the line, which are read but never run.
func (l *typedLine) flagValues(a *app) (choices []choice, files bool) {
	specs := func() (all []*spec.Spec) {
		for _, loaded := range a.loadAll(l.arguments) {
			all = append(all, loaded.Spec)
		}
		return all
	}
	flag := l.awaiting
	switch {
	case flag.Enum != "":
		return plainChoices(flag.EnumSlice()), false
	case flag.Name == "id":
		return plainChoices(project.IDs(specs())), false
	case flag.Name == "category":
		return plainChoices(project.Categories(specs())), false
	case flag.Name == "impl":
		labels := []string{project.AllImplementations}
		for _, s := range specs() {
			labels = append(labels, spec.Labels(s)...)
		}
		return plainChoices(labels), false
	}
	return nil, !slices.Contains([]string{"N", "S", "I/N", "TEXT"}, l.awaiting.PlaceHolder)
}

func plainChoices(words []string) []choice {
	choices := make([]choice, len(words))
	for i, word := range words {
		choices[i].word = word
	}
	return choices
}
