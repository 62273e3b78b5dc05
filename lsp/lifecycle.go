package lsp

import (
	"encoding/json"
	"errors"
	"slices"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"

	"github.com/zsdl-lang/zsdl/lsp/internal/position"
)

type phase uint8

const (
	starting phase = iota
	serving
	shutDown
)

// refuses returns the error for a method that is not allowed in this phase, or nil.
func (p phase) refuses(method string) error {
	switch {
	case method == protocol.MethodExit:
	case p == starting && method != protocol.MethodInitialize:
		return jsonrpc2.NewError(jsonrpc2.ServerNotInitialized, "send `initialize` first")
	case p == serving && method == protocol.MethodInitialize:
		return jsonrpc2.NewError(jsonrpc2.InvalidRequest, "the server is initialized already")
	case p == shutDown:
		return jsonrpc2.NewError(jsonrpc2.InvalidRequest, "the server is shut down")
	}
	return nil
}

// greeting holds the parameters of `initialize` that the server uses.
type greeting struct {
	RootURI               string
	WorkspaceFolders      []struct{ URI string }
	InitializationOptions json.RawMessage
	Capabilities          capabilities
}

type capabilities struct {
	General struct {
		PositionEncodings []protocol.PositionEncodingKind
	}
	Window    struct{ WorkDoneProgress bool }
	Workspace struct {
		Configuration bool
		CodeLens      struct{ RefreshSupport bool }
	}
	TextDocument struct {
		Completion struct {
			CompletionItem struct {
				SnippetSupport        bool
				DocumentationFormat   []protocol.MarkupKind
				InsertTextModeSupport struct{ ValueSet []protocol.InsertTextMode }
			}
			InsertTextMode protocol.InsertTextMode
		}
		SignatureHelp struct {
			SignatureInformation struct {
				DocumentationFormat    []protocol.MarkupKind
				ActiveParameterSupport bool
				ParameterInformation   struct{ LabelOffsetSupport bool }
			}
		}
		CodeAction     struct{ CodeActionLiteralSupport *struct{} }
		Rename         struct{ PrepareSupport bool }
		Hover          struct{ ContentFormat []protocol.MarkupKind }
		DocumentSymbol struct{ HierarchicalDocumentSymbolSupport bool }
	}
}

func (s *server) initialize(params *protocol.LSPAny) (*protocol.InitializeResult, error) {
	// A capability of the wrong type, such as Lua's [] for {}, counts as absent.
	var hello greeting
	_ = json.Unmarshal(*params, &hello)
	initial, err := defaultSettings.with(hello.InitializationOptions)
	if err != nil {
		return nil, invalidParams("initializationOptions: %v", err)
	}

	first := &snapshot{client: &hello.Capabilities, initial: initial, settings: initial}
	for _, folder := range hello.WorkspaceFolders {
		first.folders = withFolder(first.folders, folder.URI)
	}
	if len(first.folders) == 0 {
		first.folders = withFolder(nil, hello.RootURI)
	}
	encoding := protocol.PositionEncodingKindUTF16
	if slices.Contains(hello.Capabilities.General.PositionEncodings, protocol.PositionEncodingKindUTF8) {
		first.encoding, encoding = position.UTF8, protocol.PositionEncodingKindUTF8
	}
	s.current.Store(first)
	s.phase = serving
	s.spawn(s.keepPublishing)
	s.spawn(s.keepInspecting)
	s.spawn(s.keepCheckingTypes)
	s.spawn(s.keepIndexing)

	info := protocol.ServerInfo{Name: "zsdl"}
	if s.options.Version != "" {
		info.Version = protocol.NewOptional(s.options.Version)
	}
	return &protocol.InitializeResult{Capabilities: offered(encoding, first.client), ServerInfo: info}, nil
}

