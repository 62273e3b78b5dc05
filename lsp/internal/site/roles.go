package site

import (
	"strings"

	"github.com/zsdl-lang/zsdl/grammar"
	"github.com/zsdl-lang/zsdl/internal/lang/kinds"
	"github.com/zsdl-lang/zsdl/internal/lang/value"
)

// Role is what a node is for, beyond what its type says.
type Role uint8

// The roles.
const (
	NoRole Role = iota
	// BlockKey is `invariant ID` or `table ID`, and Block its value.
	BlockKey
	Block
	Columns
	// Column is an item of `columns`, and IDColumn the value of `id_from`.
	Column
	IDColumn
	Template
	Rows
	Row
	RowID
	// Overrides is the mapping after a row's last cell.
	Overrides
	RowsFile
	BackendName
	KindName
	Category
	// LibraryName is a path to something in the header's library.
	LibraryName
	// SpecFunction is a key of `functions`, as `outcome` uses it.
	SpecFunction
	Exception
	Constants
	ConstantGroup
	ConstantDefinition
	ConstantUse
	CaptureDefinition
	CaptureUse
)

var (
	base64Text = &kinds.Type{Form: kinds.Base64}
	hexText    = &kinds.Type{Form: kinds.Hex}
	typeName   = &kinds.Type{Form: kinds.Choice, Choices: value.TypeNames}
)

// fieldRoles gives the roles of the values of an invariant's or table's fields.
var fieldRoles = map[string]Role{
	"kind": KindName, "category": Category,
	"columns": Columns, "id_from": IDColumn, "describe": Template, "rows": Rows, "rows_from": RowsFile,
	"function": LibraryName, "class": LibraryName, "factory": LibraryName, "call": LibraryName,
	"encode_fn": LibraryName, "decode_fn": LibraryName, "attribute": LibraryName,
	"raises": Exception, "expected_exception": Exception,
	"compare_capture": CaptureUse, "compare_length": CaptureUse,
}

var headerRoles = map[string]Role{"backend": BackendName, "version_function": LibraryName, "constants": Constants}

// Keyword returns "invariant" or "table" if a top-level key starts with it.
func Keyword(key *grammar.Node) string {
	word := key.Text
	space := strings.IndexAny(word, " \t")
	if space >= 0 {
		word = word[:space]
	}
	if word == "invariant" || word == "table" {
		return word
	}
	return ""
}

func (s *Site) child(node *grammar.Node) *Site {
	child := &Site{Node: node.Resolved(), Parent: s, Scope: s.Scope}
	if node.Kind == grammar.AliasNode {
		child.Alias = node
	}
	return child
}

func (s *Site) key(node *grammar.Node) *Site {
	key := s.child(node)
	key.Key, key.Field = node, s.Declared(node.Text)
	switch {
	case s.Parent == nil && s.Scope.isCheck(node):
		key.Role = BlockKey
	case s.Role == ConstantGroup:
		key.Role = ConstantDefinition
	case s.isAt("error_model", "codes"):
		key.Role = ConstantUse
	}
	return key
}

func (s *Site) value(pair grammar.Pair) *Site {
	child, name := s.child(pair.Value), pair.Key.Text
	child.Key = pair.Key
	switch {
	case pair.IsMerge() && s.Role != Row:
		child.Role, child.Type, child.Records = s.Role, s.Type, s.Records
	case s.Parent == nil && s.Scope.isCheck(pair.Key):
		child.Role, child.Scope = Block, s.Scope.inBlock(pair)
		child.Records = child.Scope.Fields()
		if child.Scope.IsTable {
			child.Records = append(child.Records, &kinds.Table)
		}
	case s.Declared(name) != nil:
		child.give(s.Declared(name))
	case s.Role == Constants:
		child.Role = ConstantGroup
	case name == "name" && s.Key == nil && s.Parent != nil && s.Parent.Role == ConstantGroup:
		child.Role = ConstantDefinition
	case s.Accepts(kinds.PythonValue, kinds.Data) != nil:
		child.setType(s.typeInData(name))
	case s.Accepts(kinds.Map) != nil:
		child.setType(s.Accepts(kinds.Map).Elem)
	}
	return child
}

