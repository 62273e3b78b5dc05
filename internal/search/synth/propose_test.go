package synth

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

// Tracing cannot follow a hash, and the model holds no literal of the answer.
const hashed = `def f(word):
    if not word:
        reject("empty")
    if hash(word) == -1274442605:
        mark("hashed")
`

func propose(t *testing.T, command string, timeout time.Duration) (*Report, error) {
	t.Helper()
	s := subjectOf(t, `{"word": {"type": "str", "max_len": 8}}`, hashed)
	return Run(t.Context(), s.oracle, []*Function{s.function},
		Options{Runs: 2_000, Proposer: &Proposer{Command: command, Rounds: 4, Timeout: timeout}})
}

func TestTheProposerLearnsFromRefusals(t *testing.T) {
	saved := filepath.Join(t.TempDir(), "prompt")
	t.Setenv("SAVED", saved)
	report, err := propose(t, `cat >"$SAVED"
case $(grep -c '  refused:' "$SAVED") in
0) echo '[""]' ;;
1) echo '["far too long a word"]' ;;
2) echo '["start"]' ;;
3) echo '["finish"]' ;;
esac`, time.Minute)
	if err != nil || summary(report) != `empty=[""] hashed=["finish"]` || !report.Verdicts[1].Witnesses[0].Proposed {
		t.Fatal(err, summary(report))
	}
	prompt, _ := os.ReadFile(saved)
	for _, want := range []string{
		`mark("hashed") at line 5`, "   4      if hash(word) ==", "str: word up to 8 bytes", "(check-sat)",
		"- [\"\"]\n  refused: the model rejected it at \"empty\", line 3", "longer than 8 bytes", "accepted it without passing the marker",
	} {
		if !strings.Contains(string(prompt), want) {
			t.Errorf("the last prompt lacks %q:\n%s", want, prompt)
		}
	}
}

func TestReplies(t *testing.T) {
	for reply, want := range map[string]Status{
		`finish`: Reached, `"finish"`: Reached, `{"word": "finish"}`: Reached, `{"args": ["finish"]}`: Reached,
		"Try this:\n```json\n[\"finish\"]\n```": Reached, `["nearly"]`: NotFound, `[1, 2]`: NotFound, ``: NotFound,
	} {
		t.Setenv("REPLY_TEXT", reply)
		if report, err := propose(t, `printf '%s\n' "$REPLY_TEXT"`, time.Minute); err != nil || report.Verdicts[1].Status != want {
			t.Errorf("%q: got %v, %s", reply, err, summary(report))
		}
	}
}

func TestABrokenProposerLosesNothing(t *testing.T) {
	for _, test := range []struct {
		command string
		timeout time.Duration
		want    string
	}{
		{"echo no key >&2; exit 3", time.Minute, "exit status 3: no key"},
		{"sleep 60; echo finish", 50 * time.Millisecond, "no answer in 50ms"},
	} {
		report, err := propose(t, test.command, test.timeout)
		if err == nil || !strings.Contains(err.Error(), test.want) || summary(report) != `empty=[""] hashed=not_found` {
			t.Errorf("%s: got %v", test.command, err)
		}
	}
}
