package lsp

import (
	"context"
	"fmt"
	"maps"
	"sync"
	"time"

	"go.lsp.dev/protocol"

	"github.com/zsdl-lang/zsdl/internal/base/phrase"
	"github.com/zsdl-lang/zsdl/lsp/internal/complete"
	"github.com/zsdl-lang/zsdl/lsp/internal/markdown"
	"github.com/zsdl-lang/zsdl/runtime"
)

const (
	// symbolPatience is how long a request waits for a library to load. The
	// loading goes on, for the next request.
	symbolPatience = 3 * time.Second
	loadTimeout    = time.Minute
	// symbolLifetime is short because a library may be installed or edited.
	symbolLifetime = time.Minute
)

// libraries remembers the names that libraries were found to have. No worker is
// kept: one is started for each new question.
type libraries struct {
	mu      sync.Mutex
	answers map[string]*symbolAnswer
}

type symbolAnswer struct {
	asked time.Time
	// symbols may be read once ready is closed.
	ready   chan struct{}
	symbols []runtime.Symbol
}

// symbols returns the names under a path of a spec's library, or of another
// module if that is not "". It reports false if they have not come yet.
func (r *request) symbols(open *document, module, path string) (symbols []runtime.Symbol, settled bool) {
	if !r.settings.Trusted || !r.settings.Introspection {
		return nil, true
	}
	a := open.analysis()
	if a.Spec.Library.Backend == nil || a.configErr != nil {
		return nil, true
	}
	// A header that is not finished can still name its library.
	header := *a.Spec
	header.Invariants, header.Problems = nil, nil
	if module != "" {
		header.Library.Name = module
	}
	answer := r.server.ask(runtime.Job{Spec: &header, Environment: r.environment(a)}, a.dir, path)
	select {
	case <-answer.ready:
		return answer.symbols, true
	case <-time.After(symbolPatience):
	case <-r.ctx.Done():
	}
	return nil, false
}

func (s *server) ask(job runtime.Job, dir, path string) *symbolAnswer {
	l, library := &s.libraries, job.Spec.Library
	question := fmt.Sprintf("%q %t %q %q %q", library, library.ESM, job.Environment, dir, path)
	l.mu.Lock()
	defer l.mu.Unlock()
	maps.DeleteFunc(l.answers, func(_ string, answer *symbolAnswer) bool { return time.Since(answer.asked) > symbolLifetime })
	if known := l.answers[question]; known != nil {
		return known
	}
	answer := &symbolAnswer{asked: time.Now(), ready: make(chan struct{})}
	l.answers = with(l.answers, question, answer)
	s.spawn(func() {
		defer close(answer.ready)
		var err error
		if answer.symbols, err = loadSymbols(s.ctx, job, path); err != nil {
			s.log(protocol.MessageTypeInfo, fmt.Sprintf("no names from %s: %v", library, err))
		}
	})
	return answer
}

func loadSymbols(ctx context.Context, job runtime.Job, path string) ([]runtime.Symbol, error) {
	ctx, cancel := context.WithTimeout(ctx, loadTimeout)
	defer cancel()
	session, err := runtime.Open(ctx, job, runtime.Options{})
	if err != nil {
		return nil, err
	}
	defer session.Close()
	return session.Symbols(ctx, path)
}

func symbolItems(symbols []runtime.Symbol) []complete.Item {
	items := make([]complete.Item, len(symbols))
	for i, symbol := range symbols {
		items[i] = complete.Item{Label: phrase.Visible(symbol.Name), Kind: protocol.CompletionItemKindValue,
			Detail: signature(symbol), Doc: markdown.Quote(symbol.Doc)}
		switch symbol.Kind {
		case "function":
			items[i].Kind = protocol.CompletionItemKindFunction
		case "class":
			items[i].Kind = protocol.CompletionItemKindClass
		case "module":
			items[i].Kind = protocol.CompletionItemKindModule
		}
	}
	return items
}

func signature(symbol runtime.Symbol) string {
	return phrase.Visible(symbol.Kind + " " + symbol.Name + symbol.Signature)
}
