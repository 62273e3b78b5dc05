package backend

import (
	"fmt"
	"os/exec"
	"path/filepath"
)

// FindInterpreter returns the absolute path of a program that is given by name
// or by path, or a *MissingError with the advice.
func FindInterpreter(language, name, advice string) (string, error) {
	path, err := exec.LookPath(name)
	if err == nil {
		return filepath.Abs(path)
	}
	where := "PATH"
	if filepath.Base(name) != name {
		where = filepath.Dir(name)
	}
	return "", &MissingError{What: fmt.Sprintf("%s interpreter %q", language, filepath.Base(name)),
		Where: where, Advice: advice, Family: language + " interpreter"}
}
