package runtime

import (
	"fmt"
	"strings"

	"github.com/zsdl-lang/zsdl/internal/lang/expr"
	"github.com/zsdl-lang/zsdl/internal/lang/versions"
	"github.com/zsdl-lang/zsdl/internal/runtime/backend"
)

// conditions evaluates `skip_if` for one library. Results are cached, because all the rows of a table share one
// expression.
type conditions struct {
	version string
	decided map[string]Result
}

// decide returns a result with no status if the invariant should run.
func (c *conditions) decide(skipIf string) Result {
	if skipIf == "" {
		return Result{}
	}
	result, known := c.decided[skipIf]
	if !known {
		if c.decided == nil {
			c.decided = map[string]Result{}
		}
		result = c.evaluate(skipIf)
		c.decided[skipIf] = result
	}
	return result
}

func (c *conditions) evaluate(skipIf string) Result {
	condition, problem := expr.ParseSkipIf(skipIf)
	if problem != nil {
		return Result{Status: Error, Message: "skip_if: " + problem.Message}
	}
	skip, note, err := condition.Eval(expr.Platform(), c.version)
	switch {
	case err != nil:
		return Result{Status: Error, Message: "skip_if: " + err.Error()}
	case !skip:
		return Result{}
	case note != "":
		return Result{Status: Skip, SkipReason: skipIf, Message: "skipped because " + skipIf + " (" + note + ")", Warnings: []string{
			"it is skipped though " + note + "; give the header a `version_function` or `version_args`, or install the package with its metadata",
		}}
	}
	return Result{Status: Skip, SkipReason: skipIf, Message: "skipped because " + skipIf}
}

// versionWarnings compares the library's version with the range and prefix in the header. Those describe only the
// header's library, so other implementations get no warnings.
func versionWarnings(target backend.Target, version string) []string {
	if version == "" || target.Library.Label != "" {
		return nil
	}
	var warnings []string
	claimed := target.Spec.Versions
	if !versions.Unchecked(claimed) {
		if wanted, err := versions.ParseRange(claimed); err == nil {
			satisfied, wellFormed := wanted.Contains(version)
			if wellFormed && !satisfied {
				warnings = append(warnings, fmt.Sprintf("%s is at version %s, outside the spec's range %s", target.Library, version, claimed))
			}
		}
	}
	prefix := target.Library.MinVersionPrefix
	if !strings.HasPrefix(version, prefix) {
		warnings = append(warnings,
			fmt.Sprintf("%s is at version %s, which does not start with the spec's min_version_prefix %s", target.Library, version, prefix))
	}
	return warnings
}
