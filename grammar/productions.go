package grammar

import (
	"github.com/alecthomas/participle/v2"
	"github.com/alecthomas/participle/v2/lexer"
)

// The grammar of ZSDL. The values in it are YAML's, in values.go, and the tokens
// are listed in lexer.go. Participle fills in each Tokens, which is all that is
// needed of what a production does not capture.
//
// A field named Other takes any other value: one that is tagged, anchored, an
// alias or of the wrong shape. Tokens named Flat… are the short cuts of flat.go.

// file is a spec. Participle cannot recover from an error, so a file that has no
// braces around it is parsed one entry at a time.
type file struct {
	Entries []entry       `parser:"  @@+"`
	Braced  []bracedEntry `parser:"| '{' ( @@ ( ',' @@ )* )? '}'"`
}

type bracedEntry struct {
	Entry entry  `parser:"  @@"`
	Key   *value `parser:"| @@"`
}

type entry interface{ entry(*builder) Entry }

var entries = participle.Union[entry](&invariant{}, &headerField{}, &table{}, &backend{}, &provenance{}, &section{}, &field{})

type headerField struct {
	Tokens []lexer.Token
	Value  *value `parser:"HeaderKey ( Flat | @@ )?"`
}

// backend's value is text that holds a backendCall.
type backend struct {
	Tokens []lexer.Token
	Call   *value `parser:"'backend:' ( Flat | @@ )?"`
}

// backendCall is `python_module(math)`. Its argument may hold parentheses.
type backendCall struct {
	Tokens []lexer.Token
	Closed bool `parser:"Name? ( '(' Argument? @')'? )?"`
}

type provenance struct {
	Tokens []lexer.Token
	Fields []field `parser:"'provenance:' ( Flat | MappingStart ( FlatFields | @@ )+ BlockEnd"`
	Other  *value  `parser:"              | @@ )?"`
}

// section is a doc section.
type section struct {
	Tokens []lexer.Token
	Value  *value `parser:"( 'error_model:' | 'synthesis:' | 'functions:' | 'constants:' | 'types:' | 'wire_formats:' ) ( Flat | @@ )?"`
}

type invariant struct {
	Tokens []lexer.Token
	Fields []field `parser:"InvariantKey ( Flat | MappingStart ( FlatFields | @@ )+ BlockEnd"`
	Other  *value  `parser:"             | @@ )?"`
}

type table struct {
	Tokens []lexer.Token
	Fields []tableField       `parser:"TableKey ( MappingStart ( FlatFields | @@ )+ BlockEnd"`
	Braced []bracedTableField `parser:"         | '{' ( @@ ( ',' @@ )* )? '}'"`
	Other  *value             `parser:"         | @@ )?"`
}

type bracedTableField struct {
	Field tableField `parser:"  @@"`
	Key   *value     `parser:"| @@"`
}

type tableField interface {
	// addTo returns the field's pair, and how many tokens that takes.
	addTo(*Table, *builder) (Pair, int)
}

var tableFields = participle.Union[tableField](&columns{}, &rows{}, &field{})

type columns struct {
	Tokens []lexer.Token
	Names  *value `parser:"'columns:' ( Flat | @@ )?"`
}

type rows struct {
	Tokens    []lexer.Token
	Items     *rowItems `parser:"'rows:' ( SequenceStart @@ BlockEnd"`
	Bracketed []row     `parser:"        | '[' ( @@ ( ',' @@ )* )? ']'"`
	Other     *value    `parser:"        | @@ )?"`
}

type rowItems struct {
	Tokens []lexer.Token
	Rows   []row `parser:"( FlatItems | '- ' @@? )+"`
}

type row struct {
	Tokens   []lexer.Token
	First    *member          `parser:"'[' ( @@"`
	Ahead    *trailingMapping `parser:"      ( (?! @@ )"`
	Rest     []member         `parser:"        ',' @@ )*"`
	Trailing *trailingMapping `parser:"      @@? )? ']'"`
	Other    *member          `parser:"| @@"`
}

// trailingMapping adds fields to its row, unless the columns make it a cell.
type trailingMapping struct {
	Fields *mapping `parser:"',' @@ (?= ']' )"`
}
