package cli

import (
	"fmt"

	"github.com/zsdl-lang/zsdl/grammar/source"
	"github.com/zsdl-lang/zsdl/internal/base/phrase"
	"github.com/zsdl-lang/zsdl/internal/lang/model"
	"github.com/zsdl-lang/zsdl/internal/lang/value"
	"github.com/zsdl-lang/zsdl/internal/project"
)

type modelCmd struct {
	File     string   `arg:"" name:"FILE" help:"A model."`
	Function string   `arg:"" name:"FUNCTION" help:"One of its functions."`
	Args     []string `arg:"" name:"ARG" optional:"" sep:"none" help:"Each argument, as JSON; what is not JSON is text."`

	Bytes bool `help:"Give each text argument as bytes."`
}

func (c *modelCmd) Run(a *app) error {
	file, err := project.ReadFile(c.File)
	if err != nil {
		return err
	}
	program, err := model.Open(a.ctx, file)
	if err != nil {
		return err
	}
	if def := program.Function(c.Function); def == nil {
		return phrase.Unknown("function", c.Function, program.FunctionNames())
	} else if !model.Takes(def, len(c.Args)) {
		return fmt.Errorf("%s%s cannot take %s", c.Function, program.Signature(def), phrase.Count(len(c.Args), "argument"))
	}
	args, err := c.arguments()
	if err != nil {
		return err
	}
	ran := program.Call(a.ctx, c.Function, args)
	fmt.Fprint(a.stdout.text, phrase.VisibleExcept(ran.Printed, "\n\t"))
	for _, marker := range ran.Markers {
		a.printf("%-11s  %s, at %s", marker.Kind, phrase.Visible(marker.Name), program.Where(marker.Line))
	}
	switch {
	case ran.Failure != nil:
		a.printDiagnostics([]source.Diagnostic{*ran.Failure})
		a.raise(exitFinding)
	case ran.Rejection == "":
		a.printf("%-11s  %s", "returns", phrase.Visible(value.Source(ran.Value)))
	}
	return nil
}

func (c *modelCmd) arguments() ([]value.Value, error) {
	args := make([]value.Value, len(c.Args))
	for i, text := range c.Args {
		args[i] = text
		if plain, err := value.ParseJSON(text); err == nil {
			if args[i], err = value.PlainOf(plain).Decode(); err != nil {
				return nil, fmt.Errorf("argument %d: %w", i+1, err)
			}
		}
		if text, ok := args[i].(string); ok && c.Bytes {
			args[i] = value.Bytes(text)
		}
	}
	return args, nil
}

func checkModel(path string) fileCheck {
	file, err := project.ReadFile(path)
	if err != nil {
		return fileCheck{err: err}
	}
	_, diagnostics := model.Parse(file, nil)
	return fileCheck{diagnostics: diagnostics}
}
