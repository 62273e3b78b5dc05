package native

import (
	"cmp"
	"os"

	"github.com/zsdl-lang/zsdl/internal/lang/plan"
	"github.com/zsdl-lang/zsdl/internal/lang/value"
	"github.com/zsdl-lang/zsdl/internal/runtime/judge"
	"github.com/zsdl-lang/zsdl/internal/runtime/native/cfunc"
	"github.com/zsdl-lang/zsdl/internal/runtime/native/soname"
	"github.com/zsdl-lang/zsdl/internal/runtime/worker"
)

const role = "native"

func init() { worker.ServeIf(role, new(server).handle) }

// server is the worker's side of a session.
type server struct{ library *cfunc.Library }

func (s *server) handle(payload []byte) []byte {
	cfunc.Turn.Lock()
	defer cfunc.Turn.Unlock()
	defer cfunc.FlushOutput()
	decoded, _ := worker.Marshal.Decode(payload)
	request, _ := decoded.(*value.Map)
	if options := request.Map("load"); options != nil {
		paths := value.Strings(options.List("paths"))
		reply := s.load(paths)
		if request.Bool("follow") {
			reply.Set("files", value.Texts(loadedFiles(paths)))
		}
		return worker.Marshal.Append(nil, reply)
	}
	p := plan.ReadRequest(request)
	h := &host{library: s.library, view: p.View, sandbox: request.Text("sandbox")}
	defer h.memory.Release()
	if p.View == plan.Steps {
		defer enter(h.sandbox, p.Env)()
	}
	seen := h.plans().Run(p)
	h.addWarnings(seen)
	for _, sighting := range seen.Sightings {
		for i, v := range sighting.Values {
			data, _ := value.Data(v.Value)
			if len(data) > worker.MaxReply/4 {
				sighting.Values[i] = plan.Seen{Value: judge.Quote(v.Value), Opaque: true}
			}
		}
	}
	return worker.Marshal.Append(nil, seen.Reply())
}

func (s *server) load(paths []string) *value.Map {
	cfunc.RestoreSignals()
	var reason string
	for _, path := range paths {
		var err error
		if s.library, err = cfunc.Open(path); err == nil {
			return s.describe()
		}
		reason = cmp.Or(reason, err.Error())
	}
	return value.MapOf("reason", reason)
}

// describe reports which library was loaded. If that is not a file, as with macOS system libraries, it also lists the
// exports, which can only be read in this process.
func (s *server) describe() *value.Map {
	reply := value.MapOf("path", s.library.Path())
	_, err := os.Stat(s.library.Path())
	if err == nil {
		return reply
	}
	exports := value.NewMap()
	for _, export := range soname.Sorted(s.library.LoadedExports()) {
		exports.Set(export.Name, export.IsFunction)
	}
	reply.Set("exports", exports)
	return reply
}

// enter changes to the sandbox folder, if there is one, and sets the environment for C. leave undoes both.
func enter(folder string, env *value.Map) (leave func()) {
	home, _ := os.Getwd()
	_ = os.Chdir(cmp.Or(folder, "."))
	before := setEnvironment(env)
	return func() {
		setEnvironment(before)
		_ = os.Chdir(home)
	}
}

func setEnvironment(env *value.Map) (before *value.Map) {
	before = value.NewMap()
	for name, v := range env.All() {
		before.Set(name, nil)
		if old, isSet := os.LookupEnv(name); isSet {
			before.Set(name, old)
		}
		_ = os.Unsetenv(name)
		if v != nil {
			_ = os.Setenv(name, value.Str(v))
		}
	}
	return before
}