// Item returns the site of a node at an index of this sequence.
func (s *Site) Item(index int, node *grammar.Node) *Site {
	child := s.child(node)
	child.Index = index
	list := s.Accepts(kinds.List)
	switch {
	case s.Key != nil && (grammar.Pair{Key: s.Key}).IsMerge():
		child.Role, child.Type, child.Records = s.Role, s.Type, s.Records
	case s.Role == Rows:
		child.Role, child.Scope = Row, s.Scope.inRow(child.Node)
		child.Records = child.Scope.Fields()
	case s.Role == Row:
		child.giveCell()
	case s.Role == Columns:
		child.Role, child.Field = Column, s.Parent.Declared(Text(node))
	case list != nil && list.Elem.Form == kinds.CArgument && s.argumentType(index) == "bytes_b64":
		child.setType(base64Text)
	case list != nil:
		child.setType(list.Elem)
	case s.Accepts(kinds.PythonValue, kinds.Data) != nil:
		child.setType(s.Type)
	}
	return child
}

func (s *Site) giveCell() {
	columns := s.Scope.Columns
	switch {
	case s.Index >= len(columns):
		s.Role, s.Records = Overrides, s.Parent.Records
	case columns[s.Index] == "id":
		s.Role = RowID
	case s.Parent.Declared(columns[s.Index]) != nil:
		s.give(s.Parent.Declared(columns[s.Index]))
	}
}

func (s *Site) give(field *kinds.Field) {
	s.Field = field
	s.Role = s.roleOf(field)
	s.setType(field.Type)
	if field == kinds.Header.Field("provenance") {
		s.Records = []*kinds.Record{&kinds.Provenance}
	}
}

func (s *Site) roleOf(field *kinds.Field) Role {
	holder := s.Parent
	switch {
	case holder.Parent == nil:
		return headerRoles[field.Name]
	case s.Scope.Block == nil && field.Name == "backend":
		return BackendName
	case field.Name == "function" && s.Scope.Kind == kinds.Lookup("outcome"):
		return SpecFunction
	case holder.Role == Block, holder.Role == Row, holder.Role == Overrides:
		return fieldRoles[field.Name]
	case field == kinds.CStep.Field("function"):
		return LibraryName
	case field == kinds.CStep.Field("capture"), field == kinds.CReference.Field("as"):
		return CaptureDefinition
	case field == kinds.CReference.Field("capture"), field == kinds.CReference.Field("address_of"):
		return CaptureUse
	}
	return NoRole
}

func (s *Site) setType(t *kinds.Type) {
	s.Type = t
	switch {
	case s.Accepts(kinds.Struct) != nil:
		s.Records = []*kinds.Record{s.Accepts(kinds.Struct).Record}
	case s.Accepts(kinds.CArgument) != nil && s.Scope.Has("chain"):
		s.Records = []*kinds.Record{&kinds.CReference}
	case s.Accepts(kinds.Constant) != nil:
		s.Role = ConstantUse
	}
}

// typeInData returns the type under a key of a free value, which may be a typed
// value: {type: bytes_b64, value: …}.
func (s *Site) typeInData(key string) *kinds.Type {
	switch {
	case key == "type" && s.Accepts(kinds.PythonValue) != nil:
		return &kinds.Type{Form: kinds.Union, Options: []*kinds.Type{typeName, s.Type}}
	case key == "value" && Text(s.Lookup("type")) == "bytes_b64":
		return base64Text
	case key == "value" && Text(s.Lookup("type")) == "bytes_hex":
		return hexText
	}
	return s.Accepts(kinds.PythonValue, kinds.Data)
}

// argumentType returns the C type that goes with an item of these `args`.
func (s *Site) argumentType(index int) string {
	types := s.Parent.Lookup("arg_types")
	if types != nil && index < len(types.Items) {
		return Text(types.Items[index])
	}
	return ""
}

// isAt reports whether this is the value of a key in a top-level section.
func (s *Site) isAt(section, key string) bool {
	return Text(s.Key) == key && Text(s.Parent.Key) == section && s.Parent.Parent.Parent == nil
}
