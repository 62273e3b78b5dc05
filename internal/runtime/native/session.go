package native

import (
	"context"

	"github.com/zsdl-lang/zsdl/internal/base/phrase"
	"github.com/zsdl-lang/zsdl/internal/lang/plan"
	"github.com/zsdl-lang/zsdl/internal/lang/value"
	"github.com/zsdl-lang/zsdl/internal/runtime/backend"
	"github.com/zsdl-lang/zsdl/internal/runtime/native/soname"
	"github.com/zsdl-lang/zsdl/internal/runtime/planner"
	"github.com/zsdl-lang/zsdl/internal/runtime/worker"
)

type session struct {
	worker.Session
	// path is the file that the worker loaded.
	path string
	// loadedExports maps each export to whether it is a function. It is set only if the library is not a file.
	loadedExports *value.Map
	// exported lists the library's names for spelling suggestions. It is read when a symbol is first not found.
	exported []string
}

func (s *session) Version(ctx context.Context) (version string) {
	function := s.Target.Library.VersionFunction
	if function != "" {
		// A failure only leaves the version unknown. Run will report it.
		v, _ := s.Evaluate(ctx, planner.Version(plan.Const(function)), plan.Data)
		version, _ = v.(string)
	}
	return version
}

// Run implements backend.Session, and adds a spelling suggestion to a fault about a missing symbol.
func (s *session) Run(ctx context.Context, count int, plans backend.Plans, report backend.Report) error {
	return s.Session.Run(ctx, count, plans, func(i int, seen *plan.Observation) bool {
		if seen.Fault != nil && seen.Fault.Unknown != "" {
			if s.exported == nil {
				exports, _ := s.exports()
				for _, export := range exports {
					s.exported = append(s.exported, export.Name)
				}
			}
			if closest, ok := phrase.Closest(seen.Fault.Unknown, s.exported); ok {
				seen.Fault.Message += "; did you mean " + closest + "?"
			}
		}
		return report(i, seen)
	})
}

func (s *session) exports() (exports []soname.Export, err error) {
	if s.loadedExports.Len() == 0 {
		return soname.Exports(s.path)
	}
	for name, isFunction := range s.loadedExports.All() {
		exports = append(exports, soname.Export{Name: name, IsFunction: isFunction == true})
	}
	return exports, nil
}