func offered(encoding protocol.PositionEncodingKind, client *capabilities) protocol.ServerCapabilities {
	yes := protocol.Boolean(true)
	all := protocol.ServerCapabilities{
		PositionEncoding: encoding,
		TextDocumentSync: &protocol.TextDocumentSyncOptions{OpenClose: new(true),
			Change: new(protocol.TextDocumentSyncKindIncremental), Save: yes},
		CompletionProvider:               &protocol.CompletionOptions{TriggerCharacters: triggerCharacters, ResolveProvider: new(true)},
		HoverProvider:                    yes,
		DefinitionProvider:               yes,
		ReferencesProvider:               yes,
		DocumentHighlightProvider:        yes,
		RenameProvider:                   yes,
		DocumentSymbolProvider:           yes,
		WorkspaceSymbolProvider:          yes,
		CodeActionProvider:               yes,
		SignatureHelpProvider:            &protocol.SignatureHelpOptions{TriggerCharacters: []string{"(", "[", ","}},
		CodeLensProvider:                 &protocol.CodeLensOptions{},
		DocumentLinkProvider:             &protocol.DocumentLinkOptions{},
		DocumentFormattingProvider:       yes,
		DocumentRangeFormattingProvider:  yes,
		DocumentOnTypeFormattingProvider: protocol.DocumentOnTypeFormattingOptions{FirstTriggerCharacter: ":"},
		FoldingRangeProvider:             yes,
		InlayHintProvider:                yes,
		SemanticTokensProvider:           &protocol.SemanticTokensOptions{Legend: tokenLegend, Range: yes, Full: yes},
		ExecuteCommandProvider: protocol.ExecuteCommandOptions{
			WorkDoneProgressOptions: protocol.WorkDoneProgressOptions{WorkDoneProgress: new(true)},
			Commands:                []string{runCommand, debugCommand, cancelCommand, compileCommand, applyCommand, strengthCommand, draftCommand},
		},
		Workspace: &protocol.WorkspaceOptions{WorkspaceFolders: &protocol.WorkspaceFoldersServerCapabilities{Supported: new(true),
			ChangeNotifications: yes}},
	}
	if client.TextDocument.Rename.PrepareSupport {
		all.RenameProvider = &protocol.RenameOptions{PrepareProvider: new(true)}
	}
	if client.TextDocument.CodeAction.CodeActionLiteralSupport != nil {
		all.CodeActionProvider = &protocol.CodeActionOptions{CodeActionKinds: []protocol.CodeActionKind{
			protocol.CodeActionKindQuickFix, protocol.CodeActionKindRefactorRewrite, fixAllAction, runAction}}
	}
	return all
}

func (s *server) initialized(*ignored) error {
	s.pullSettings()
	wake(s.index.wanted)
	return nil
}

// shutdown stops the runs and lets the other requests finish.
func (s *server) shutdown(*ignored) (*struct{}, error) {
	s.phase = shutDown
	s.update(func(next *snapshot) { next.closing = true })
	s.cancelRuns(func(*run) bool { return true })
	s.requests.pending.Wait()
	return nil, nil
}

func (s *server) exit(*ignored) error {
	if s.phase != shutDown {
		s.end(errors.New("the client sent `exit` with no `shutdown` before it"))
	}
	s.end(errFinished)
	return nil
}

func (s *server) didChangeFolders(params *protocol.DidChangeWorkspaceFoldersParams) error {
	s.update(func(next *snapshot) {
		next.folders = slices.Clone(next.folders)
		for _, removed := range params.Event.Removed {
			next.folders = slices.DeleteFunc(next.folders, func(folder string) bool { return folder == nameOf(removed.URI) })
		}
		for _, added := range params.Event.Added {
			next.folders = withFolder(next.folders, string(added.URI))
		}
	})
	wake(s.index.wanted)
	return nil
}

func withFolder(folders []string, address string) []string {
	name, onDisk := parseName(address)
	if onDisk && !slices.Contains(folders, name) {
		return append(folders, name)
	}
	return folders
}
