package cli

import (
	"fmt"
	"strings"

	"github.com/zsdl-lang/zsdl/internal/base/phrase"
	"github.com/zsdl-lang/zsdl/internal/lang/codes"
	"github.com/zsdl-lang/zsdl/internal/lang/kinds"
	"github.com/zsdl-lang/zsdl/internal/lang/manual"
	"github.com/zsdl-lang/zsdl/internal/output/report"
)

type explainCmd struct {
	Topic string `arg:"" optional:"" name:"code|kind" help:"A diagnostic's code, a kind, a backend or a field; with none, list the topics."`
}

// topic is one entry of the manual.
type topic struct {
	name, summary string
	// heading names the list that the topic appears in. It is "" for a field, which is not listed.
	heading string
	entry   func() string
}

func topics() []topic {
	var all []topic
	for _, code := range codes.All {
		all = append(all, topic{code.Name, code.Summary, "Diagnostics", func() string { return manual.Code(code) }})
	}
	for _, kind := range kinds.All {
		all = append(all, topic{kind.Name, kind.Doc, "Kinds", func() string { return manual.Kind(kind) }})
	}
	for _, backend := range kinds.Backends {
		all = append(all, topic{backend.Name, backend.Doc, "Backends", func() string { return manual.Backend(backend) }})
	}
	for _, record := range []*kinds.Record{&kinds.Header, &kinds.Sections, &kinds.Common, &kinds.Shorthand, &kinds.Table} {
		for i := range record.Fields {
			field := &record.Fields[i]
			all = append(all, topic{field.Name, field.Doc, "", func() string { return manual.Field(field) }})
		}
	}
	return all
}

func (c *explainCmd) Run(a *app) error {
	all := topics()
	if c.Topic == "" {
		listTopics(a, all)
		return nil
	}
	// Accept the topic as typed or pasted: `unknown_field`, `error[unknown-field]` or `ctypes(z)`.
	wanted, _, _ := strings.Cut(strings.TrimSuffix(c.Topic[strings.Index(c.Topic, "[")+1:], "]"), "(")
	names := make([]string, len(all))
	for i, t := range all {
		names[i] = t.name
		if strings.EqualFold(strings.ReplaceAll(t.name, "_", "-"), strings.ReplaceAll(wanted, "_", "-")) {
			fmt.Fprint(a.stdout, renderMarkdown(t.entry(), a.stdout))
			return nil
		}
	}
	entry := kindField(wanted)
	if entry != "" {
		fmt.Fprint(a.stdout, renderMarkdown(entry, a.stdout))
		return nil
	}
	return fmt.Errorf("the manual has no entry `%s`%s", c.Topic, phrase.DidYouMean(wanted, names, "; `zsdl explain` lists them"))
}

// kindField explains a field once for each meaning that the kinds give it.
func kindField(name string) string {
	var entries []string
	users := map[string][]string{}
	for _, kind := range kinds.All {
		if field := kind.Field(name); field != nil {
			entry := manual.Field(field)
			if users[entry] == nil {
				entries = append(entries, entry)
			}
			users[entry] = append(users[entry], kind.Name)
		}
	}
	for i, entry := range entries {
		entries[i] = "### In " + phrase.List(users[entry]) + "\n\n" + entry
	}
	return strings.Join(entries, "\n")
}

func listTopics(a *app, all []topic) {
	width := 0
	for _, t := range all {
		width = max(width, len(t.name))
	}
	heading := ""
	for _, t := range all {
		if t.heading == "" {
			continue
		}
		if t.heading != heading {
			if heading != "" {
				a.printf("")
			}
			heading = t.heading
			fmt.Fprintln(a.stdout, a.stdout.style.Paint(report.Bold, heading))
		}
		a.printf("  %-*s  %s", width, t.name, t.summary)
	}
}

// renderMarkdown lays an entry out for a terminal, and leaves it as Markdown
// for anything else.
func renderMarkdown(text string, to *stream) string {
	if to.columns == 0 {
		return text
	}
	var out strings.Builder
	inCode := false
	for line := range strings.Lines(text) {
		line = strings.TrimSuffix(line, "\n")
		heading, isHeading := strings.CutPrefix(line, "### ")
		switch {
		case strings.HasPrefix(line, "```"):
			inCode = !inCode
		case inCode:
			out.WriteString("    " + to.style.Paint(report.Cyan, line) + "\n")
		case isHeading:
			out.WriteString(to.style.Paint(report.Bold, strings.Trim(heading, "`")) + "\n")
		default:
			out.WriteString(wrap(strings.ReplaceAll(line, "**", ""), min(to.columns, 100)) + "\n")
		}
	}
	return out.String()
}

// wrap breaks a paragraph or a list item between words.
func wrap(line string, width int) string {
	hanging := len(line) - len(strings.TrimLeft(line, " -"))
	out, column := line[:hanging], hanging
	for i, word := range strings.Fields(line[hanging:]) {
		length := len([]rune(word))
		switch {
		case i == 0:
		case column+1+length > width:
			out, column = out+"\n"+strings.Repeat(" ", hanging), hanging
		default:
			out, column = out+" ", column+1
		}
		out, column = out+word, column+length
	}
	return out
}
