package cli

import (
	"fmt"
	"slices"

	"github.com/zsdl-lang/zsdl/internal/base/phrase"
	"github.com/zsdl-lang/zsdl/internal/lang/kinds"
	"github.com/zsdl-lang/zsdl/internal/search/coverage"
	"github.com/zsdl-lang/zsdl/runtime"
)

type coverageCmd struct {
	Spec string `arg:"" help:"The spec, compiled or not."`
	targetFlags
}

func (c *coverageCmd) Run(a *app) error {
	l := a.loadWhole(c.Spec)
	if l == nil {
		return nil
	}
	library := l.Spec.Library
	if library.Backend == kinds.CLI {
		return fmt.Errorf("%s is a command, which has no names to list", library)
	}
	session, err := runtime.Open(a.ctx, runtime.Job{Spec: l.Spec, Environment: c.environment(l.Settings)},
		runtime.Options{Timeout: c.timeout()})
	if err != nil {
		return err
	}
	defer session.Close()
	symbols, err := coverage.PublicNames(a.ctx, session)
	if err != nil {
		return fmt.Errorf("cannot list the names of %s: %w", library, err)
	}

	used := coverage.UsedNames(l.Spec)
	unused := slices.DeleteFunc(slices.Clone(symbols), func(symbol runtime.Symbol) bool { return used[symbol.Name] })
	for _, symbol := range unused {
		a.printf("%-8s  %s%s", symbol.Kind, symbol.Name, symbol.Signature)
	}
	summary := fmt.Sprintf("%d of %s of %s covered", len(symbols)-len(unused), phrase.Count(len(symbols), "public name"), library)
	if len(symbols) > 0 {
		summary += fmt.Sprintf(" (%d%%)", 100*(len(symbols)-len(unused))/len(symbols))
	}
	a.printf("%s", summary)
	return nil
}
