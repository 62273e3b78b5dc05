package baseline

import (
	"regexp"
	"sync"

	"github.com/zsdl-lang/zsdl/grammar"
	"github.com/zsdl-lang/zsdl/internal/base/phrase"
	"github.com/zsdl-lang/zsdl/internal/lang/value"
	"github.com/zsdl-lang/zsdl/runtime"
)

// result is how an invariant ended in the baseline: Pass, Fail or Skip.
type result struct {
	status  runtime.Status
	crashed bool
	// gave is a failure's actual value or else its message, or "" if the baseline's writer words messages otherwise.
	gave string
}

var (
	// crashWords tell a crash in a baseline that has no `crashed`, as those with no `path` do not.
	crashWords = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)timed out|was killed by|crashes|the target's process|the model failed|\.star:\d`)
	})
	address = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`0x[[:xdigit:]]{6,}`) })
)

func readFailure(entry *grammar.Node) result {
	r := result{status: runtime.Fail, crashed: get(entry, "crashed") == true}
	if message := text(entry, "message"); member(entry, "path") != nil {
		r.gave = message
	} else {
		r.crashed = crashWords().MatchString(message)
	}
	if member(entry, "actual") != nil {
		r.gave = value.JSON(get(entry, "actual"))
	}
	return r
}

// BecameACrash reports whether a failure is now a crash or a time-out, and was not before.
func (m *Match) BecameACrash(now runtime.Result) bool {
	return now.Evidence != nil && now.Evidence.Crashed && !m.result(now.Invariant).crashed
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
	return "was " + phrase.Brief(r.gave) + ", is now " + phrase.Brief(gives)
}
