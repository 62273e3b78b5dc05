package grammar

import "github.com/alecthomas/participle/v2/lexer"

// The grammar of values, which is YAML's.

type value struct {
	Tokens   []lexer.Token
	Mapping  *mapping  `parser:"Flat | @@"`
	Sequence *sequence `parser:"| @@"`
	Tagged   *tagged   `parser:"| Scalar | Alias | Hole | ReadRows | @@"`
}

// tagged is a value with a tag such as `!b64`, an anchor, or both.
type tagged struct {
	Tokens []lexer.Token
	Value  *value `parser:"( Tag Anchor? | Anchor Tag? ) @@?"`
}

type mapping struct {
	Tokens []lexer.Token
	Fields []field  `parser:"  MappingStart ( FlatFields | @@ )+ BlockEnd"`
	Braced []member `parser:"| '{' ( @@ ( ',' @@ )* )? '}'"`
}

// field is `key: value`.
type field struct {
	Tokens   []lexer.Token
	Value    *value         `parser:"Key ( Flat | @@ )?"`
	Explicit *explicitField `parser:"| @@"`
}

// explicitField has a key that is no scalar, or a `?` and no colon.
type explicitField struct {
	Tokens []lexer.Token
	Key    *value       `parser:"'? ' @@?"`
	Colon  *lexer.Token `parser:"( @':'"`
	Value  *value       `parser:"  @@? )?"`
}

type sequence struct {
	Tokens    []lexer.Token
	Items     *items   `parser:"  SequenceStart @@ BlockEnd"`
	Bracketed []member `parser:"| '[' ( @@ ( ',' @@ )* )? ']'"`
}

// items are parsed a stretch at a time in a long sequence; see scan.Scanner.Spill.
type items struct {
	Tokens []lexer.Token
	Values []value `parser:"( FlatItems | '- ' @@? )+"`
}

// member is what stands between commas.
type member struct {
	Field *field `parser:"  @@"`
	Value *value `parser:"| @@"`
}
