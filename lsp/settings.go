package lsp

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"

	"go.lsp.dev/protocol"

	"github.com/zsdl-lang/zsdl/internal/project/typeengine"
	"github.com/zsdl-lang/zsdl/lsp/internal/complete"
)

type settings struct {
	Introspection        bool     `json:"introspection"`
	Python               string   `json:"python"`
	Node                 string   `json:"node"`
	LibDirs              []string `json:"libDirs"`
	Types                bool     `json:"types"`
	Pyright              string   `json:"pyright"`
	TypeScript           string   `json:"typescript"`
	LibrarySource        bool     `json:"librarySource"`
	WorkspaceDiagnostics bool     `json:"workspaceDiagnostics"`
	RowLenses            bool     `json:"rowLenses"`
	StepsHints           bool     `json:"stepsHints"`
	// Debugging says that the client can attach a debugger.
	Debugging   bool   `json:"debugging"`
	DebugpyPath string `json:"debugpyPath"`
	// BundledEngines is read only from the settings that the server starts with.
	BundledEngines typeengine.Bundle `json:"bundledEngines"`
	// ClientCommands names the client's command for each follow-up to a completion, such as showing signature help.
	ClientCommands map[complete.Sequel]string `json:"clientCommands"`
	// Trusted and Events keep the values that they start with.
	Trusted bool `json:"trusted"`
	Events  bool `json:"events"`
}

var defaultSettings = settings{Trusted: true, Types: true, LibrarySource: true, WorkspaceDiagnostics: true, RowLenses: true}

// with returns a copy of the settings, overridden by the keys of a JSON object.
func (s settings) with(object []byte) (settings, error) {
	// Lua writes an empty object as [].
	if len(object) == 0 || string(object) == "[]" {
		return s, nil
	}
	s.LibDirs, s.ClientCommands = slices.Clone(s.LibDirs), maps.Clone(s.ClientCommands)
	err := json.Unmarshal(object, &s)
	wrong := new(json.UnmarshalTypeError)
	if errors.As(err, &wrong) {
		if wrong.Field == "" {
			return s, errors.New("the settings must be an object")
		}
		return s, fmt.Errorf("the setting `%s` cannot be a JSON %s", wrong.Field, wrong.Value)
	}
	return s, err
}

func (s *server) didChangeConfiguration(params *protocol.DidChangeConfigurationParams) error {
	var sections struct{ ZSDL json.RawMessage }
	if json.Unmarshal(params.Settings, &sections) == nil && sections.ZSDL != nil {
		s.applySettings(sections.ZSDL)
	} else {
		s.pullSettings()
	}
	return nil
}

func (s *server) pullSettings() {
	if !s.snapshot().client.Workspace.Configuration {
		return
	}
	s.spawn(func() {
		s.pulling.Lock()
		defer s.pulling.Unlock()
		var sections []protocol.LSPAny
		question := &protocol.ConfigurationParams{Items: []protocol.ConfigurationItem{{Section: new("zsdl")}}}
		_, err := s.conn.Call(s.ctx, protocol.MethodWorkspaceConfiguration, question, &sections)
		if err == nil && len(sections) == 1 {
			s.applySettings(sections[0])
		}
	})
}

func (s *server) applySettings(section []byte) {
	initial := s.snapshot().initial
	changed, err := initial.with(section)
	if err != nil {
		s.show(protocol.MessageTypeWarning, fmt.Sprintf("zsdl keeps its earlier settings: %v", err))
		return
	}
	changed.Trusted, changed.Events = initial.Trusted, initial.Events
	s.update(func(next *snapshot) { next.settings = changed })
	s.refreshLenses()
}
