package runtime

import (
	"context"
	"errors"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/zsdl-lang/zsdl/internal/base/process"
	"github.com/zsdl-lang/zsdl/internal/lang/kinds"
	"github.com/zsdl-lang/zsdl/internal/lang/plan"
	"github.com/zsdl-lang/zsdl/internal/runtime/backend"
	"github.com/zsdl-lang/zsdl/internal/runtime/sandbox"
)

// confined wraps the session of a library that runs under confinement.
type confined struct {
	backend.Session
	target  backend.Target
	drivers *drivers
	trials  *trialFolder
}

// trialFolder lets `strength` and `coverage` measure a spec whose own calls write to the working folder. Most specs
// write nothing, so trials start in the real folder with read-only access. After the first denied write there, every
// trial runs in a fresh mirror of that folder.
type trialFolder struct {
	// active is set while trials are running.
	active bool
	// madeUp is set if a tool generated the calls. Such calls get no mirror, because once they were written into the
	// spec, `verify` would make them in the real folder.
	madeUp bool
	mirror *sandbox.Mirror
}

// open loads a library, under confinement if the target asks for it.
func (s *Session) open(ctx context.Context, target backend.Target) (backend.Session, error) {
	if !target.Confine || target.Library.Backend.IsPure {
		return s.drivers.open(ctx, target)
	}
	rules := process.Rules{AllowWrite: target.AllowWrite, PassEnv: target.PassEnv, Off: target.Unconfined}
	if !target.Elsewhere {
		return s.openConfined(ctx, target, rules)
	}
	rules.Elsewhere, rules.OwnLocales, rules.Decoys = true, target.Library.Backend.Driver == kinds.Node, true
	library, err := s.openConfined(ctx, target, rules)
	if err != nil && ctx.Err() == nil {
		rules.Decoys = false // The library may refuse a made-up value, such as that of LOG_LEVEL.
		library, err = s.openConfined(ctx, target, rules)
	}
	return library, err
}

func (s *Session) openConfined(ctx context.Context, target backend.Target, rules process.Rules) (_ backend.Session, err error) {
	target.Confinement, err = s.drivers.confinement(rules)
	if err != nil {
		return nil, err
	}
	if target.Confinement.Level == process.Unenforced && !target.Unconfined && !target.Library.Backend.HasGuard {
		return nil, fmt.Errorf("this system cannot confine %s, so nothing would keep its calls from doing harm; "+
			"--unconfined, or `unconfined = true` in zsdl.toml, runs it all the same", target.Library)
	}
	c := &confined{target: target, drivers: s.drivers, trials: &s.trials}
	switch {
	case s.trials.mirror != nil:
		err = c.loadIn(ctx, s.trials.mirror.Dir)
	case target.Elsewhere:
		err = c.loadElsewhere(ctx)
	default:
		err = c.loadIn(ctx, "")
	}
	if err != nil {
		return nil, explainWithheld(err, target.Confinement.Environ())
	}
	return c, nil
}

// loadIn loads the library with folder as its working directory, or the usual one if folder is "".
func (c *confined) loadIn(ctx context.Context, folder string) error {
	c.target.WorkDir = folder
	library, err := c.drivers.open(ctx, c.target)
	if err == nil {
		c.Session = library
	}
	return err
}

// loadElsewhere loads the library in an empty folder. If that fails, it tries again with links to the working folder's
// files. A command gets the links from the start, because it has no loading step that could fail.
func (c *confined) loadElsewhere(ctx context.Context) error {
	mirror, err := c.newMirror()
	if err != nil {
		return err
	}
	if c.target.Library.Backend.Driver != kinds.Command && c.loadIn(ctx, mirror.Dir) == nil {
		return nil
	}
	if err := mirror.Reset(); err != nil {
		return err
	}
	if err := c.loadIn(ctx, mirror.Dir); err != nil {
		return fmt.Errorf("answers are confirmed under another time zone, locale, home and working folder, but there %w; "+
			"if it needs your home folder, give --pass-env HOME", err)
	}
	return nil
}

// newMirror creates an empty mirror of the working folder. It is deleted when the confinement closes.
func (c *confined) newMirror() (*sandbox.Mirror, error) {
	original, err := process.RealPath(c.target.Dir)
	if err != nil {
		return nil, err
	}
	dir, _, err := c.target.Confinement.Folder()
	return &sandbox.Mirror{Dir: dir, Original: original}, err
}

