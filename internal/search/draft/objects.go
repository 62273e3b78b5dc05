package draft

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/zsdl-lang/zsdl/internal/lang/outline"
	"github.com/zsdl-lang/zsdl/internal/lang/value"
)

// Arguments are searched as data. On Python, text may stand for two kinds of object that steps can
// write: a file in memory with that content, and the member of an enum with that name.

var (
	streamName = regexp.MustCompile(`^(f|fp|fh|out|input|output|.*(file|fileobj|stream))$`)
	enumMember = regexp.MustCompile(`^\s*<(\w+)\.\w+: `)
)

func (p param) mayBeStream() bool {
	return streamName.MatchString(p.name) || strings.Contains(p.annotation, "IO")
}

// membersOf returns the names by which steps reach the members of the enum that a parameter takes, if it does.
func (l *lister) membersOf(p param) (names []string) {
	class := strings.TrimSpace(p.annotation[strings.LastIndex(p.annotation, ".")+1:])
	if match := enumMember.FindStringSubmatch(p.written); match != nil {
		class = match[1]
	}
	if !l.root.Has(class) {
		return nil
	}
	found := l.outline(outline.Route{class})
	for _, member := range found.Members {
		switch {
		case !found.Has("__members__") || member.Name != strings.ToUpper(member.Name):
		case l.root.Member(class) == nil && l.root.Member(member.Name) != nil:
			names = append(names, member.Name)
		default:
			names = append(names, class+"."+member.Name)
		}
	}
	return names
}

// object says what an argument stands for: "stream", "member", or "" for itself.
func (a action) object(index int) string {
	p := a.param(index)
	if text, isText := a.args[index].(string); isText && slices.Contains(p.members, text) {
		return "member"
	}
	if _, isData := value.Data(a.args[index]); isData && a.isStreamed && p.mayBeStream() {
		return "stream"
	}
	return ""
}

// objects lists the position or keyword of each argument that stands for one, with its kind.
func (a action) objects() (list value.List) {
	for i := range a.args {
		if kind := a.object(i); kind != "" && i < a.positional() {
			list = append(list, value.List{int64(i), kind})
		} else if kind != "" {
			list = append(list, value.List{a.keywords[i-a.positional()], kind})
		}
	}
	return list
}

func (d dialect) argument(a action, index int) string {
	_, isText := a.args[index].(string)
	switch kind := a.object(index); {
	case a.variables[index] != "":
		return a.variables[index]
	case kind == "member":
		return a.args[index].(string)
	case kind == "stream" && isText:
		return "io.StringIO(" + strings.TrimPrefix(d.literal(a.args[index]), `""`) + ")"
	case kind == "stream":
		return "io.BytesIO(" + strings.TrimPrefix(d.literal(a.args[index]), `b""`) + ")"
	}
	return d.literal(a.args[index])
}

// withFiles gives a variable to each stream that a script has written to. It returns
// the steps that go before the script's own, and those that check what was written.
func (d dialect) withFiles(s script, written value.List) (_ script, before, after []string) {
	s, count := slices.Clone(s), 0
	for i, a := range s {
		s[i].variables = map[int]string{}
		for index := range a.args {
			if a.object(index) != "stream" {
				continue
			}
			if count++; count == 1 {
				before = append(before, "import io")
			}
			if count > len(written) || written[count-1] == nil || len(d.literal(written[count-1])) > longestAnswer {
				continue
			}
			name := strings.TrimSuffix(fmt.Sprint("file", len(after)+1), "1")
			before, s[i].variables[index] = append(before, name+" = "+d.argument(a, index)), name
			after = append(after, "assert "+name+".getvalue() == "+d.literal(written[count-1]))
		}
	}
	return s, before, after
}
