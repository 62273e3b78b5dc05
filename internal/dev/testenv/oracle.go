package testenv

import (
	"bytes"
	"encoding/json"
	"os/exec"
	"testing"
)

// AskPython runs a script that reads a JSON list of questions on standard
// input and prints a list of as many answers.
func AskPython[Answer, Question any](t testing.TB, python, script string, questions []Question) []Answer {
	t.Helper()
	return ask[Answer](t, exec.Command(python, "-X", "utf8", "-W", "ignore", script), questions)
}

// AskNode is AskPython for a script that may load the tests' npm packages.
func AskNode[Answer, Question any](t testing.TB, script string, questions []Question) []Answer {
	t.Helper()
	NodeProject(t)
	return ask[Answer](t, exec.Command(Tool(t, "node"), script), questions)
}

func ask[Answer, Question any](t testing.TB, command *exec.Cmd, questions []Question) (answers []Answer) {
	t.Helper()
	input, err := json.Marshal(questions)
	if err != nil {
		t.Fatal(err)
	}
	var stderr bytes.Buffer
	command.Stdin, command.Stderr = bytes.NewReader(input), &stderr
	output, err := command.Output()
	if err == nil {
		err = json.Unmarshal(output, &answers)
	}
	if err != nil || len(answers) != len(questions) {
		t.Fatalf("%s gave %d answers to %d questions: %v\n%s", command, len(answers), len(questions), err, &stderr)
	}
	return answers
}