// explainWithheld adds advice to a load error that mentions an environment variable which confinement withheld.
func explainWithheld(err error, given []string) error {
	failure, isFailure := errors.AsType[*backend.LoadError](err)
	if !isFailure {
		return err
	}
	for _, name := range regexp.MustCompile(`\b[A-Z][A-Z0-9_]{2,}\b`).FindAllString(failure.Message, -1) {
		_, isSet := os.LookupEnv(name)
		if isSet && !slices.ContainsFunc(given, func(variable string) bool { return strings.HasPrefix(variable, name+"=") }) {
			return fmt.Errorf("%w; it runs here without %s, which --pass-env %s, or `pass_env` in zsdl.toml, gives it", err, name, name)
		}
	}
	return err
}

// deniedLoading returns what a library went on without as it loaded.
func deniedLoading(library backend.Session) []*process.Denial {
	switch library := library.(type) {
	case *confined:
		return deniedLoading(library.Session)
	case interface{ DeniedLoading() []*process.Denial }:
		return library.DeniedLoading()
	}
	return nil
}

func (c *confined) Run(ctx context.Context, count int, plans backend.Plans, report backend.Report) error {
	if err := backend.CheckDenials(deniedLoading(c.Session)); err != nil {
		return err
	}
	for next := 0; next < count; {
		size := count - next
		if c.trials.mirror != nil {
			if err := c.trials.mirror.Reset(); err != nil {
				return fmt.Errorf("cannot prepare a scratch folder: %w", err)
			}
			size = 1
		}
		done, err := c.runSome(ctx, next, size, plans, report)
		if err != nil {
			return err
		}
		next += done
	}
	return nil
}

// runSome runs size plans, and returns how many it reported. It stops early at a trial that was denied a write which a
// mirror would allow, and reloads the library in that mirror.
func (c *confined) runSome(ctx context.Context, first, size int, plans backend.Plans, report backend.Report) (done int, err error) {
	batch, stop := context.WithCancel(ctx)
	defer stop()
	done = size
	err = c.Session.Run(batch, size, func(i int) *plan.Plan { return plans(first + i) }, func(i int, seen *plan.Observation) bool {
		if done < size {
			return false
		}
		c.reclassify(seen)
		if seen.Fault == nil || seen.Fault.Cause != plan.Denied {
			return report(first+i, seen)
		}
		if c.trials.madeUp && !c.trials.active && !seen.Fresh {
			return true // It may be the late work of an earlier call, so ask again in a new process.
		}
		if c.trials.active && !c.trials.madeUp && c.allowInMirror(seen.Fault.DeniedPath) {
			done = i
			stop()
			return false
		}
		return report(first+i, &plan.Observation{Fault: seen.Fault, Call: seen.Call, Duration: seen.Duration, Fresh: seen.Fresh})
	})
	if done == size {
		return done, err
	}
	c.Close()
	if err := c.trials.mirror.Reset(); err != nil {
		return done, fmt.Errorf("cannot prepare a scratch folder: %w", err)
	}
	return done, c.loadIn(ctx, c.trials.mirror.Dir)
}

// allowInMirror lets later trials write to a path of the working folder, by copying it into the mirror. It reports whether
// that changed anything, and so whether a retry could succeed.
func (c *confined) allowInMirror(path string) bool {
	if c.trials.mirror != nil {
		return c.trials.mirror.Copy(path)
	}
	mirror, err := c.newMirror()
	if err != nil || !mirror.Holds(path) {
		return false
	}
	mirror.Copy(path)
	c.trials.mirror = mirror
	return true
}

var refusal = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)permission denied|operation not permitted|readonly database`)
})

// reclassify reclassifies faults that confinement caused but that the system did not report as denials.
func (c *confined) reclassify(seen *plan.Observation) {
	fault := seen.Fault
	switch {
	case fault == nil || fault.Cause == plan.Denied || c.target.Unconfined:
	case slices.Contains(fault.Classes, "MemoryError") || strings.Contains(fault.Message, "Array buffer allocation failed"):
		// Only this input was too large. Denied would rule out the function's other inputs too.
		seen.Fault = plan.Faultf(plan.Unbound, "it needs more memory than a confined library gets")
	case c.target.NeedsGuard() && refusal().MatchString(fault.Message+string(fault.Stderr)):
		seen.Fault = backend.DeniedFault(&process.Denial{Deed: "do something that is not permitted"})
	}
}
