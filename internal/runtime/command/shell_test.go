package command

import (
	"os/exec"
	"strings"
	"testing"
)

func TestTheShownCallGivesTheSameInputInAShell(t *testing.T) {
	for _, input := range []string{"plain", "-n", "a\nb\n", "100% \\n 'it' $(false)", "\x00\x1b1\xff é\u2028"} {
		line := (&result{name: "cat", invocation: invocation{stdin: []byte(input)}}).commandLine()
		output, err := exec.Command("sh", "-c", line).Output()
		if err != nil || string(output) != input || strings.Contains(line, "\n") {
			t.Errorf("%s printed %q, not %q: %v", line, output, input, err)
		}
	}
}
