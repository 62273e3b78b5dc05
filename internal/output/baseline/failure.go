package baseline

import (
	"cmp"
	"encoding/hex"
	"fmt"
	"hash/crc32"
	"io"
	"math"
	"regexp"
	"strings"
	"sync"

	"github.com/zsdl-lang/zsdl/grammar"
	"github.com/zsdl-lang/zsdl/internal/base/phrase"
	"github.com/zsdl-lang/zsdl/internal/lang/value"
	"github.com/zsdl-lang/zsdl/internal/runtime"
)

// result is how an invariant ended in the baseline: Pass, Fail or Skip.
type result struct {
	status  runtime.Status
	crashed bool
	// gave is a failure's actual value, or else its message. It is "" if the baseline came from a tool whose messages
	// differ from ours.
	gave string
	// step is the statement that failed, and stepNumber its place from 1, or 0 if none is known.
	step       string
	stepNumber int
	// held counts the checks that passed, for the invariant that digest identifies.
	held   int
	digest string
}

// Digest identifies what an invariant said when its steps failed. Evidence.Held can be compared only between results with the
// same digest. It is "" where that count means nothing, as for a property, whose counterexample may change.
func Digest(r runtime.Result) string {
	if r.Status != runtime.Fail || r.Evidence == nil || r.Evidence.Step == "" || r.Evidence.Crashed || r.Invariant.Script.ForAll != nil {
		return ""
	}
	sum := crc32.NewIEEE()
	for _, field := range r.Invariant.Fields {
		_, _ = io.WriteString(sum, field.Name+value.JSON(field.Plain.JSON))
	}
	return hex.EncodeToString(sum.Sum(nil))
}

var (
	// crashWords recognises a crash by its message, in a baseline saved before results had the `crashed` and `path`
	// keys.
	crashWords = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)timed out|was killed by|crashes|the target's process|the model failed|\.star:\d`)
	})
	address = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`0x[[:xdigit:]]{6,}`) })
)

func readFailure(entry *grammar.Node) result {
	r := result{status: runtime.Fail, crashed: get(entry, "crashed") == true, step: text(entry, "step")}
	number, _ := get(entry, "step_number").(int64)
	held, _ := get(entry, "checks_held").(int64)
	r.stepNumber, r.held, r.digest = int(number), int(held), text(entry, "digest")
	message := text(entry, "message")
	if member(entry, "path") != nil {
		r.gave = message
	} else {
		r.crashed = crashWords().MatchString(message)
	}
	if member(entry, "actual") != nil {
		r.gave = value.JSON(get(entry, "actual"))
	}
	return r
}

// Worsening says how a failure is worse than the baseline's: it has become a crash or
// a time-out, or it comes at an earlier step. It is "" for one that is no worse.
func (m *Match) Worsening(now runtime.Result) string {
	before, evidence := m.result(now.Invariant), cmp.Or(now.Evidence, &runtime.Evidence{})
	switch {
	case evidence.Crashed && !before.crashed:
		return "it failed before, but now " + phrase.Brief(now.Message)
	case before.stepNumber == 0 || evidence.Crashed && evidence.StepNumber == 0:
		return ""
	case evidence.StepNumber == 0:
		return "it failed before, but now it reaches no step: " + phrase.Brief(now.Message)
	}
	// Loops and functions run their statements out of order, so the count of checks is the better guide.
	isUnedited := before.digest != "" && before.digest == Digest(now)
	switch {
	case isUnedited && evidence.Held > before.held:
	case evidence.Step != "" && evidence.StepNumber < before.placeIn(evidence.Steps):
		return "it failed before, but now at an earlier step: " + phrase.Brief(evidence.Step)
	case isUnedited && evidence.Held < before.held:
		return fmt.Sprintf("it failed before, but %s held then, and %d now", phrase.Count(before.held, "check"), evidence.Held)
	}
	return ""
}

// placeIn returns the number of the failed statement in steps that may have been edited since. It picks the nearest
// statement with the same text, or keeps the old number if there is none.
func (r result) placeIn(steps []string) int {
	place, nearest := r.stepNumber, math.MaxInt
	for i, step := range steps {
		distance := max(i+1-r.stepNumber, r.stepNumber-i-1)
		if strings.ReplaceAll(step, " ", "") == strings.ReplaceAll(r.step, " ", "") && distance < nearest {
			place, nearest = i+1, distance
		}
	}
	return place
}

// otherFailure says how a known failure has changed, or is "".
func (r result) otherFailure(now runtime.Result) string {
	gives := now.Message
	if now.Evidence != nil && now.Evidence.Mismatch != nil {
		gives = value.JSON(now.Evidence.Mismatch.Actual)
	}
	if r.gave == "" || address().ReplaceAllString(r.gave, "") == address().ReplaceAllString(gives, "") {
		return ""
	}
	gave, gives := phrase.Contrast(r.gave, gives, phrase.BriefLength)
	return "was " + gave + ", is now " + gives
}
