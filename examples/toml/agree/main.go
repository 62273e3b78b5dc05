// Command agree checks that the TOML model accepts and rejects the same
// documents as a test suite does. The suite is JSONL, one {name, input, valid}
// a line, where `\xNN` in the input is a byte and `\\` a backslash.
//
//	go run ./examples/toml/agree examples/toml/toml.star SUITE
package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/zsdl-lang/zsdl/grammar/source"
	"github.com/zsdl-lang/zsdl/internal/lang/casefile"
	"github.com/zsdl-lang/zsdl/internal/lang/model"
	"github.com/zsdl-lang/zsdl/internal/lang/value"
)

func main() {
	if len(os.Args) != 3 {
		fmt.Fprintln(os.Stderr, "usage: agree MODEL SUITE")
		os.Exit(2)
	}
	agreed, differed, err := compare(os.Args[1], os.Args[2])
	if err != nil {
		fmt.Fprintln(os.Stderr, "agree:", err)
		os.Exit(2)
	}
	fmt.Printf("%d passed, %d failed\n", agreed, differed)
	if differed > 0 || agreed == 0 {
		os.Exit(1)
	}
}

func compare(modelPath, suitePath string) (agreed, differed int, err error) {
	ctx := context.Background()
	file, err := source.Read(modelPath)
	if err != nil {
		return 0, 0, err
	}
	oracle, err := model.Open(ctx, file)
	if err != nil {
		return 0, 0, err
	}
	suite, err := os.Open(suitePath)
	if err != nil {
		return 0, 0, err
	}
	defer func() { _ = suite.Close() }()

	for lines := json.NewDecoder(suite); ; {
		var test struct {
			Name, Input string
			Valid       bool
		}
		err := lines.Decode(&test)
		if errors.Is(err, io.EOF) {
			return agreed, differed, nil
		}
		if err != nil {
			return 0, 0, fmt.Errorf("%s: %w", suitePath, err)
		}
		input, err := casefile.Unescape(test.Input)
		if err != nil {
			return 0, 0, fmt.Errorf("%s: %w", test.Name, err)
		}
		outcome := oracle.Call(ctx, "parse", []value.Value{value.Bytes(input)})
		if outcome.Failure == nil && test.Valid == (outcome.Rejection == "") {
			agreed++
			continue
		}
		differed++
		fmt.Printf("%s: valid is %t; the model's rejection is %q and its failure %v\n", test.Name, test.Valid, outcome.Rejection, outcome.Failure)
	}
}
