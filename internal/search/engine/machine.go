package engine

import (
	"fmt"
	"os"
	"os/user"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/zsdl-lang/zsdl/internal/base/atomicfile"
	"github.com/zsdl-lang/zsdl/internal/runtime"
)

// shortestSecret is the length from which a text might be one.
const shortestSecret = 8

// Machine recognises what is particular to this machine, but stays the same under runtime.Options.Elsewhere.
type Machine []mark

type mark struct {
	pattern *regexp.Regexp
	what    string
	// isPrivate keeps it out even of inputs. Any other mark may be an ordinary word, and counts only if the input lacks it.
	isPrivate bool
}

// MachineOf returns the marks for a spec's library.
func MachineOf(job runtime.Job) (m Machine) {
	add := func(pattern, what string, isPrivate bool) {
		m = append(m, mark{regexp.MustCompile(pattern), what, isPrivate})
	}
	// A backslash is doubled where steps spell it.
	literal := func(text string) string {
		return strings.ReplaceAll(regexp.QuoteMeta(strings.ToValidUTF8(text, "")), `\\`, `\\+`)
	}
	for _, folder := range localFolders(job) {
		add(literal(folder), "a folder of this machine", true)
		for _, secret := range dotenvValues(folder) {
			add(literal(secret), "a secret from a .env file", true)
		}
	}
	if host, err := os.Hostname(); err == nil && host != "" && host != "localhost" {
		add(`\b`+literal(host)+`\b`, "this machine's name", false)
	}
	if current, err := user.Current(); err == nil && !slices.Contains([]string{"", "root", "user"}, current.Username) {
		add(`\b`+literal(current.Username)+`\b`, "your user name", false)
	}
	// The date may also be a count of days, or of seconds or their fractions.
	const day = 24 * 60 * 60
	now := time.Now()
	date := fmt.Sprintf(`\b(%d|%s|%d|%d\d{5}(\d{3})*)\b`, now.Year(), now.Format("20060102"), now.Unix()/day, now.Unix()/1e5)
	add(date, "today's date", false)
	return m
}

// ShownIn returns what an answer shows of this machine, or "". input is the text of the calls that gave it.
func (m Machine) ShownIn(answer, input string) string {
	for _, each := range m {
		isGiven := func() bool { return each.pattern.MatchString(input) }
		if each.isPrivate && isGiven() || each.pattern.MatchString(answer) && !isGiven() {
			return each.what
		}
	}
	return ""
}

// WithoutDetail cuts a message such as "raised KeyError: 'a'" after the class, for one that may hold a secret.
func WithoutDetail(message string) string {
	if class, _, hasDetail := strings.Cut(message, ": "); hasDetail {
		return class + ": …"
	}
	return message
}

// localFolders returns the user's, the project's and the spec's, with and without their links followed.
func localFolders(job runtime.Job) (folders []string) {
	home, _ := os.UserHomeDir()
	for _, folder := range []string{home, job.Environment.Dir, job.Environment.Root, filepath.Dir(job.Spec.File.Name)} {
		absolute, _ := filepath.Abs(folder)
		resolved, _ := filepath.EvalSymlinks(absolute)
		for _, spelling := range []string{absolute, resolved} {
			if spelling != "" && spelling != filepath.Dir(spelling) && !slices.Contains(folders, spelling) {
				folders = append(folders, spelling)
			}
		}
	}
	return folders
}

// dotenvValues returns the secrets in a folder's .env file, which a library finds from any working folder.
func dotenvValues(folder string) (values []string) {
	file, err := atomicfile.Read(filepath.Join(folder, ".env"))
	if err != nil {
		return nil
	}
	secretName := regexp.MustCompile(`(?i)key|token|secret|pass|pwd|auth|cred|dsn|_ur[il]`)
	for line := range strings.Lines(file.Text) {
		name, text, _ := strings.Cut(line, "=")
		text, _, _ = strings.Cut(text, " #")
		if text = strings.Trim(text, " \t\r\n\"'"); len(text) >= shortestSecret && secretName.MatchString(name) {
			values = append(values, text)
		}
	}
	return values
}
