package project

import (
	"context"
	"iter"
	"strings"

	"github.com/zsdl-lang/zsdl/grammar/source"
	"github.com/zsdl-lang/zsdl/internal/base/atomicfile"
	"github.com/zsdl-lang/zsdl/internal/checker"
	"github.com/zsdl-lang/zsdl/internal/lang/spec"
)

const (
	// longCorpus is the number of lines at which checking a spec twice becomes cheaper than holding all its cases.
	longCorpus = 10_000
	batchSize  = 2048
)

// longSpec is a spec too long to hold in memory. The first check sees only the start of its corpora or tables. A second
// check streams the rest while the spec runs, and each row is dropped once it has passed.
type longSpec struct {
	// files holds the long corpora, by path.
	files map[string]*source.File
	lines int
	// result is the result of the second check.
	result *checker.Result
}

// readStart is the ReadFile for the first check. It keeps a long corpus for later, and returns only its first lines.
func (l *longSpec) readStart(path string) (*source.File, error) {
	if file := l.files[path]; file != nil {
		return startOf(file), nil
	}
	file, err := atomicfile.Read(path)
	if err != nil || !strings.HasSuffix(path, ".jsonl") || file.LineCount() < longCorpus {
		return file, err
	}
	if l.files == nil {
		l.files = map[string]*source.File{}
	}
	l.files[path], l.lines = file, l.lines+file.LineCount()
	return startOf(file), nil
}

func startOf(corpus *source.File) *source.File {
	return source.New(corpus.Name, []byte(corpus.Text[:corpus.Line(longCorpus/100).End]))
}

func (l *longSpec) check(s *Loaded, take func(*spec.Invariant)) {
	options := s.Options
	options.ReadFile = func(path string) (*source.File, error) {
		if file := l.files[path]; file != nil {
			return file, nil
		}
		return atomicfile.Read(path)
	}
	l.result = s.stream(options, take)
}

// Stream checks all of a spec that was only previewed, and passes each invariant to take, which may be nil.
func (s *Loaded) Stream(take func(*spec.Invariant)) *checker.Result { return s.stream(s.Options, take) }

func (s *Loaded) stream(options checker.Options, take func(*spec.Invariant)) *checker.Result {
	if s.RowsLeftOut > 0 {
		options.Syntax = s.Syntax
	}
	return checker.Stream(s.Spec.File, options, take)
}

// batches returns the value for Job.Batches, or nil if l is nil. Checking runs ahead on its own goroutine.
func (l *longSpec) batches(ctx context.Context, s *Loaded) iter.Seq[[]*spec.Invariant] {
	if l == nil {
		return nil
	}
	return func(yield func([]*spec.Invariant) bool) {
		ctx, stop := context.WithCancel(ctx)
		defer stop()
		ready := make(chan []*spec.Invariant, 1)
		go func() {
			defer close(ready)
			var batch []*spec.Invariant
			send := func() {
				select {
				case ready <- batch:
				case <-ctx.Done():
				}
				batch = make([]*spec.Invariant, 0, batchSize)
			}
			l.check(s, func(inv *spec.Invariant) {
				batch = append(batch, inv)
				if len(batch) == batchSize {
					send()
				}
			})
			send()
		}()
		for batch := range ready {
			if ctx.Err() != nil || !yield(batch) {
				return
			}
		}
	}
}

// checked returns the spec with the diagnostics of the second check, or nil if l is nil. Call it after the job has
// ended.
func (l *longSpec) checked(s *Loaded) *Chosen {
	if l == nil {
		return nil
	}
	if l.result == nil {
		l.check(s, nil) // The library did not load, so the second check never ran.
	}
	whole := *s
	whole.Result = l.result
	return &Chosen{Loaded: &whole, Invariants: l.result.Spec.Invariants}
}

// size estimates how many invariants will run.
func (s *Chosen) size() int {
	if s.long != nil {
		return len(s.Invariants) + s.long.lines + s.RowsLeftOut
	}
	return len(s.Invariants)
}
