// Package pyregex runs patterns written in the syntax of Python's re module.
//
// A pattern is translated for regexp2, whose .NET dialect gives some of the
// same spellings other meanings. Unlike Python, a look-behind may have any width.
package pyregex

import (
	"fmt"
	"time"

	"github.com/dlclark/regexp2/v2"

	"github.com/zsdl-lang/zsdl/grammar/source"
)

// These stop a pattern that backtracks without end.
const (
	timeLimit   = 500 * time.Millisecond
	timePerByte = time.Microsecond
)

// Regexp is a compiled pattern, for one goroutine at a time.
type Regexp struct {
	engine *regexp2.Regexp
	free   places
}

// Error says what is wrong with a pattern.
type Error struct {
	// Span is in the pattern.
	Span    source.Span
	Message string
}

func (e *Error) Error() string { return e.Message }

// Compile reads a pattern; multiline is re.MULTILINE. Its error is an *Error.
func Compile(pattern string, multiline bool) (*Regexp, error) {
	whole, problem := translate(pattern, multiline)
	if problem != nil {
		return nil, problem
	}
	engine, err := regexp2.Compile(whole.text)
	if err != nil {
		return nil, &Error{source.Span{End: len(pattern)}, "the pattern is too complex to run"}
	}
	return &Regexp{engine, whole.free}, nil
}

// Search reports whether the pattern matches anywhere in text, as re.search does.
func (r *Regexp) Search(text string) (bool, error) {
	r.engine.MatchTimeout = (timeLimit + time.Duration(len(text))*timePerByte).Round(time.Millisecond)
	found, err := r.engine.MatchString(text)
	if err != nil { // regexp2's own message holds the whole text.
		return false, fmt.Errorf("the pattern backtracks too much: it gave no answer within its limits of memory and time (%v)",
			r.engine.MatchTimeout)
	}
	return found, nil
}

// MatchesAnything reports whether Search is sure to be true of every text.
func (r *Regexp) MatchesAnything() bool { return r.free != nowhere }
