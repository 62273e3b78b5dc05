package testenv

import (
	"bytes"
	"encoding/json"
	"os/exec"
	"testing"
)

// AskPython runs a script that reads a JSON list of questions on standard
// input and prints a list of as many answers.
func AskPython[Answer, Question any](t testing.TB, python, script string, questions []Question) (answers []Answer) {
	t.Helper()
	input, err := json.Marshal(questions)
	if err != nil {
		t.Fatal(err)
	}
	var stderr bytes.Buffer
	command := exec.Command(python, "-X", "utf8", "-W", "ignore", script)
	command.Stdin, command.Stderr = bytes.NewReader(input), &stderr
	output, err := command.Output()
	if err == nil {
		err = json.Unmarshal(output, &answers)
	}
	if err != nil || len(answers) != len(questions) {
		t.Fatalf("%s gave %d answers to %d questions: %v\n%s", script, len(answers), len(questions), err, &stderr)
	}
	return answers
}
