package backend

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// FindInterpreter returns the absolute path of an interpreter given by name or by path. If there is none, the error is
// a *MissingError that carries advice.
func FindInterpreter(language, name, advice string) (string, error) {
	where := "PATH"
	if filepath.Base(name) != name {
		where = filepath.Dir(name)
	}
	return findProgram([]string{name}, &MissingError{What: fmt.Sprintf("%s interpreter %q", language, filepath.Base(name)),
		Where: where, Advice: advice, Family: language + " interpreter"})
}

// FindCommand returns the absolute path of a command that a spec names, or a *MissingError.
func (t Target) FindCommand(name string) (string, error) {
	missing := &MissingError{What: fmt.Sprintf("command %q", name), Where: "PATH",
		Advice: "Install it, or add its folder to PATH.", Family: "command"}
	if filepath.Base(name) == name {
		return findProgram([]string{name}, missing)
	}
	missing.Where, missing.Advice = filepath.Dir(name), "Build it, or correct the path."
	if filepath.IsAbs(name) {
		return findProgram([]string{name}, missing)
	}
	var candidates []string
	for _, base := range t.Bases() {
		candidates = append(candidates, filepath.Join(base, name))
	}
	missing.Where = strings.Join(t.Bases(), ", ")
	return findProgram(candidates, missing)
}

// findProgram returns the first candidate that can be run. If one exists but is not executable, the error says so
// instead of calling it missing.
func findProgram(candidates []string, missing *MissingError) (string, error) {
	for _, candidate := range candidates {
		// A relative folder on PATH is accepted, as a shell would accept it: the user put it there.
		path, err := exec.LookPath(candidate)
		if err == nil || errors.Is(err, exec.ErrDot) {
			return filepath.Abs(path)
		}
	}
	name := candidates[0]
	if filepath.Base(name) == name {
		candidates = nil
		for _, folder := range filepath.SplitList(os.Getenv("PATH")) {
			candidates = append(candidates, filepath.Join(folder, name))
		}
	}
	for _, candidate := range candidates {
		info, err := os.Stat(candidate)
		if err == nil && !info.IsDir() {
			return "", fmt.Errorf("%s cannot start: %s is not executable", missing.What, candidate)
		}
	}
	return "", missing
}
