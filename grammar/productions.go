package grammar

import "github.com/alecthomas/participle/v2/lexer"

// The grammar of ZSDL. The values in it are YAML's, in values.go, and the tokens
// are listed in lexer.go. One token always settles a choice.
//
// Where a production ends in "| @@" for any value, that takes what is tagged,
// anchored, an alias or of the wrong shape. Participle fills in each Tokens.

// file is a spec. Participle cannot recover from an error, so Parse takes a
// file that has no braces around it one entry at a time.
type file struct {
	Entries []entry       `parser:"  @@+"`
	Braced  []bracedEntry `parser:"| '{' ( @@ ( ',' @@ )* )? '}'"`
}

type bracedEntry struct {
	Entry *entry `parser:"  @@"`
	Key   *value `parser:"| @@"`
}

type entry struct {
	Invariant  *invariant   `parser:"  @@"`
	Header     *headerField `parser:"| @@"`
	Backend    *backend     `parser:"| @@"`
	Provenance *provenance  `parser:"| @@"`
	Table      *table       `parser:"| @@"`
	Section    *section     `parser:"| @@"`
	Unknown    *field       `parser:"| @@"`
}

type headerField struct {
	Tokens []lexer.Token
	Value  *value `parser:"HeaderKey @@?"`
}

// backend's value is text that holds a backendCall.
type backend struct {
	Tokens []lexer.Token
	Call   *value `parser:"'backend:' @@?"`
}

// backendCall is `python_module(math)`. Its argument may hold parentheses.
type backendCall struct {
	Name     lexer.Token `parser:"@Text?"`
	Argument lexer.Token `parser:"( '(' @Text?"`
	Closed   bool        `parser:"  @')'? )?"`
}

type provenance struct {
	Tokens []lexer.Token
	Fields *mapping `parser:"'provenance:' ( @@"`
	Other  *value   `parser:"| @@ )?"`
}

// section is a doc section.
type section struct {
	Tokens []lexer.Token
	Value  *value `parser:"( 'error_model:' | 'functions:' | 'constants:' | 'types:' | 'wire_formats:' | 'synthesis:' ) @@?"`
}

type invariant struct {
	Tokens []lexer.Token
	Fields *mapping `parser:"InvariantKey ( @@"`
	Other  *value   `parser:"| @@ )?"`
}

type table struct {
	Tokens []lexer.Token
	Body   *tableBody `parser:"TableKey ( @@"`
	Other  *value     `parser:"| @@ )?"`
}

type tableBody struct {
	Tokens []lexer.Token
	Fields []tableField       `parser:"  MappingStart @@+ BlockEnd"`
	Braced []bracedTableField `parser:"| '{' ( @@ ( ',' @@ )* )? '}'"`
}

type bracedTableField struct {
	Field *tableField `parser:"  @@"`
	Key   *value      `parser:"| @@"`
}

type tableField struct {
	Columns *columns `parser:"  @@"`
	Rows    *rows    `parser:"| @@"`
	Shared  *field   `parser:"| @@"`
}

type columns struct {
	Tokens []lexer.Token
	Names  *value `parser:"'columns:' @@?"`
}

type rows struct {
	Tokens []lexer.Token
	List   *rowList `parser:"'rows:' ( @@"`
	Other  *value   `parser:"| @@ )?"`
}

type rowList struct {
	Tokens    []lexer.Token
	Items     []rowItem `parser:"  SequenceStart @@+ BlockEnd"`
	Bracketed []row     `parser:"| '[' ( @@ ( ',' @@ )* )? ']'"`
}

type rowItem struct {
	Tokens []lexer.Token
	Row    *row `parser:"FlatItem+ | '- ' @@?"`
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
