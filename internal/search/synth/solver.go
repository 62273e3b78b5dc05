package synth

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"strings"
	"time"

	"github.com/zsdl-lang/zsdl/internal/base/process"
	"github.com/zsdl-lang/zsdl/internal/runtime"
)

// FindSolver returns the version and the place of the Z3 on PATH.
func FindSolver(ctx context.Context) (string, error) {
	path, err := exec.LookPath("z3")
	if err != nil {
		return "", &runtime.MissingError{What: "Z3", Where: "PATH", Advice: "Only `zsdl synth` uses it; install the package z3."}
	}
	command, output := exec.Command(path, "--version"), new(process.Tail)
	command.Stdout = output
	if exit, err := process.Run(ctx, command, 10*time.Second); err != nil || exit.Code != 0 {
		return "", fmt.Errorf("%s --version: %w", path, cmp.Or(err, errors.New("it "+exit.String())))
	}
	number, _, _ := strings.Cut(strings.TrimPrefix(strings.TrimSpace(output.String()), "Z3 version "), " ")
	return number + " at " + path, nil
}
