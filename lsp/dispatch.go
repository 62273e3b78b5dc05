package lsp

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"time"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
)

func routes() map[string]route {
	return map[string]route{
		protocol.MethodInitialize:    inTurn((*server).initialize),
		protocol.MethodInitialized:   notice((*server).initialized),
		protocol.MethodShutdown:      inTurn((*server).shutdown),
		protocol.MethodExit:          notice((*server).exit),
		protocol.MethodCancelRequest: notice((*server).cancelRequest),

		protocol.MethodTextDocumentDidOpen:                reindexing(notice((*server).didOpen)),
		protocol.MethodTextDocumentDidChange:              typing(notice((*server).didChange)),
		protocol.MethodTextDocumentDidClose:               reindexing(notice((*server).didClose)),
		protocol.MethodTextDocumentDidSave:                notice((*server).didChangeOnDisk),
		protocol.MethodWorkspaceDidChangeWatchedFiles:     notice((*server).didChangeOnDisk),
		protocol.MethodWorkspaceDidChangeConfiguration:    notice((*server).didChangeConfiguration),
		protocol.MethodWorkspaceDidChangeWorkspaceFolders: notice((*server).didChangeFolders),
		protocol.MethodWindowWorkDoneProgressCancel:       notice((*server).cancelProgress),

		protocol.MethodTextDocumentCompletion:          query((*request).completion),
		protocol.MethodCompletionItemResolve:           query((*request).resolveCompletion),
		protocol.MethodTextDocumentSignatureHelp:       query((*request).signatureHelp),
		protocol.MethodTextDocumentHover:               query((*request).hover),
		protocol.MethodTextDocumentCodeAction:          query((*request).codeActions),
		protocol.MethodTextDocumentCodeLens:            query((*request).codeLenses),
		protocol.MethodTextDocumentFormatting:          query((*request).formatting),
		protocol.MethodTextDocumentRangeFormatting:     query((*request).rangeFormatting),
		protocol.MethodTextDocumentOnTypeFormatting:    query((*request).onTypeFormatting),
		protocol.MethodTextDocumentDocumentSymbol:      query((*request).documentSymbols),
		protocol.MethodTextDocumentFoldingRange:        query((*request).foldingRanges),
		protocol.MethodTextDocumentSemanticTokensFull:  query((*request).semanticTokens),
		protocol.MethodTextDocumentSemanticTokensRange: query((*request).semanticTokensInRange),
		protocol.MethodTextDocumentInlayHint:           query((*request).inlayHints),
		protocol.MethodTextDocumentDefinition:          query((*request).definition),
		protocol.MethodTextDocumentDocumentLink:        query((*request).documentLinks),
		protocol.MethodTextDocumentReferences:          query((*request).references),
		protocol.MethodTextDocumentDocumentHighlight:   query((*request).highlights),
		protocol.MethodTextDocumentPrepareRename:       query((*request).prepareRename),
		protocol.MethodTextDocumentRename:              query((*request).rename),
		protocol.MethodWorkspaceSymbol:                 query((*request).workspaceSymbols),

		protocol.MethodWorkspaceExecuteCommand: afterDisk(query((*request).executeCommand)),
		"zsdl/invariants":                      afterDisk(query((*request).invariants)),
		"zsdl/engines":                         query((*request).reportEngines),
		"zsdl/coverage":                        afterDisk(query((*request).lineCoverage)),
		"zsdl/run":                             afterDisk(query((*request).runStreaming)),
	}
}

// A route decodes one method's parameters and answers it.
type route func(ctx context.Context, s *server, message *jsonrpc2.Request) (any, error)

// request is what a query sees: one snapshot, however the documents move on.
type request struct {
	*snapshot
	server *server
	ctx    context.Context
}

// handle is called for each message in turn. It recovers from panics and logs the errors of notifications, since jsonrpc2
// would close the connection on either.
func (s *server) handle(ctx context.Context, message *jsonrpc2.Request) (result any, err error) {
	if !s.tasks.begin() {
		return nil, nil
	}
	defer s.tasks.done()

	method, isCall := strings.Clone(message.Method()), message.IsCall()
	route, known := s.routes[method]
	err = s.phase.refuses(method)
	switch {
	case !isCall && (err != nil || !known):
		return nil, nil
	case err != nil:
		return nil, err
	case !known:
		return nil, jsonrpc2.Errorf(jsonrpc2.MethodNotFound, "zsdl has no method %q", method)
	}

	if !s.guard(func() { result, err = route(ctx, s, message) }) {
		err = jsonrpc2.Errorf(jsonrpc2.InternalError, "zsdl failed on %s; the server's log has the details", method)
	}
	if err != nil && !isCall {
		s.log(protocol.MessageTypeWarning, fmt.Sprintf("%s: %v", method, err))
		return nil, nil
	}
	return result, coded(err)
}

