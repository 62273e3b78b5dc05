package lsp

import (
	"context"
	"fmt"
	"time"

	"go.lsp.dev/protocol"

	"github.com/zsdl-lang/zsdl/internal/base/phrase"
	"github.com/zsdl-lang/zsdl/lsp/internal/markdown"
)

// tokenPatience is how long a run waits for the client to accept its token.
const tokenPatience = 2 * time.Second

// progress reports how far a run has got. It is nil for a client that cannot show progress, and its methods then do nothing.
type progress struct {
	server *server
	token  protocol.ProgressToken
	total  int
}

func (r *request) beginProgress(ctx context.Context, token protocol.ProgressToken, fromClient bool, targets []target) *progress {
	if len(targets) == 0 || !fromClient && !r.createToken(ctx, token) {
		return nil
	}
	p := &progress{server: r.server, token: token}
	for _, t := range targets {
		p.total += len(t.invariants)
	}
	what := phrase.Count(p.total, "invariant")
	if p.total == 1 {
		what = markdown.Unlinked(targets[0].invariants[0].ID)
	}
	p.send(&protocol.WorkDoneProgressBegin{Kind: "begin", Title: "Running " + what, Cancellable: new(true), Percentage: new(uint32(0))})
	return p
}

func (r *request) createToken(ctx context.Context, token protocol.ProgressToken) bool {
	if !r.client.Window.WorkDoneProgress {
		return false
	}
	ctx, cancel := context.WithTimeout(ctx, tokenPatience)
	defer cancel()
	_, err := r.server.conn.Call(ctx, protocol.MethodWindowWorkDoneProgressCreate, &protocol.WorkDoneProgressCreateParams{Token: token}, nil)
	return err == nil
}

func (p *progress) report(done tally) {
	if p == nil {
		return
	}
	message := fmt.Sprintf("%d of %d", done.total(), p.total)
	if done.Failed > 0 {
		message += fmt.Sprintf(", %d failed", done.Failed)
	}
	p.send(&protocol.WorkDoneProgressReport{Kind: "report", Message: &message, Percentage: new(uint32(100 * done.total() / p.total))})
}

func (p *progress) end(message string) {
	if p != nil {
		p.send(&protocol.WorkDoneProgressEnd{Kind: "end", Message: &message})
	}
}

func (p *progress) send(value any) {
	p.server.notify(protocol.MethodProgress, &protocol.ProgressParams{Token: p.token, Value: rawJSON(value)})
}