// coded gives an error the code that the protocol has for it.
func coded(err error) error {
	var wire *jsonrpc2.Error
	switch {
	case err == nil, errors.As(err, &wire):
		return err
	case errors.Is(err, context.Canceled):
		return jsonrpc2.NewError(protocol.CodeRequestCancelled, "cancelled")
	}
	return jsonrpc2.NewError(jsonrpc2.Code(protocol.LSPErrorCodesRequestFailed), err.Error())
}

// inTurn routes a request that is answered before the next message is read.
func inTurn[P, R any](answer func(*server, *P) (R, error)) route {
	return func(_ context.Context, s *server, message *jsonrpc2.Request) (any, error) {
		params, err := decode[P](message.Params())
		if err != nil {
			return nil, err
		}
		return answer(s, params)
	}
}

// notice routes a notification. Its handler finishes before the next message is read.
func notice[P any](heed func(*server, *P) error) route {
	return inTurn(func(s *server, params *P) (any, error) { return nil, heed(s, params) })
}

// query routes a request that is answered concurrently. Later messages wait only until it has taken its snapshot.
func query[P, R any](answer func(*request, *P) (R, error)) route {
	return func(pooled context.Context, s *server, message *jsonrpc2.Request) (any, error) {
		params, err := decode[P](message.Params())
		if err != nil {
			return nil, err
		}
		ctx, finish := s.requests.begin(jsonrpc2.DetachContext(pooled), message.ID())
		defer finish()
		r := &request{snapshot: s.snapshot(), server: s, ctx: ctx}
		jsonrpc2.Async(pooled)
		return answer(r, params)
	}
}

// afterDisk checks the disk for changes before a route takes its snapshot.
func afterDisk(next route) route {
	return func(ctx context.Context, s *server, message *jsonrpc2.Request) (any, error) {
		s.noticeDiskChanges()
		return next(ctx, s, message)
	}
}

// typing records the time of each edit, for the work that waits for a pause in typing.
func typing(next route) route {
	return func(ctx context.Context, s *server, message *jsonrpc2.Request) (any, error) {
		s.edited.Store(new(time.Now()))
		return next(ctx, s, message)
	}
}

// reindexing updates the workspace index after a route that opens or closes a file.
func reindexing(next route) route {
	return func(ctx context.Context, s *server, message *jsonrpc2.Request) (any, error) {
		defer wake(s.index.wanted)
		return next(ctx, s, message)
	}
}

// ignored stands for parameters that do not matter, whatever their shape.
type ignored = protocol.LSPAny

func decode[P any](data []byte) (*P, error) {
	params := new(P)
	if len(data) == 0 {
		return params, nil
	}
	if err := protocol.Unmarshal(data, params); err != nil {
		return nil, invalidParams("the parameters are not valid: %v", err)
	}
	return params, nil
}

func invalidParams(format string, args ...any) error {
	return jsonrpc2.Errorf(jsonrpc2.InvalidParams, format, args...)
}

// requests holds the queries that are not answered yet.
type requests struct {
	cancels sync.Map
	pending sync.WaitGroup
}

func (r *requests) begin(parent context.Context, id jsonrpc2.ID) (ctx context.Context, finish func()) {
	ctx, cancel := context.WithCancel(parent)
	r.cancels.Store(id, cancel)
	r.pending.Add(1)
	return ctx, func() {
		r.cancels.Delete(id)
		cancel()
		r.pending.Done()
	}
}

func (s *server) cancelRequest(params *protocol.CancelParams) error {
	var id jsonrpc2.ID
	switch given := params.ID.(type) {
	case protocol.Integer:
		id = jsonrpc2.NewNumberID(int64(given))
	case protocol.String:
		id = jsonrpc2.NewStringID(string(given))
	}
	if cancel, pending := s.requests.cancels.Load(id); pending {
		cancel.(context.CancelFunc)()
	}
	return nil
}
